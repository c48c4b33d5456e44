<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>archive</id>
  <formats>
    <format>tar.gz</format>
  </formats>
  <fileSets>
    <fileSet>
      <directory>bin</directory>
      <fileMode>0755</fileMode>
    </fileSet>
    <fileSet>
      <directory>${project.basedir}/..</directory>
      <outputDirectory>.</outputDirectory>
      <includes>
        <include>*.md</include>
        <include>docs/*</include>
      </includes>
    </fileSet>
  </fileSets>
  <dependencySets>
    <dependencySet>
      <outputDirectory>lib</outputDirectory>
      <fileMode>0644</fileMode>
      <useProjectArtifact>false</useProjectArtifact>
      <!-- These are inside our jars, but within one build Maven does not see the published POMs. -->
      <excludes>
        <exclude>org.eclipse.jetty*:*</exclude>
        <exclude>com.ibm.icu:icu4j</exclude>
      </excludes>
    </dependencySet>
  </dependencySets>
</assembly>
