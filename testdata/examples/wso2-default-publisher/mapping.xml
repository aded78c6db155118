<eventPublisher name="archive" xmlns="http://wso2.org/carbon/eventpublisher">
  <from streamName="water.readings" version="1.0.0"/>
  <mapping customMapping="disable" type="xml"/>
  <to eventAdapterType="logger"/>
</eventPublisher>
