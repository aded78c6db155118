<report xmlns="urn:example:water">
  <station>North &amp; East</station>
  <readings>
    <reading pump="1"/>
    <reading pump="2"><flow>12.50</flow></reading>
  </readings>
</report>
