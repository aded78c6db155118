<eventBuilder name="gate" xmlns="http://wso2.org/carbon/eventbuilder">
  <from eventAdaptorName="gateLog" eventAdaptorType="file"/>
  <mapping customMapping="enable" type="text">
    <property>
      <from regex="^gate (\d+) (opened|closed)"/>
      <to name="meta_gate" type="int"/>
      <to name="state" type="string"/>
    </property>
    <property>
      <from regex="after ([\d.]+) s"/>
      <to name="seconds" type="float" default="0"/>
    </property>
  </mapping>
  <to streamName="gates" version="1.0.0"/>
</eventBuilder>
