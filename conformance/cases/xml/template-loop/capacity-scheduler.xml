<?xml version="1.0" encoding="UTF-8"?>
<configuration>
{% for key, value in settings.items() %}
<property><name>{{ key }}</name><value>{{ value }}</value></property>
{% endfor %}
</configuration>
