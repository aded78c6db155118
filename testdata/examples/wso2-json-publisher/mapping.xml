<eventPublisher name="alerts" xmlns="http://wso2.org/carbon/eventpublisher">
  <from streamName="water.readings" version="1.0.0"/>
  <mapping customMapping="enable" type="json">
    <inline>{"text": "Pump {{pump}} at {{meta_station}}", "flow": {{flow}}}</inline>
  </mapping>
  <to eventAdapterType="http"/>
</eventPublisher>
