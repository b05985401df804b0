<configuration>
  <property><name>yarn.scheduler.capacity.root.queues</name><value>default,etl</value></property>
  <property><name>yarn.scheduler.capacity.root.default.capacity</name><value>50</value></property>
  <property><name>yarn.scheduler.capacity.root.etl.capacity</name><value>50</value></property>
  <property><name>yarn.scheduler.capacity.root.etl.reservable</name><value>true</value></property>
  <property><name>yarn.scheduler.capacity.root.etl.average-capacity</name><value>x</value></property>
</configuration>
