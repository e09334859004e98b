<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.outsize</groupId>
    <artifactId>outsize-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>outsize-benchmarks</artifactId>
  <name>Outsize benchmarks</name>
  <description>Measures speed and memory against local servers. Not published.</description>

  <properties>
    <jmh.version>1.37</jmh.version>
    <sdk1.version>1.12.797</sdk1.version>
    <!-- The files to measure on. By default, the project's own pages. -->
    <folder>${maven.multiModuleProjectDirectory}/docs</folder>
    <s3Port />
    <s3Key>test</s3Key>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.outsize</groupId>
      <artifactId>outsize-transfer</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.outsize</groupId>
      <artifactId>outsize-s3-offload</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.outsize</groupId>
      <artifactId>outsize-testkit</artifactId>
    </dependency>
    <dependency>
      <groupId>org.openjdk.jmh</groupId>
      <artifactId>jmh-core</artifactId>
      <version>${jmh.version}</version>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
      <version>2.17.2</version>
      <exclusions>
        <!-- S3Proxy brings the newer one that it needs. -->
        <exclusion>
          <groupId>com.fasterxml.jackson.core</groupId>
          <artifactId>jackson-annotations</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>com.github.luben</groupId>
      <artifactId>zstd-jni</artifactId>
    </dependency>
    <dependency>
      <groupId>com.amazonaws</groupId>
      <artifactId>aws-java-sdk-dynamodb</artifactId>
      <version>${sdk1.version}</version>
    </dependency>
    <dependency>
      <groupId>com.amazonaws</groupId>
      <artifactId>aws-java-sdk-s3</artifactId>
      <version>${sdk1.version}</version>
    </dependency>
    <dependency>
      <groupId>software.amazon.payloadoffloading</groupId>
      <artifactId>payloadoffloading-common</artifactId>
      <version>2.2.0</version>
      <exclusions>
        <!-- Its own Jackson is too old for S3Proxy. It runs on the one that the v1 SDK brings. -->
        <exclusion>
          <groupId>com.fasterxml.jackson.core</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
      <scope>runtime</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <annotationProcessorPaths combine.children="append">
            <path>
              <groupId>org.openjdk.jmh</groupId>
              <artifactId>jmh-generator-annprocess</artifactId>
              <version>${jmh.version}</version>
            </path>
          </annotationProcessorPaths>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- Measures gzip with its optional accelerator. -->
    <profile>
      <id>libdeflate</id>
      <dependencies>
        <dependency>
          <groupId>com.fulcrumgenomics</groupId>
          <artifactId>jlibdeflate</artifactId>
        </dependency>
      </dependencies>
    </profile>
    <profile>
      <id>benchmark</id>
      <activation>
        <property>
          <name>benchmark</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>exec-maven-plugin</artifactId>
            <executions>
              <execution>
                <phase>compile</phase>
                <goals>
                  <!-- A JVM of its own has a class path to hand on to its children. -->
                  <goal>exec</goal>
                </goals>
                <configuration>
                  <executable>${java.home}/bin/java</executable>
                  <workingDirectory>${session.executionRootDirectory}</workingDirectory>
                  <!-- 3 is a missed target, which has printed its line and needs no stack trace. -->
                  <successCodes>0,3</successCodes>
                  <arguments>
                    <argument>-Doutsize.benchmark.s3Port=${s3Port}</argument>
                    <argument>-Doutsize.benchmark.s3Key=${s3Key}</argument>
                    <argument>-classpath</argument>
                    <classpath/>
                    <argument>dev.outsize.benchmarks.Benchmarks</argument>
                    <argument>${benchmark}</argument>
                    <argument>${folder}</argument>
                  </arguments>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
