<configuration>
  <property><name>yarn.scheduler.capacity.root.queues</name><value>default,users</value></property>
  <property><name>yarn.scheduler.capacity.root.default.capacity</name><value>50</value></property>
  <property><name>yarn.scheduler.capacity.root.users.capacity</name><value>50</value></property>
  <property><name>yarn.scheduler.capacity.root.users.auto-create-child-queue.enabled</name><value>true</value></property>
  <property><name>yarn.scheduler.capacity.root.users.leaf-queue-template.capacity</name><value>10</value></property>
</configuration>
