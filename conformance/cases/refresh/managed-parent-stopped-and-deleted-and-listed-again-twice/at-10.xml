<configuration>
  <property><name>yarn.scheduler.capacity.root.queues</name><value>default</value></property>
  <property><name>yarn.scheduler.capacity.root.default.capacity</name><value>100</value></property>
  <property><name>yarn.scheduler.capacity.root.users.auto-create-child-queue.enabled</name><value>true</value></property>
  <property><name>yarn.scheduler.capacity.root.users.leaf-queue-template.capacity</name><value>50</value></property>
  <property><name>yarn.scheduler.capacity.root.users.state</name><value>STOPPED</value></property>
</configuration>
