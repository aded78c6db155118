CREATE SOURCE Scales WITH (type='inMemory', map.type='keyvalue', fail.on.missing.attribute='false',
    map.attributes="crate = 'c', kilos = 'kg', count = 'n'") (crate string, kilos float, count long);

CREATE SINK Labels WITH (type='inMemory', map.type='keyvalue',
    map.payload="title='Crate {{crate}}', unit='`kilos`', weight='kilos', pieces='count'") (crate string, kilos float, count long);

INSERT INTO Labels SELECT * FROM Scales WHERE kilos > 0;
