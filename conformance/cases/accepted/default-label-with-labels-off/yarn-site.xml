<configuration>
<property><name>yarn.node-labels.enabled</name><value>false</value></property>
</configuration>
