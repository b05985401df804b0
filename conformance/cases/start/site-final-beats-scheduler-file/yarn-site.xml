<configuration>
  <property><name>yarn.scheduler.capacity.root.etl.maximum-capacity</name><value>70</value><final>true</final></property>
  <property><name>yarn.scheduler.capacity.root.adhoc.maximum-capacity</name><value>70</value></property>
</configuration>
