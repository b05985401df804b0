<configuration>
  <property><name>yarn.scheduler.capacity.root.queues</name><value>default,etl</value></property>
  <property><name>yarn.scheduler.capacity.root.default.capacity</name><value>60</value></property>
  <property><name>yarn.scheduler.capacity.root.etl.capacity</name><value>40</value></property>
  <property><name>yarn.scheduler.capacity.root.etl.reservable</name><value>true</value></property>
</configuration>
