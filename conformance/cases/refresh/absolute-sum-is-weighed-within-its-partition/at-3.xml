<configuration>
  <property><name>yarn.scheduler.capacity.resource-calculator</name><value>org.apache.hadoop.yarn.util.resource.DominantResourceCalculator</value></property>
  <property><name>yarn.scheduler.capacity.root.queues</name><value>default,etl</value></property>
  <property><name>yarn.scheduler.capacity.root.default.capacity</name><value>[memory=1024,vcores=1]</value></property>
  <property><name>yarn.scheduler.capacity.root.etl.capacity</name><value>[memory=51609,vcores=72]</value></property>
  <property><name>yarn.scheduler.capacity.root.etl.queues</name><value>a</value></property>
  <property><name>yarn.scheduler.capacity.root.etl.a.capacity</name><value>[memory=52181,vcores=71]</value></property>
</configuration>
