<configuration>
  <property><name>yarn.scheduler.capacity.root.queues</name><value>default,etl</value></property>
  <property><name>yarn.scheduler.capacity.root.default.capacity</name><value>6w</value></property>
  <property><name>yarn.scheduler.capacity.root.etl.capacity</name><value>4w</value></property>
  <property><name>yarn.scheduler.capacity.root.etl.auto-queue-creation-v2.enabled</name><value>true</value></property>
  <property><name>yarn.scheduler.capacity.queue-mappings</name><value>u:ann:root.etl.%user</value></property>
  <property><name>yarn.scheduler.capacity.root.acl_submit_applications</name><value>ann</value></property>
  <property><name>yarn.scheduler.capacity.root.acl_administer_queue</name><value> </value></property>
  <property><name>yarn.scheduler.capacity.root.etl.auto-queue-creation-v2.leaf-template.acl_submit_applications</name><value>bob</value></property>
  <property><name>yarn.scheduler.capacity.root.etl.ann.acl_submit_applications</name><value>cat</value></property>
</configuration>
