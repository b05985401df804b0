<?xml version="1.0" encoding="UTF-8"?>
<configuration>
  <property>
    <name>yarn.scheduler.capacity.root.etl.maximum-capacity</name>
    <value>70</value>
  </property>
</configuration>
