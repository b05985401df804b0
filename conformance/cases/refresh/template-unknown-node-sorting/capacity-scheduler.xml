<configuration>
  <property><name>yarn.scheduler.capacity.root.queues</name><value>default,etl</value></property>
  <property><name>yarn.scheduler.capacity.root.default.capacity</name><value>60</value></property>
  <property><name>yarn.scheduler.capacity.root.etl.capacity</name><value>40</value></property>
  <property><name>yarn.scheduler.capacity.root.etl.auto-create-child-queue.enabled</name><value>true</value></property>
  <property><name>yarn.scheduler.capacity.root.etl.leaf-queue-template.capacity</name><value>50</value></property>
  <property><name>yarn.scheduler.capacity.queue-mappings</name><value>u:%user:etl.%user</value></property>
</configuration>
