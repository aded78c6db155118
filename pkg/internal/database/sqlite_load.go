package database

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/ncruces/go-sqlite3"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format/sql"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// sqliteLoader runs one INSERT for each row.
type sqliteLoader struct {
	stmt    *sqlite3.Stmt
	columns []*Column
	arena   value.Arena
	data    []byte // of the last binary cell
}

func (c *sqliteConn) load(ctx context.Context, table string, columns []*Column) (loader, error) {
	c.db.SetInterrupt(ctx)
	verb, err := c.insertVerb(table)
	if err != nil {
		return nil, err
	}
	stmt, _, err := c.db.Prepare(verb + " " + intoValues(sql.SQLite, table, columns, 1))
	if err != nil {
		return nil, sqliteError(err)
	}
	return &sqliteLoader{stmt: stmt, columns: columns}, nil
}

// insertVerb overrides a table's ON CONFLICT clause, which could drop or replace rows in silence.
// Other tables get a plain INSERT, since OR ABORT also overrides the OR IGNORE of a trigger.
func (c *sqliteConn) insertVerb(table string) (string, error) {
	const hasClause = `SELECT 1 FROM sqlite_schema WHERE type = 'table' AND name = ? COLLATE NOCASE
		AND (sql LIKE '%on%conflict%ignore%' OR sql LIKE '%on%conflict%replace%')`
	verb := "INSERT"
	err := c.ask(hasClause, table, func(*sqlite3.Stmt) { verb = "INSERT OR ABORT" })
	return verb, err
}

func (l *sqliteLoader) add(cells []value.Value) error {
	for i, cell := range cells {
		if err := l.bind(i+1, l.columns[i], cell); err != nil {
			return sqliteError(err)
		}
	}
	err := l.stmt.Exec()
	if err != nil && errors.Is(err, sqlite3.CONSTRAINT) { // SQLite names only the column
		return fmt.Errorf("%w, in the row with %s", sqliteError(err), l.describe(cells))
	}
	return sqliteError(err)
}

// describe returns the first cells of a row, for a message.
func (l *sqliteLoader) describe(cells []value.Value) string {
	const most = 8
	var pairs []string
	for i, cell := range cells[:min(len(cells), most)] {
		pairs = append(pairs, message.Printable(l.columns[i].Name)+"="+l.arena.Describe(cell))
	}
	return strings.Join(pairs, " ")
}

func (l *sqliteLoader) bind(parameter int, column *Column, cell value.Value) error {
	text := cell.Raw()
	switch {
	case cell.IsNull():
		return l.stmt.BindNull(parameter)
	case cell.Has(value.Binary):
		l.data = l.arena.AppendBytes(l.data[:0], cell)
		return l.stmt.BindBlob(parameter, l.data)
	case cell.Kind() != value.Number:
		return l.stmt.BindText(parameter, text)
	case column.class != floating && isInteger(text):
		n, err := strconv.ParseInt(text, 10, 64)
		return cmp.Or(err, l.stmt.BindInt64(parameter, n))
	default:
		f, err := strconv.ParseFloat(text, 64)
		return cmp.Or(err, l.stmt.BindFloat(parameter, f))
	}
}

func (l *sqliteLoader) end() error { return sqliteError(l.stmt.Close()) }
