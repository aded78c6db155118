<events><event><metaData><station>Weir</station></metaData><payloadData><pump>2</pump><flow>12.0</flow></payloadData></event></events>
<events><event><metaData><station>North &amp; East</station></metaData><payloadData><pump>1</pump><flow></flow></payloadData></event></events>
