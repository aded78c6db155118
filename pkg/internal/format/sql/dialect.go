package sql

import (
	"errors"
	"fmt"
	"strings"

	"github.com/evmap/evmap/pkg/internal/text/message"
)

// Dialect is the SQL of one database.
type Dialect string

// The dialects. MySQL stands for MariaDB too.
const (
	SQLite   Dialect = "sqlite"
	MySQL    Dialect = "mysql"
	Postgres Dialect = "postgres"
)

// StrictMySQL makes a MySQL session store what it is given or fail, whatever the server's own mode.
const StrictMySQL = "SET SESSION sql_mode = 'STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO,NO_ENGINE_SUBSTITUTION'"

// WideMySQL lets InnoDB make a table whose rows would be too large if every text in them were of the worst length.
// A row that really is too large is still refused.
const WideMySQL = "SET SESSION innodb_strict_mode = OFF"

// Quote returns a name as an identifier.
func (d Dialect) Quote(name string) string {
	quote := `"`
	if d == MySQL {
		quote = "`" // the one that no SQL mode changes
	}
	return quote + strings.ReplaceAll(name, quote, quote+quote) + quote
}

// SplitTable returns the schema that a table's name begins with, if any, and the rest.
// An SQLite file has only one schema, so there a dot is part of the name.
func (d Dialect) SplitTable(table string) (schema, name string) {
	if schema, name, ok := strings.Cut(table, "."); ok && d != SQLite {
		return schema, name
	}
	return "", table
}

// QuoteTable is Quote for the name of a table.
func (d Dialect) QuoteTable(table string) string {
	schema, name := d.SplitTable(table)
	if schema == "" {
		return d.Quote(name)
	}
	return d.Quote(schema) + "." + d.Quote(name)
}

// Into returns a table with a list of its columns, as INSERT and COPY take it.
func (d Dialect) Into(table string, columns []string) string {
	return d.QuoteTable(table) + " (" + d.quoteAll(columns) + ")"
}

func (d Dialect) quoteAll(names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = d.Quote(name)
	}
	return strings.Join(quoted, ", ")
}

// Insert returns a statement up to its VALUES or SELECT. As with COPY, those can give values to an identity column.
func (d Dialect) Insert(table string, columns []string) string {
	return "INSERT INTO " + d.Into(table, columns) + d.pick("", "", " OVERRIDING SYSTEM VALUE")
}

// checkName refuses a name that the database or its client would alter.
func (d Dialect) checkName(name string) error {
	const longestInPostgres = 63
	switch {
	case name == "":
		return errors.New("a name in SQL cannot be empty")
	case strings.ContainsAny(name, "\x00\r\n"):
		return fmt.Errorf("the name %s has a line break or a NUL in it", message.Quote(name))
	case d == Postgres && len(name) > longestInPostgres:
		return fmt.Errorf("PostgreSQL would cut the name %s to %d bytes", message.Quote(name), longestInPostgres)
	}
	return nil
}

// fold returns what two names have in common if they are the same column.
func (d Dialect) fold(name string) string {
	switch d {
	case MySQL:
		return strings.ToLower(name)
	case SQLite: // knows only the case of ASCII
		return strings.Map(func(r rune) rune {
			if 'A' <= r && r <= 'Z' {
				r += 'a' - 'A'
			}
			return r
		}, name)
	}
	return name
}

// checkColumns refuses names that cannot be the columns of one row.
func (d Dialect) checkColumns(names []string) error {
	if len(names) == 0 {
		return errors.New("an event without fields cannot be a row")
	}
	seen := make(map[string]string, len(names))
	for _, name := range names {
		if err := d.checkName(name); err != nil {
			return err
		}
		if other, taken := seen[d.fold(name)]; taken {
			first, second := message.Quote(other), message.Quote(name)
			return fmt.Errorf("the fields %s and %s would be the same column", first, second)
		}
		seen[d.fold(name)] = name
	}
	return nil
}

// pick returns the one of three spellings that is the dialect's.
func (d Dialect) pick(sqlite, mysql, postgres string) string {
	switch d {
	case SQLite:
		return sqlite
	case MySQL:
		return mysql
	}
	return postgres
}
