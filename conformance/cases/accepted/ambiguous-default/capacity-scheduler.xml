<configuration>
<property><name>yarn.scheduler.capacity.root.queues</name><value>default,etl</value></property>
<property><name>yarn.scheduler.capacity.root.default.capacity</name><value>40</value></property>
<property><name>yarn.scheduler.capacity.root.etl.capacity</name><value>60</value></property>
<property><name>yarn.scheduler.capacity.root.etl.daily.capacity</name><value>50</value></property>
<property><name>yarn.scheduler.capacity.root.etl.queues</name><value>daily,default</value></property>
<property><name>yarn.scheduler.capacity.root.etl.default.capacity</name><value>50</value></property>
</configuration>
