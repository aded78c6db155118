package database

import (
	"context"
	"strconv"
)

// The numbers of built-in types, which never change.
const (
	oidBool        = 16
	oidBytea       = 17
	oidByte        = 18 // "char"
	oidName        = 19
	oidBigint      = 20
	oidSmallint    = 21
	oidInteger     = 23
	oidText        = 25
	oidOID         = 26
	oidJSON        = 114
	oidReal        = 700
	oidDouble      = 701
	oidChar        = 1042
	oidVarchar     = 1043
	oidDate        = 1082
	oidTime        = 1083
	oidTimestamp   = 1114
	oidTimestampTZ = 1184
	oidTimeTZ      = 1266
	oidNumeric     = 1700
	oidJSONB       = 3802
)

// modifier is what stands in brackets after the name of a type. It is negative if nothing does.
type modifier int32

// modifierHeader is added to the modifiers of text and numeric.
const modifierHeader = 4

func (m modifier) length() int { return max(0, int(m)-modifierHeader) }

func (m modifier) secondPlaces() int {
	const microseconds = 6
	if m < 0 {
		return microseconds
	}
	return int(m)
}

// numeric finds the precision in the upper 16 bits, and the scale in the lowest 11, with a sign.
func (m modifier) numeric() storage {
	if m < 0 {
		return storage{class: decimal}
	}
	const aboveScale = 32 - 11
	m -= modifierHeader
	return storage{class: decimal, scaled: true, precision: int(m >> 16), places: int(m << aboveScale >> aboveScale)}
}

// postgresType is a type as a column has it.
type postgresType struct {
	oid      uint32
	modifier modifier
}

// ordinary returns the storage of a type that needs no look at the catalogue.
func (t postgresType) ordinary() (storage, bool) {
	m := t.modifier
	s, ok := map[uint32]storage{
		oidBool:        {class: boolean},
		oidBytea:       {class: binary},
		oidByte:        {syntax: atMostBytes(1)},
		oidName:        {syntax: atMostBytes(63)},
		oidBigint:      {class: integer},
		oidSmallint:    {class: integer},
		oidInteger:     {class: integer},
		oidText:        {class: textual},
		oidOID:         {class: integer, unsigned: true},
		oidJSON:        {class: document},
		oidReal:        {class: floating, bits: 32},
		oidDouble:      {class: floating, bits: 64},
		oidChar:        {length: m.length()},
		oidVarchar:     {length: m.length()},
		oidDate:        {class: date},
		oidTime:        {class: timeOfDay, places: m.secondPlaces()},
		oidTimestamp:   {class: instant, places: m.secondPlaces()},
		oidTimestampTZ: {class: instant, places: m.secondPlaces()},
		oidTimeTZ:      {syntax: zonedTimeSyntax(m.secondPlaces())},
		oidNumeric:     m.numeric(),
		oidJSONB:       {class: document},
	}[t.oid]
	return s, ok
}

// catalogued is what the catalogue says of a type.
type catalogued struct {
	name      string // as the catalogue has it, such as varbit
	spelt     string // as a cast takes it, such as bit varying(3)
	kind      string // d for a domain, a for an array, r for a range or multirange, e for an enum
	part      postgresType
	delimiter string // of an array's items
}

func (c *postgresConn) lookUp(ctx context.Context, t postgresType) (catalogued, error) {
	// An enum that has the empty label takes its values as any text does. Multiranges came with PostgreSQL 14.
	const query = `SELECT
			CASE WHEN EXISTS (SELECT FROM pg_catalog.pg_enum WHERE enumtypid = t.oid AND enumlabel = '')
				THEN 'text' ELSE t.typname END,
			format_type(t.oid, $2),
			CASE WHEN t.typtype = 'm' THEN 'r' WHEN t.typtype = 'b' AND t.typcategory = 'A' THEN 'a'
				ELSE t.typtype::text END,
			CASE t.typtype WHEN 'd' THEN t.typbasetype ELSE coalesce(r.rngsubtype, t.typelem) END,
			CASE t.typtype WHEN 'd' THEN t.typtypmod ELSE $2 END,
			t.typdelim
		FROM pg_catalog.pg_type t
			LEFT JOIN pg_catalog.pg_range r ON t.oid::text IN (r.rngtypid::text, to_jsonb(r) ->> 'rngmultitypid')
		WHERE t.oid = $1`
	row, err := c.askRow(ctx, query, strconv.FormatUint(uint64(t.oid), 10), strconv.Itoa(int(t.modifier)))
	if err != nil {
		return catalogued{}, err
	}
	oid, _ := strconv.ParseUint(row[3], 10, 32) // the server has written both
	m, _ := strconv.ParseInt(row[4], 10, 32)
	part := postgresType{uint32(oid), modifier(m)}
	return catalogued{name: row[0], spelt: row[1], kind: row[2], part: part, delimiter: row[5]}, nil
}

// storageOf returns how a type keeps values. Any that is not known to be exact gets a trial.
func (c *postgresConn) storageOf(ctx context.Context, t postgresType) (storage, error) {
	if s, ok := t.ordinary(); ok {
		return s, nil
	}
	entry, err := c.lookUp(ctx, t)
	if err != nil {
		return storage{}, err
	}
	switch entry.kind {
	case "d":
		return c.storageOf(ctx, entry.part)
	case "a":
		item, err := c.storageOf(ctx, entry.part)
		return entry.arrayOf(item), err
	case "r":
		bound, err := c.storageOf(ctx, entry.part)
		return entry.rangeOf(bound), err
	}
	if entry.name == "money" {
		row, err := c.askRow(ctx, "SELECT 1234.56::money")
		if err != nil {
			return storage{}, err
		}
		return storage{syntax: moneySyntax(row[0])}, nil
	}
	return storage{syntax: entry.scalarSyntax()}, nil
}

func (t catalogued) arrayOf(item storage) storage {
	s := storage{class: array, item: &item, delimiter: t.delimiter, syntax: castTo(t.spelt).fit}
	switch t.name {
	case "_text", "_int2", "_int4", "_int8", "_bool", "_uuid", "_bytea":
		s.syntax = respelt
	}
	return s
}

func (t catalogued) rangeOf(bound storage) storage {
	switch bound.class {
	case integer, decimal, floating, instant, date, timeOfDay:
		return storage{syntax: rangeSyntax(&bound)}
	}
	return storage{syntax: castTo(t.spelt).fit}
}

func (t catalogued) scalarSyntax() syntax {
	switch t.name {
	case "text", "xml", "varbit", "citext":
		return nil
	case "uuid", "inet", "cidr", "macaddr", "bit", "geometry", "geography":
		return respelt
	case "interval":
		return intervalSyntax(t.spelt, t.part.modifier)
	}
	if t.kind == "e" {
		return respelt
	}
	return castTo(t.spelt).fit
}
