<?xml version="1.0" encoding="UTF-8"?>
<bakeries>
  <bakery no="s-17">
    <keeper>Lind, Maja</keeper>
    <address>
      <city>Umeå</city>
      <zip>903 26</zip>
    </address>
    <sector>bakery</sector>
  </bakery>
  <bakery no="s-18">
    <keeper>Kask, Ivo</keeper>
    <address>
      <city>Tartu</city>
      <zip>51004</zip>
    </address>
    <sector>bakery</sector>
  </bakery>
</bakeries>
