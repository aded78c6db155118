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

// sqliteLoader runs one statement for each row, with its cells for parameters.
type sqliteLoader struct {
	db      *sqlite3.Conn
	stmt    *sqlite3.Stmt
	isView  bool
	columns []*Column
	arena   value.Arena
	data    []byte // of the last binary cell
}

func (c *sqliteConn) load(ctx context.Context, table string, columns []*Column) (loader, error) {
	c.db.SetInterrupt(ctx)
	target, err := c.target(table)
	if err != nil {
		return nil, err
	}
	if target.isVirtual && !target.isFullText {
		return nil, errors.New("a virtual table may alter values, as an R-tree does; let a trigger fill it")
	}
	l, err := c.newLoader(target, target.verb("INSERT")+intoValues(sql.SQLite, table, columns, 1), columns)
	if err != nil {
		return nil, err
	}
	return l, nil
}

func (c *sqliteConn) newLoader(target sqliteTarget, statement string, columns []*Column) (*sqliteLoader, error) {
	stmt, _, err := c.prepare(statement)
	if err != nil {
		return nil, err
	}
	return &sqliteLoader{db: c.db, stmt: stmt, isView: target.isView, columns: columns}, nil
}

// sqliteTarget is what decides how a table is loaded.
type sqliteTarget struct {
	isView, isVirtual, isFullText bool
	dropsConflicts                bool // by an ON CONFLICT clause
}

// verb returns how an INSERT or an UPDATE begins. OR ABORT overrides the table's
// clause, but also the OR IGNORE of a trigger, so other tables go without.
func (t sqliteTarget) verb(word string) string {
	if t.dropsConflicts {
		return word + " OR ABORT "
	}
	return word + " "
}

func (c *sqliteConn) target(table string) (sqliteTarget, error) {
	const query = `SELECT type = 'view', sql LIKE 'create virtual %', sql LIKE '%using%fts5%',
			sql LIKE '%on%conflict%ignore%' OR sql LIKE '%on%conflict%replace%'
		FROM sqlite_schema WHERE type IN ('table', 'view') AND name = ? COLLATE NOCASE`
	var target sqliteTarget
	err := c.ask(query, table, func(row *sqlite3.Stmt) {
		target = sqliteTarget{row.ColumnBool(0), row.ColumnBool(1), row.ColumnBool(2), row.ColumnBool(3)}
	})
	return target, err
}

func (l *sqliteLoader) add(cells []value.Value) error {
	stored, err := l.run(cells)
	if err == nil && !stored {
		return errSkipped("the row with " + l.describe(cells))
	}
	return err
}

// run reports whether the statement has changed a row.
func (l *sqliteLoader) run(cells []value.Value) (bool, error) {
	if err := l.bindAll(cells); err != nil {
		return false, err
	}
	changed, err := l.exec()
	if err != nil && errors.Is(err, sqlite3.CONSTRAINT) { // SQLite names only the column
		return false, fmt.Errorf("%w, in the row with %s", sqliteError(err), l.describe(cells))
	}
	return changed, sqliteError(err)
}

// finds reports whether the statement, which is a query, has a row.
func (l *sqliteLoader) finds(cells []value.Value) (bool, error) {
	if err := l.bindAll(cells); err != nil {
		return false, err
	}
	found := l.stmt.Step()
	return found, sqliteError(l.stmt.Reset())
}

func (l *sqliteLoader) bindAll(cells []value.Value) error {
	for i, cell := range cells {
		if err := l.bind(i+1, l.columns[i], cell); err != nil {
			return sqliteError(err)
		}
	}
	return nil
}

// exec reports whether the row was stored: in the table, or for a view anywhere.
func (l *sqliteLoader) exec() (bool, error) {
	if !l.isView {
		err := l.stmt.Exec()
		return l.db.Changes() > 0, err
	}
	before := l.db.TotalChanges()
	err := l.stmt.Exec()
	return l.db.TotalChanges() > before, err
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
		if n, err := strconv.ParseInt(text, 10, 64); err == nil {
			return l.stmt.BindInt64(parameter, n)
		}
	}
	f, err := strconv.ParseFloat(text, 64)
	return cmp.Or(err, l.stmt.BindFloat(parameter, f))
}

func (l *sqliteLoader) end() error { return sqliteError(l.stmt.Close()) }
