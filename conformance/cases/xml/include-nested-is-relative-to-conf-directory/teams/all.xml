<?xml version="1.0" encoding="UTF-8"?>
<configuration xmlns:xi="http://www.w3.org/2001/XInclude">
<xi:include href="teams/etl.xml"/>
</configuration>
