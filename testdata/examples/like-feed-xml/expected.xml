<m:feed xmlns:m="urn:example:meters">
  <m:reading id="007">
    <m:place>Cellar</m:place>
    <m:value unit="°C">11.5</m:value>
  </m:reading>
  <m:reading id="012">
    <m:place>Attic &amp; loft</m:place>
    <m:value unit="%">48</m:value>
  </m:reading>
</m:feed>
