<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- A user's project, which shares nothing with Sluice's build. .ci/check-consumer runs it. -->
  <groupId>example</groupId>
  <artifactId>consumer</artifactId>
  <version>1</version>

  <properties>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <maven.compiler.release>17</maven.compiler.release>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.sluice</groupId>
      <artifactId>engine-operators</artifactId>
      <version>${sluice.version}</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <version>3.3.1</version>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.14.0</version>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.8.1</version>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>integrations</id>
      <dependencies>
        <dependency>
          <groupId>dev.sluice</groupId>
          <artifactId>engine-formats</artifactId>
          <version>${sluice.version}</version>
        </dependency>
        <dependency>
          <groupId>dev.sluice</groupId>
          <artifactId>engine-sql</artifactId>
          <version>${sluice.version}</version>
        </dependency>
        <dependency>
          <groupId>dev.sluice</groupId>
          <artifactId>engine-flight</artifactId>
          <version>${sluice.version}</version>
        </dependency>
        <dependency>
          <groupId>dev.sluice</groupId>
          <artifactId>engine-spark</artifactId>
          <version>${sluice.version}</version>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
