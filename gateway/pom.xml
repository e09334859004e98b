<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.outsize</groupId>
    <artifactId>outsize-parent</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>outsize-gateway</artifactId>
  <name>Outsize gateway</name>
  <description>Serves Outsize's low-level client in DynamoDB's wire protocol.</description>

  <properties>
    <unpublished>false</unpublished>
    <module.name>dev.outsize.gateway</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.outsize</groupId>
      <artifactId>outsize-core</artifactId>
    </dependency>
    <dependency>
      <groupId>org.eclipse.jetty</groupId>
      <artifactId>jetty-server</artifactId>
      <version>12.1.12</version>
    </dependency>
    <dependency>
      <groupId>tools.jackson.core</groupId>
      <artifactId>jackson-core</artifactId>
      <version>3.2.2</version>
    </dependency>
    <dependency>
      <groupId>dev.outsize</groupId>
      <artifactId>outsize-s3-offload</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.outsize</groupId>
      <artifactId>outsize-testkit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
