// Package sql writes events as INSERT statements. It also holds what that has in
// common with loading a database directly: names, rows and the types of a new table.
package sql

import (
	"errors"
	"fmt"
	"strings"

	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/text/message"
	"github.com/evmap/evmap/pkg/mapping"
)

// Format declares SQL text. A database destination takes its options too.
func Format() format.Format {
	return format.Format{
		Name:       "sql",
		Extensions: []string{".sql"},
		Extension:  ".sql",
		WriteOptions: []format.Option{
			{Name: "table", Help: "The table to insert into, in SQL text or in a database."},
			{Name: "dialect", Type: format.Choice, Values: []string{string(SQLite), string(MySQL), string(Postgres)}, Help: "The database that SQL text is for."},
			{Name: "create", Type: format.Switch, Default: "false", Help: "Make the table if there is none."},
		},
		NewWriter: newWriter,
		Appending: format.AppendsAsItIs,
	}
}

// SourceOptions returns the keys of the input section that are for a database.
func SourceOptions() []format.Option {
	return []format.Option{
		{Name: "table", Help: "The table or view to read from a database."},
		{Name: "query", Help: "A statement whose rows are read from a database, in place of a table."},
	}
}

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
	quoted := make([]string, len(columns))
	for i, name := range columns {
		quoted[i] = d.Quote(name)
	}
	return d.QuoteTable(table) + " (" + strings.Join(quoted, ", ") + ")"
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
			return fmt.Errorf("the fields %s and %s would be the same column", message.Quote(other), message.Quote(name))
		}
		seen[d.fold(name)] = name
	}
	return nil
}

// Target is a table that events go to, with what the mapping says of them.
type Target struct {
	Dialect Dialect
	Table   string
	Create  bool
	Shape   *format.Shape
	// Names has the column of each hole. It is nil if the events give the columns.
	Names []string
}

// NewTarget reads the options table and create.
func NewTarget(dialect Dialect, layout format.Layout, options format.Options) (*Target, error) {
	t := &Target{Dialect: dialect, Table: options.Text("table", ""), Create: options.Switch("create", false), Shape: layout.Shape}
	switch {
	case t.Shape == nil:
		return nil, mapping.Errorf(layout.Templates[0].Pos, "a template writes text, and a table takes fields; use map")
	case t.Table == "":
		return nil, errors.New("name the table to write to, as in -O table=events")
	}
	_, name := dialect.SplitTable(t.Table)
	if err := dialect.checkName(name); err != nil {
		return nil, options.Errorf("table", "%v", err)
	}
	if !t.Shape.Object {
		return t, nil
	}
	var err error
	if t.Names, err = t.Shape.Columns(); err != nil {
		return nil, err
	}
	if err := dialect.checkColumns(t.Names); err != nil {
		return nil, mapping.Errorf(t.Shape.Pos, "%v", err)
	}
	return t, nil
}
