<?xml version="1.0" encoding="UTF-8"?>
<configuration>
  <property>
    <name>mapred.capacity-scheduler.queue.default.capacity</name>
    <value>100</value>
  </property>
</configuration>
