<?xml version="1.0" encoding="UTF-8"?>
<eventReceiver name="readings" xmlns="http://wso2.org/carbon/eventreceiver">
  <from eventAdapterType="http"/>
  <mapping customMapping="enable" type="xml" parentXpath="/w:report/w:readings">
    <xpathDefinition prefix="w" namespace="urn:example:water"/>
    <property><from xpath="/w:report/w:station"/><to name="meta_station" type="string"/></property>
    <property><from xpath="//w:reading/@pump"/><to name="pump" type="int"/></property>
    <property><from xpath="//w:reading/w:flow"/><to name="flow" type="double" default="0"/></property>
  </mapping>
  <to streamName="water.readings" version="1.0.0"/>
</eventReceiver>
