<configuration>
<property><name>yarn.scheduler.capacity.root.queues</name><value>default,etl</value></property>
<property><name>yarn.scheduler.capacity.root.default.capacity</name><value>80</value></property>
<property><name>yarn.scheduler.capacity.root.etl.capacity</name><value>60</value></property>
<property><name>yarn.scheduler.capacity.legacy-queue-mode.enabled</name><value>false</value></property>
</configuration>
