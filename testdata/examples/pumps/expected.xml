<reading pump="3"><station>Mill &amp; Weir</station><litres>140.50</litres></reading>
<reading pump="4"><station>Harbour</station><litres>9</litres></reading>
