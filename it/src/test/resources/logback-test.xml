<configuration>
  <!-- With no appender, the pools' complaints about killed connections stay out of the build's log. -->
  <root level="INFO"/>
</configuration>
