<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE configuration [
<!-- a > b -->
<!ELEMENT configuration ANY>
<!ENTITY z '&#48;'>
<!ENTITY n "6&z;">
<!ENTITY n "1">
]>
<configuration>
  <property>
    <name>yarn.scheduler.capacity.root.queues</name>
    <value>etl,adhoc</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.etl.capacity</name>
    <value>&n;</value>
  </property>
  <property>
    <name>yarn.scheduler.capacity.root.adhoc.capacity</name>
    <value>40</value>
  </property>
</configuration>
