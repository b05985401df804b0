<configuration>
<property><name>yarn.scheduler.capacity.root.queues</name><value>default,etl</value></property>
<property><name>yarn.scheduler.capacity.root.default.capacity</name><value>40</value></property>
<property><name>yarn.scheduler.capacity.root.etl.capacity</name><value>60</value></property>
<property><name>yarn.scheduler.capacity.root.etl.auto-queue-creation-v2.enabled</name><value>true</value></property>
<property><name>yarn.scheduler.capacity.root.etl.queues</name><value>daily</value></property>
<property><name>yarn.scheduler.capacity.root.etl.daily.capacity</name><value>100</value></property>
</configuration>
