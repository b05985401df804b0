<?xml version="1.0" encoding="UTF-8"?>
<configuration xmlns:xi="http://www.w3.org/2001/XInclude">
  <property>
    <name>yarn.scheduler.capacity.root.queues</name>
    <value>etl,adhoc</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.etl.capacity</name>
    <value>60</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.adhoc.capacity</name>
    <value>40</value>
  </property>
<xi:include href="gone.xml"><xi:fallback>  <property>
    <name>yarn.scheduler.capacity.root.etl.maximum-capacity</name>
    <value>70</value>
  </property>
</xi:fallback></xi:include></configuration>
