<configuration>
  <property><name>yarn.scheduler.capacity.root.queues</name><value>default,etl,adhoc</value></property>
  <property><name>yarn.scheduler.capacity.root.default.capacity</name><value>25</value></property>
  <property><name>yarn.scheduler.capacity.root.etl.capacity</name><value>50</value></property>
  <property><name>yarn.scheduler.capacity.root.adhoc.capacity</name><value>25</value></property>
  <property><name>yarn.scheduler.capacity.root.adhoc.maximum-capacity</name><value>40</value></property>
  <property><name>yarn.scheduler.capacity.root.adhoc.user-limit-factor</name><value>4</value></property>
</configuration>
