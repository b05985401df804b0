<configuration>
  <property><name>yarn.scheduler.capacity.legacy-queue-mode.enabled</name><value>false</value></property>
  <property><name>yarn.scheduler.capacity.root.queues</name><value>default,etl</value></property>
  <property><name>yarn.scheduler.capacity.root.accessible-node-labels.ssd.capacity</name><value>100</value></property>
  <property><name>yarn.scheduler.capacity.root.default.capacity</name><value>25</value></property>
  <property><name>yarn.scheduler.capacity.root.default.accessible-node-labels.ssd.capacity</name><value>100</value></property>
  <property><name>yarn.scheduler.capacity.root.etl.capacity</name><value>75</value></property>
</configuration>
