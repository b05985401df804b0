<configuration>
<property><name>yarn.acl.enable</name><value>true</value></property>
<property><name>yarn.cluster.max-application-priority</name><value>5</value></property>
</configuration>
