<configuration>
<property><name>yarn.scheduler.capacity.root.queues</name><value>default,etl</value></property>
<property><name>yarn.scheduler.capacity.root.default.capacity</name><value>40</value></property>
<property><name>yarn.scheduler.capacity.root.etl.capacity</name><value>60</value></property>
<property><name>yarn.scheduler.capacity.mapping-rule-format</name><value>json</value></property>
<property><name>yarn.scheduler.capacity.mapping-rule-json</name><value>{"rules":[{"type":"user","matches":"eve","policy":"reject"}]}</value></property>
</configuration>
