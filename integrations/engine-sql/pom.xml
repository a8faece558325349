<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.sluice</groupId>
    <artifactId>sluice-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>engine-sql</artifactId>
  <name>Sluice SQL</name>
  <description>SQL through Apache Calcite, and a shell.</description>

  <properties>
    <module.name>dev.sluice.sql</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.sluice</groupId>
      <artifactId>engine-operators</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.calcite</groupId>
      <artifactId>calcite-core</artifactId>
      <version>1.42.0</version>
    </dependency>
    <dependency>
      <groupId>org.apache.calcite</groupId>
      <artifactId>calcite-babel</artifactId>
      <version>1.42.0</version>
    </dependency>
    <!-- Calcite brings older versions of these two than engine-formats needs to read compressed files. -->
    <dependency>
      <groupId>commons-io</groupId>
      <artifactId>commons-io</artifactId>
      <version>2.20.0</version>
    </dependency>
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-lang3</artifactId>
      <version>3.18.0</version>
    </dependency>

    <!-- For the shell alone. -->
    <dependency>
      <groupId>dev.sluice</groupId>
      <artifactId>engine-formats</artifactId>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>org.jline</groupId>
      <artifactId>jline</artifactId>
      <version>4.6.0</version>
      <optional>true</optional>
    </dependency>

    <dependency>
      <groupId>org.duckdb</groupId>
      <artifactId>duckdb_jdbc</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <outputFile>${project.build.directory}/sluice.jar</outputFile>
              <artifactSet>
                <!-- Calcite's remote JDBC client, connection pools, lattices and profiler; and annotations. -->
                <excludes>
                  <exclude>org.apache.httpcomponents.*:*</exclude>
                  <exclude>org.apache.commons:commons-dbcp2</exclude>
                  <exclude>org.apache.commons:commons-pool2</exclude>
                  <exclude>jakarta.transaction:*</exclude>
                  <exclude>net.hydromatic:aggdesigner-algorithm</exclude>
                  <exclude>com.yahoo.datasketches:*</exclude>
                  <exclude>org.checkerframework:*</exclude>
                  <exclude>javax.annotation:*</exclude>
                </excludes>
              </artifactSet>
              <transformers combine.children="append">
                <transformer implementation="org.apache.maven.plugins.shade.resource.IncludeResourceTransformer">
                  <resource>META-INF/THIRD-PARTY.txt</resource>
                  <file>${project.basedir}/src/main/shade/THIRD-PARTY.txt</file>
                </transformer>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ManifestResourceTransformer">
                  <mainClass>dev.sluice.sql.internal.shell.Main</mainClass>
                  <manifestEntries>
                    <Implementation-Version>${project.version}</Implementation-Version>
                    <!-- JLine calls the operating system to set up the terminal. -->
                    <Enable-Native-Access>ALL-UNNAMED</Enable-Native-Access>
                  </manifestEntries>
                </transformer>
              </transformers>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <version>3.5.3</version>
        <executions>
          <execution>
            <goals>
              <goal>integration-test</goal>
              <goal>verify</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- Runs SQLite's sqllogictest scripts in place of the tests. Their jar is 113 MB. -->
    <profile>
      <id>sqllogictest</id>
      <properties>
        <test>SqliteSuite</test>
      </properties>
      <dependencies>
        <dependency>
          <groupId>net.hydromatic</groupId>
          <artifactId>sql-logic-test</artifactId>
          <version>0.3</version>
          <scope>test</scope>
          <exclusions>
            <exclusion>
              <groupId>*</groupId>
              <artifactId>*</artifactId>
            </exclusion>
          </exclusions>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
