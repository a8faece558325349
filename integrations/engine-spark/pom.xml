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

  <artifactId>engine-spark</artifactId>
  <name>Sluice for Spark</name>
  <description>A plugin that runs parts of Apache Spark's plans in Sluice.</description>

  <properties>
    <module.name>dev.sluice.spark</module.name>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_2.13</artifactId>
      <version>${spark.version}</version>
      <scope>provided</scope>
      <exclusions>
        <!-- The tests log through slf4j-simple. -->
        <exclusion>
          <groupId>org.apache.logging.log4j</groupId>
          <artifactId>log4j-slf4j2-impl</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <!-- Spark's own version, which must match the commons-compiler that it brings. -->
    <dependency>
      <groupId>org.codehaus.janino</groupId>
      <artifactId>janino</artifactId>
      <version>${spark.janino.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>dev.sluice</groupId>
      <artifactId>engine-formats</artifactId>
      <exclusions>
        <!-- Arrow would prefer it to Netty's allocator, which Spark brings, for Spark's own buffers too. -->
        <exclusion>
          <groupId>org.apache.arrow</groupId>
          <artifactId>arrow-memory-unsafe</artifactId>
        </exclusion>
      </exclusions>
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
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- What Spark's own launcher opens, as far as the tests need it. -->
          <argLine>
            -Xmx1g ${test.jit}
            --add-opens=java.base/java.io=ALL-UNNAMED
            --add-opens=java.base/java.lang=ALL-UNNAMED
            --add-opens=java.base/java.lang.invoke=ALL-UNNAMED
            --add-opens=java.base/java.net=ALL-UNNAMED
            --add-opens=java.base/java.nio=ALL-UNNAMED
            --add-opens=java.base/java.util=ALL-UNNAMED
            --add-opens=java.base/java.util.concurrent=ALL-UNNAMED
            --add-opens=java.base/sun.nio.ch=ALL-UNNAMED
            --add-opens=java.base/sun.util.calendar=ALL-UNNAMED
            -Dio.netty.tryReflectionSetAccessible=true
            -Dsun.misc.unsafe.memory.access=allow
          </argLine>
          <environmentVariables>
            <SPARK_LOCAL_IP>127.0.0.1</SPARK_LOCAL_IP>
          </environmentVariables>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <outputFile>${project.build.directory}/sluice-spark.jar</outputFile>
              <!-- Only what Spark lacks, and under names that cannot meet a user's own copy. -->
              <artifactSet>
                <includes>
                  <include>dev.sluice:*</include>
                  <include>com.google.re2j:re2j</include>
                  <include>de.siegmar:fastcsv</include>
                  <include>org.jctools:jctools-core</include>
                </includes>
              </artifactSet>
              <relocations>
                <relocation>
                  <pattern>com.google.re2j</pattern>
                  <shadedPattern>dev.sluice.spark.shaded.re2j</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>de.siegmar.fastcsv</pattern>
                  <shadedPattern>dev.sluice.spark.shaded.fastcsv</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.jctools</pattern>
                  <shadedPattern>dev.sluice.spark.shaded.jctools</shadedPattern>
                </relocation>
              </relocations>
              <transformers combine.children="append">
                <transformer implementation="org.apache.maven.plugins.shade.resource.IncludeResourceTransformer">
                  <resource>META-INF/THIRD-PARTY.txt</resource>
                  <file>${project.basedir}/src/main/shade/THIRD-PARTY.txt</file>
                </transformer>
              </transformers>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- Lays out Spark's libraries as its distribution does, for the test of the plugin's jar in a cluster. -->
    <profile>
      <id>spark-full</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-dependency-plugin</artifactId>
            <executions>
              <execution>
                <phase>package</phase>
                <goals>
                  <goal>copy-dependencies</goal>
                </goals>
                <configuration>
                  <outputDirectory>${project.build.directory}/spark-jars</outputDirectory>
                  <includeScope>compile</includeScope>
                  <excludeGroupIds>dev.sluice,com.google.re2j,de.siegmar,org.jctools,org.jspecify</excludeGroupIds>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
