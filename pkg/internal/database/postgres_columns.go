package database

import (
	"context"
	"strconv"
	"strings"

	"github.com/evmap/evmap/pkg/internal/format/sql"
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
	oidOID         = 26
	oidJSON        = 114
	oidReal        = 700
	oidDouble      = 701
	oidMoney       = 790
	oidChar        = 1042
	oidVarchar     = 1043
	oidDate        = 1082
	oidTime        = 1083
	oidTimestamp   = 1114
	oidTimestampTZ = 1184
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

func postgresStorage(oid uint32, m modifier) storage {
	switch oid {
	case oidBool:
		return storage{class: boolean}
	case oidBytea:
		return storage{class: binary}
	case oidByte:
		return storage{length: 1}
	case oidName:
		return storage{length: 63}
	case oidBigint, oidSmallint, oidInteger, oidOID:
		return storage{class: integer}
	case oidJSON, oidJSONB:
		return storage{class: document}
	case oidReal:
		return storage{class: floating, bits: 32}
	case oidDouble:
		return storage{class: floating, bits: 64}
	case oidMoney: // which is printed as the server's locale has it
		return storage{scaled: true, places: 2}
	case oidChar, oidVarchar:
		return storage{length: m.length()}
	case oidDate:
		return storage{class: date}
	case oidTime:
		return storage{class: timeOfDay, places: m.secondPlaces()}
	case oidTimestamp, oidTimestampTZ:
		return storage{class: instant, places: m.secondPlaces()}
	case oidNumeric:
		return m.numeric()
	}
	return storage{}
}

// describe returns the columns of a statement without running it. A domain comes as its base type.
func (c *postgresConn) describe(ctx context.Context, statement string) ([]Column, error) {
	const itemTypes = `SELECT CASE WHEN typcategory = 'A' THEN typelem END
		FROM unnest($1::oid[]) WITH ORDINALITY AS field (type, n) JOIN pg_catalog.pg_type ON oid = type ORDER BY n`
	description, err := c.pg.Prepare(ctx, "", statement, nil)
	if err != nil {
		return nil, postgresError(err)
	}
	var oids []string
	for _, field := range description.Fields {
		oids = append(oids, strconv.FormatUint(uint64(field.DataTypeOID), 10))
	}
	items, err := c.ask(ctx, itemTypes, "{"+strings.Join(oids, ",")+"}")
	if err != nil {
		return nil, err
	}
	columns := make([]Column, len(items))
	for i, item := range items {
		field := description.Fields[i]
		m := modifier(field.TypeModifier)
		s := postgresStorage(field.DataTypeOID, m)
		if itemOID, err := strconv.ParseUint(item, 10, 32); err == nil {
			s = storage{class: array, item: new(postgresStorage(uint32(itemOID), m))}
		}
		columns[i] = newColumn(field.Name, s)
	}
	return columns, nil
}

func (c *postgresConn) columns(ctx context.Context, table string) ([]Column, error) {
	const areAutomatic = `SELECT atthasdef OR attidentity <> '' OR typdefault IS NOT NULL
		FROM pg_catalog.pg_attribute JOIN pg_catalog.pg_type t ON t.oid = atttypid
		WHERE attrelid = to_regclass($1) AND attnum > 0 AND NOT attisdropped ORDER BY attnum`
	table = sql.Postgres.QuoteTable(table)
	automatic, err := c.ask(ctx, areAutomatic, table)
	if len(automatic) == 0 || err != nil {
		return nil, err
	}
	columns, err := c.describe(ctx, "SELECT * FROM "+table)
	for i := range min(len(columns), len(automatic)) {
		columns[i].Automatic = automatic[i] == "t"
	}
	return columns, err
}
