<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.sporf</groupId>
    <artifactId>sporf-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>sporf-verifier</artifactId>
  <name>Sporf verifier</name>
  <description>Verifies signed responses: a library, an HTTP client and a command line.</description>

  <dependencies>
    <dependency>
      <groupId>dev.sporf</groupId>
      <artifactId>sporf-core</artifactId>
      <exclusions>
        <exclusion>
          <groupId>com.microsoft.azure</groupId>
          <artifactId>TSS.Java</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
      <optional>true</optional>
    </dependency>

    <dependency>
      <groupId>dev.sporf</groupId>
      <artifactId>sporf-core</artifactId>
      <type>test-jar</type>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.sporf</groupId>
      <artifactId>sporf-timeserver</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <!-- For the servers that the tests enrol. -->
      <groupId>com.microsoft.azure</groupId>
      <artifactId>TSS.Java</artifactId>
      <version>${tss.version}</version>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.tomcat.embed</groupId>
      <artifactId>tomcat-embed-core</artifactId>
      <version>11.0.27</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <resource>
        <!-- For the starter, which serves sporf.js. -->
        <directory>src/main/js</directory>
        <targetPath>META-INF/sporf/js</targetPath>
      </resource>
    </resources>
    <plugins>
      <plugin>
        <!-- The command line is a file of its own, so that the library's artifact stays thin. -->
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <outputFile>${project.build.directory}/sporf-verifier.jar</outputFile>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <filters>
                <filter>
                  <artifact>*:*</artifact>
                  <excludes>
                    <exclude>META-INF/MANIFEST.MF</exclude>
                    <exclude>META-INF/*.SF</exclude>
                    <exclude>META-INF/*.DSA</exclude>
                    <exclude>META-INF/*.RSA</exclude>
                    <exclude>META-INF/versions/**</exclude>
                    <exclude>META-INF/sporf/js/**</exclude>
                    <exclude>module-info.class</exclude>
                    <exclude>**/*.so</exclude>
                    <exclude>**/*.dylib</exclude>
                    <exclude>**/*.dll</exclude>
                  </excludes>
                </filter>
                <filter>
                  <!-- Only the lightweight API is used. The rest is most of the jar, and of the time to pack it. -->
                  <artifact>org.bouncycastle:*</artifact>
                  <excludes>
                    <exclude>META-INF/services/**</exclude>
                    <exclude>org/bouncycastle/jcajce/**</exclude>
                    <exclude>org/bouncycastle/jce/**</exclude>
                    <exclude>org/bouncycastle/pqc/**</exclude>
                    <exclude>org/bouncycastle/x509/**</exclude>
                  </excludes>
                </filter>
              </filters>
              <transformers>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ManifestResourceTransformer">
                  <mainClass>dev.sporf.verifier.internal.cli.Main</mainClass>
                  <manifestEntries>
                    <Implementation-Version>${project.version}</Implementation-Version>
                  </manifestEntries>
                </transformer>
              </transformers>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
