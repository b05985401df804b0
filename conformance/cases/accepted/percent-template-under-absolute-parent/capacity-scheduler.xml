<configuration>
  <property><name>yarn.scheduler.capacity.root.queues</name><value>default,home</value></property>
  <property><name>yarn.scheduler.capacity.root.default.capacity</name><value>[memory=8192,vcores=8]</value></property>
  <property><name>yarn.scheduler.capacity.root.home.capacity</name><value>[memory=8192,vcores=8]</value></property>
  <property><name>yarn.scheduler.capacity.root.home.auto-create-child-queue.enabled</name><value>true</value></property>
  <property><name>yarn.scheduler.capacity.root.home.leaf-queue-template.capacity</name><value>50</value></property>
  <property><name>yarn.scheduler.capacity.queue-mappings</name><value>u:%user:home.%user</value></property>
</configuration>
