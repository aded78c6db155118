package database

import (
	"context"

	"github.com/evmap/evmap/pkg/internal/format/sql"
)

// describe returns the columns of a statement without running it.
func (c *postgresConn) describe(ctx context.Context, statement string) ([]Column, error) {
	description, err := c.pg.Prepare(ctx, "", statement, nil)
	if err != nil {
		return nil, postgresError(err)
	}
	columns := make([]Column, len(description.Fields))
	for i, field := range description.Fields {
		s, err := c.storageOf(ctx, postgresType{field.DataTypeOID, modifier(field.TypeModifier)})
		if err != nil {
			return nil, err
		}
		columns[i] = newColumn(field.Name, s)
	}
	return columns, nil
}

func (c *postgresConn) columns(ctx context.Context, table string) ([]Column, error) {
	// Generated columns came with PostgreSQL 12.
	const query = `SELECT atthasdef OR attidentity <> '' OR typdefault IS NOT NULL,
			to_jsonb(a) ->> 'attgenerated' <> '', relkind = 'v', attidentity = 'a'
		FROM pg_catalog.pg_attribute a
			JOIN pg_catalog.pg_type t ON t.oid = atttypid JOIN pg_catalog.pg_class c ON c.oid = attrelid
		WHERE attrelid = to_regclass($1) AND attnum > 0 AND NOT attisdropped ORDER BY attnum`
	const automatic, computed, ofView, identity = 0, 1, 2, 3
	table = sql.Postgres.QuoteTable(table)
	rows, err := c.ask(ctx, query, table)
	if len(rows) == 0 || err != nil {
		return nil, err
	}
	columns, err := c.describe(ctx, "SELECT * FROM "+table)
	for i := range min(len(columns), len(rows)) {
		columns[i].Automatic = rows[i][automatic] == "t"
		columns[i].Computed = rows[i][computed] == "t"
		columns[i].hiddenDefault = rows[i][ofView] == "t"
		columns[i].insertOnly = rows[i][identity] == "t"
	}
	return columns, err
}
