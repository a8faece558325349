<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.sluice</groupId>
    <artifactId>sluice-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>engine-operators</artifactId>
  <name>Sluice Operators</name>
  <description>Operators, expressions and PlanBuilder: the one dependency that a user needs.</description>

  <properties>
    <module.name>dev.sluice.operators</module.name>
    <demo.phase>compile</demo.phase>
    <demo.jvmFlags/>
    <!-- Most modules wait for this one, so its tests take both cores. -->
    <forkCount>2</forkCount>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.sluice</groupId>
      <artifactId>engine-core</artifactId>
    </dependency>
    <dependency>
      <groupId>com.google.re2j</groupId>
      <artifactId>re2j</artifactId>
    </dependency>
    <dependency>
      <groupId>org.codehaus.janino</groupId>
      <artifactId>janino</artifactId>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <profiles>
    <profile>
      <id>demo</id>
      <build>
        <plugins>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>exec-maven-plugin</artifactId>
            <version>3.6.4</version>
            <executions>
              <execution>
                <phase>process-classes</phase>
                <goals>
                  <goal>exec</goal>
                </goals>
                <configuration>
                  <executable>${java.home}/bin/java</executable>
                  <!-- For a logger. -->
                  <classpathScope>test</classpathScope>
                  <commandlineArgs>${demo.jvmFlags} -Dorg.slf4j.simpleLogger.defaultLogLevel=warn -classpath %classpath ../engine-bench/src/main/java/dev/sluice/bench/demo/Demo.java</commandlineArgs>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>

    <!-- Newer JDKs print a warning when Arrow first touches off-heap memory. -->
    <profile>
      <id>quiet-unsafe</id>
      <activation>
        <jdk>[24,)</jdk>
      </activation>
      <properties>
        <demo.jvmFlags>--sun-misc-unsafe-memory-access=allow</demo.jvmFlags>
      </properties>
    </profile>
  </profiles>
</project>
