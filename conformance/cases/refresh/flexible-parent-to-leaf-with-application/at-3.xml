<configuration>
  <property><name>yarn.scheduler.capacity.root.queues</name><value>default,etl</value></property>
  <property><name>yarn.scheduler.capacity.root.default.capacity</name><value>6w</value></property>
  <property><name>yarn.scheduler.capacity.root.etl.capacity</name><value>4w</value></property>
</configuration>
