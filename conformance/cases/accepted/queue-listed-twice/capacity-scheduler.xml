<configuration>
<property><name>yarn.scheduler.capacity.root.queues</name><value>default,etl,etl</value></property>
<property><name>yarn.scheduler.capacity.root.default.capacity</name><value>40</value></property>
<property><name>yarn.scheduler.capacity.root.etl.capacity</name><value>30</value></property>
</configuration>
