<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.outsize</groupId>
    <artifactId>outsize-parent</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>outsize-core</artifactId>
  <name>Outsize core</name>
  <description>The annotations, clients, stored format, alarms and clean-up.</description>

  <properties>
    <unpublished>false</unpublished>
    <module.name>dev.outsize</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.outsize</groupId>
      <artifactId>outsize-compression</artifactId>
    </dependency>
    <dependency>
      <groupId>software.amazon.awssdk</groupId>
      <artifactId>dynamodb-enhanced</artifactId>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
    </dependency>
    <dependency>
      <groupId>com.github.ben-manes.caffeine</groupId>
      <artifactId>caffeine</artifactId>
      <optional>true</optional>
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
    <dependency>
      <groupId>com.github.luben</groupId>
      <artifactId>zstd-jni</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.airlift</groupId>
      <artifactId>aircompressor</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.code-intelligence</groupId>
      <artifactId>jazzer</artifactId>
      <version>0.30.0</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <!-- Whoever takes core alone gets no S3, native or test library. -->
      <plugin>
        <artifactId>maven-enforcer-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>enforce</goal>
            </goals>
            <configuration>
              <rules>
                <bannedDependencies>
                  <message>Every user of outsize-core would get this. Make it optional, or move it to another module.</message>
                  <excludes>
                    <exclude>*:*:*:*:compile</exclude>
                    <exclude>*:*:*:*:runtime</exclude>
                  </excludes>
                  <includes>
                    <include>dev.outsize:outsize-compression</include>
                    <include>org.apache.commons</include>
                    <include>commons-io</include>
                    <include>commons-codec</include>
                    <include>org.jspecify</include>
                    <include>org.slf4j:slf4j-api</include>
                    <!-- The Enhanced Client, and what it brings. -->
                    <include>software.amazon.awssdk</include>
                    <include>software.amazon.eventstream</include>
                    <include>org.reactivestreams</include>
                    <include>org.apache.httpcomponents.*</include>
                    <include>io.netty</include>
                  </includes>
                </bannedDependencies>
                <bannedDependencies>
                  <message>S3 belongs in outsize-s3-offload, and the native HTTP client is the user's choice.</message>
                  <excludes>
                    <exclude>software.amazon.awssdk:s3*</exclude>
                    <exclude>software.amazon.awssdk:aws-crt-client</exclude>
                  </excludes>
                </bannedDependencies>
              </rules>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <systemPropertyVariables>
            <java.util.logging.config.file>${project.build.testOutputDirectory}/logging.properties</java.util.logging.config.file>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- With -Dfuzz=TARGET, test-compile goes on to fuzz that parser. -->
    <profile>
      <id>fuzz</id>
      <activation>
        <property>
          <name>fuzz</name>
        </property>
      </activation>
      <properties>
        <seconds>60</seconds>
      </properties>
      <build>
        <plugins>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>exec-maven-plugin</artifactId>
            <executions>
              <execution>
                <phase>test-compile</phase>
                <goals>
                  <goal>exec</goal>
                </goals>
                <configuration>
                  <executable>${java.home}/bin/java</executable>
                  <classpathScope>test</classpathScope>
                  <commandlineArgs>-Xmx256m -classpath %classpath dev.outsize.fuzz.Fuzz ${fuzz} ${seconds}</commandlineArgs>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
