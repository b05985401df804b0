<configuration>
  <property><name>yarn.scheduler.capacity.root.queues</name><value>etl,home</value></property>
  <property><name>yarn.scheduler.capacity.root.etl.capacity</name><value>1w</value></property>
  <property><name>yarn.scheduler.capacity.root.etl.auto-queue-creation-v2.enabled</name><value>true</value></property>
  <property><name>yarn.scheduler.capacity.root.home.capacity</name><value>1w</value></property>
  <property><name>yarn.scheduler.capacity.root.home.auto-queue-creation-v2.enabled</name><value>true</value></property>
  <property><name>yarn.scheduler.capacity.root.home.auto-queue-creation-v2.leaf-template.user-limit-factor</name><value>4</value></property>
</configuration>
