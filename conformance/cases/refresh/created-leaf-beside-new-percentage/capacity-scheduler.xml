<configuration>
  <property><name>yarn.scheduler.capacity.root.queues</name><value>p</value></property>
  <property><name>yarn.scheduler.capacity.root.p.capacity</name><value>100</value></property>
  <property><name>yarn.scheduler.capacity.root.p.auto-queue-creation-v2.enabled</name><value>true</value></property>
  <property><name>yarn.scheduler.capacity.root.p.queues</name><value>a</value></property>
  <property><name>yarn.scheduler.capacity.root.p.a.capacity</name><value>1w</value></property>
</configuration>
