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

  <properties>
    <module.name>dev.sporf.verifier</module.name>
  </properties>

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
        <!-- The Firefox extension. The JDK's own archiver sorts its entries, and dates them as told. Imports of
             ../../js find sporf.js at the archive's root, since no URL climbs above that. -->
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <executions>
          <execution>
            <id>pack-extension</id>
            <phase>process-classes</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <executable>${java.home}/bin/jar</executable>
              <commandlineArgs>
                --create --file target/sporf-firefox.xpi --no-manifest --date ${project.build.outputTimestamp}
                -C .. LICENSE -C src/main/extension . -C src/main js
              </commandlineArgs>
            </configuration>
          </execution>
        </executions>
      </plugin>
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
      <plugin>
        <groupId>com.github.siom79.japicmp</groupId>
        <artifactId>japicmp-maven-plugin</artifactId>
        <configuration>
          <parameter>
            <!-- Broken on purpose. CHANGELOG.md has the upgrade step. -->
            <excludes combine.children="append">
              <exclude>dev.sporf.verifier.Verifier#verify(dev.sporf.verifier.Receipt)</exclude>
            </excludes>
          </parameter>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <!-- Runs the fuzzer once the tests are compiled. See docs/architecture.md. -->
      <id>fuzz</id>
      <properties>
        <fuzz.seconds>30</fuzz.seconds>
        <fuzz.targets>all</fuzz.targets>
      </properties>
      <dependencies>
        <dependency>
          <groupId>com.code-intelligence</groupId>
          <artifactId>jazzer</artifactId>
          <version>0.30.0</version>
          <scope>test</scope>
        </dependency>
      </dependencies>
      <build>
        <plugins>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>exec-maven-plugin</artifactId>
            <executions>
              <execution>
                <phase>process-test-classes</phase>
                <goals>
                  <goal>exec</goal>
                </goals>
                <configuration>
                  <executable>${java.home}/bin/java</executable>
                  <classpathScope>test</classpathScope>
                  <arguments>
                    <argument>-Dsporf.test.root=${maven.multiModuleProjectDirectory}</argument>
                    <argument>-classpath</argument>
                    <classpath/>
                    <argument>dev.sporf.verifier.FuzzCampaign</argument>
                    <argument>${fuzz.seconds}</argument>
                    <argument>${fuzz.targets}</argument>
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
