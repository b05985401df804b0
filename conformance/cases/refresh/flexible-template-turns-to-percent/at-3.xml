<configuration>
  <property><name>yarn.scheduler.capacity.root.queues</name><value>default,etl</value></property>
  <property><name>yarn.scheduler.capacity.root.default.capacity</name><value>6w</value></property>
  <property><name>yarn.scheduler.capacity.root.etl.capacity</name><value>4w</value></property>
  <property><name>yarn.scheduler.capacity.root.etl.auto-queue-creation-v2.enabled</name><value>true</value></property>
  <property><name>yarn.scheduler.capacity.queue-mappings</name><value>u:%user:root.etl.%user</value></property>
  <property><name>yarn.scheduler.capacity.root.etl.auto-queue-creation-v2.leaf-template.capacity</name><value>50</value></property>
</configuration>
