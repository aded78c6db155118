package database

import (
	"context"
	"slices"
	"strings"

	"github.com/ncruces/go-sqlite3"

	"github.com/evmap/evmap/pkg/internal/format"
)

func sqliteColumn(name, declared string) Column {
	declared = strings.ToUpper(declared)
	column := newColumn(name, sqliteStorage(declared))
	switch declared { // to SQLite, these are text like any other
	case "DATE":
		column.Calendar = format.Date
	case "TIME":
		column.Calendar = format.TimeOfDay
	}
	return column
}

// sqliteStorage follows the rules by which SQLite gives a declared type, in upper case, its affinity.
func sqliteStorage(declared string) storage {
	has := func(parts ...string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(declared, part) })
	}
	s := storage{affinity: true}
	switch {
	case has("INT"):
		s.class = integer
	case has("CHAR", "CLOB", "TEXT"):
		return storage{class: textual}
	case has("BLOB"):
		return storage{class: binary}
	case declared == "", declared == "ANY":
		return storage{class: untyped}
	case has("REAL", "FLOA", "DOUB"): //nolint:misspell // as SQLite has it
		s.class = floating
	case has("BOOL"):
		s.class = boolean
	case has("JSON"):
		s.class = document
	case has("DATETIME", "TIMESTAMP"):
		s.class = instant
	case has("NUM", "DEC"):
		s.class = decimal
		s.precision, s.places, _ = typeArguments(declared)
	}
	return s
}

func (c *sqliteConn) columns(ctx context.Context, table string) ([]Column, error) {
	// A key that has no index of its own is the row's number.
	const query = `SELECT name, type,
			dflt_value IS NOT NULL OR hidden OR counts,
			counts OR (SELECT strict FROM pragma_table_list(?1)),
			hidden
		FROM (SELECT *, pk AND NOT EXISTS (SELECT 1 FROM pragma_index_list(?1) WHERE origin = 'pk') AS counts
			FROM pragma_table_xinfo(?1) WHERE hidden != 1)`
	const name, declared, automatic, strict, computed = 0, 1, 2, 3, 4
	c.db.SetInterrupt(ctx)
	var columns []Column
	err := c.ask(query, table, func(row *sqlite3.Stmt) {
		column := sqliteColumn(row.ColumnText(name), row.ColumnText(declared))
		column.Automatic = row.ColumnBool(automatic)
		column.strict = row.ColumnBool(strict)
		column.Computed = row.ColumnBool(computed)
		if strings.EqualFold(row.ColumnText(declared), "ANY") { // which only a STRICT table knows
			column.affinity = !column.strict
		}
		columns = append(columns, column)
	})
	return columns, err
}
