<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.outsize</groupId>
    <artifactId>outsize-parent</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>outsize-config</artifactId>
  <name>Outsize configuration</name>
  <description>Reads the file that describes a deployment, and runs its scheduled clean-up.</description>

  <properties>
    <unpublished>false</unpublished>
    <module.name>dev.outsize.config</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.outsize</groupId>
      <artifactId>outsize-s3-offload</artifactId>
    </dependency>
    <dependency>
      <groupId>org.yaml</groupId>
      <artifactId>snakeyaml</artifactId>
      <version>2.4</version>
    </dependency>
    <dependency>
      <groupId>software.amazon.awssdk</groupId>
      <artifactId>json-utils</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.outsize</groupId>
      <artifactId>outsize-testkit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
