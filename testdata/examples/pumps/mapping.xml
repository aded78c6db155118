<eventPublisher name="pumpReadings" xmlns="http://wso2.org/carbon/eventpublisher">
  <from streamName="pump.readings" version="1.0.0"/>
  <mapping customMapping="enable" type="xml">
    <inline>
      <reading xmlns="" pump="{{meta_pump}}"><station>{{station}}</station><litres>{{litres}}</litres></reading>
    </inline>
  </mapping>
  <to eventAdapterType="logger"/>
</eventPublisher>
