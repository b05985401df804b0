<configuration>
  <property><name>yarn.scheduler.capacity.root.queues</name><value>default,plan</value></property>
  <property><name>yarn.scheduler.capacity.root.default.capacity</name><value>50</value></property>
  <property><name>yarn.scheduler.capacity.root.plan.capacity</name><value>50</value></property>
  <property><name>yarn.scheduler.capacity.root.plan.reservable</name><value>true</value></property>
</configuration>
