<configuration>
  <property><name>yarn.scheduler.capacity.root.queues</name><value>default,etl,plan</value></property>
  <property><name>yarn.scheduler.capacity.root.default.capacity</name><value>40</value></property>
  <property><name>yarn.scheduler.capacity.root.etl.capacity</name><value>40</value></property>
  <property><name>yarn.scheduler.capacity.root.plan.capacity</name><value>20</value></property>
  <property><name>yarn.scheduler.capacity.root.plan.reservable</name><value>true</value></property>
  <property><name>yarn.scheduler.capacity.root.plan.average-capacity</name><value>x</value></property>
</configuration>
