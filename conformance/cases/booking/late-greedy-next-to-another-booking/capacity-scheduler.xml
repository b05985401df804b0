<configuration>
  <property><name>yarn.scheduler.capacity.root.queues</name><value>default,plan</value></property>
  <property><name>yarn.scheduler.capacity.root.default.capacity</name><value>70</value></property>
  <property><name>yarn.scheduler.capacity.root.plan.capacity</name><value>30</value></property>
  <property><name>yarn.scheduler.capacity.root.plan.reservable</name><value>true</value></property>
  <property><name>yarn.scheduler.capacity.root.plan.reservation-agent</name><value>org.apache.hadoop.yarn.server.resourcemanager.reservation.planning.GreedyReservationAgent</value></property>
</configuration>
