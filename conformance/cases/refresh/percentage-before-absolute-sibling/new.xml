<configuration>
  <property><name>yarn.scheduler.capacity.root.queues</name><value>p</value></property>
  <property><name>yarn.scheduler.capacity.root.p.capacity</name><value>[memory=16384,vcores=16]</value></property>
  <property><name>yarn.scheduler.capacity.root.p.queues</name><value>a,b</value></property>
  <property><name>yarn.scheduler.capacity.root.p.a.capacity</name><value>10</value></property>
  <property><name>yarn.scheduler.capacity.root.p.b.capacity</name><value>[memory=8192,vcores=8]</value></property>
</configuration>
