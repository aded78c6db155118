package database

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/ncruces/go-sqlite3"

	"github.com/evmap/evmap/pkg/fileio"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format/sql"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// lockTimeout is how long to wait for another program that has an SQLite file locked.
const lockTimeout = 30 * time.Second

type sqliteConn struct {
	db   *sqlite3.Conn
	made string // the file, if it was not there before
}

func openSQLite(ctx context.Context, file string, a access) (connection, error) {
	file, err := filepath.Abs(file) // so that no name is special, as :memory: is
	if err != nil {
		return nil, err
	}
	c, flags := new(sqliteConn), sqlite3.OPEN_READWRITE
	if a == reading {
		flags = sqlite3.OPEN_READONLY
	}
	if _, err := os.Stat(file); errors.Is(err, fs.ErrNotExist) && a == creating {
		c.made, flags = file, flags|sqlite3.OPEN_CREATE
	} else if errors.Is(err, fs.ErrNotExist) && a == writing {
		return nil, errors.New("there is no such file; -O create=true makes it")
	} else if err != nil {
		return nil, fileio.Cause(err)
	}
	if c.db, err = sqlite3.OpenFlags(file, flags); err != nil {
		return nil, sqliteError(err)
	}
	c.db.SetInterrupt(ctx)
	if err := cmp.Or(c.db.BusyTimeout(lockTimeout), c.db.Exec("PRAGMA foreign_keys = ON")); err != nil {
		return nil, errors.Join(sqliteError(err), c.close())
	}
	return c, nil
}

// sqliteError drops what the driver puts before SQLite's own message.
func sqliteError(err error) error {
	if err == nil {
		return nil
	}
	message := strings.TrimPrefix(err.Error(), "sqlite3: ")
	for _, code := range [...]string{"SQL logic error: ", "constraint failed: "} {
		message = strings.TrimPrefix(message, code)
	}
	return errors.New(message)
}

// sqliteStorage follows the rules by which SQLite gives a declared type its affinity.
func sqliteStorage(declared string) storage {
	declared = strings.ToUpper(declared)
	has := func(part string) bool { return strings.Contains(declared, part) }
	s := storage{affinity: true}
	switch {
	case has("INT"):
		s.class = integer
	case has("CHAR") || has("CLOB") || has("TEXT"):
		return storage{class: textual}
	case has("BLOB"):
		return storage{class: binary}
	case declared == "" || declared == "ANY":
		return storage{class: untyped}
	case has("REAL") || has("FLOA") || has("DOUB"): //nolint:misspell // as SQLite has it
		s.class = floating
	case has("BOOL"):
		s.class = boolean
	case has("JSON"):
		s.class = document
	case has("DATETIME") || has("TIMESTAMP"):
		s.class = instant
	case has("NUM") || has("DEC"):
		s.class = decimal
	}
	return s
}

func (c *sqliteConn) columns(ctx context.Context, table string) ([]Column, error) {
	c.db.SetInterrupt(ctx)
	// A key that has no index of its own is the row's number.
	stmt, _, err := c.db.Prepare(`SELECT name, type, dflt_value IS NOT NULL OR hidden OR counts, counts OR (SELECT strict FROM pragma_table_list(?1))
		FROM (SELECT *, pk AND NOT EXISTS (SELECT 1 FROM pragma_index_list(?1) WHERE origin = 'pk') AS counts
			FROM pragma_table_xinfo(?1) WHERE hidden != 1)`)
	if err != nil {
		return nil, sqliteError(err)
	}
	err = stmt.BindText(1, table)
	var columns []Column
	for err == nil && stmt.Step() {
		column := newColumn(stmt.ColumnText(0), sqliteStorage(stmt.ColumnText(1)))
		column.Automatic, column.strict = stmt.ColumnBool(2), stmt.ColumnBool(3)
		columns = append(columns, column)
	}
	return columns, sqliteError(cmp.Or(err, stmt.Err(), stmt.Close()))
}

func (c *sqliteConn) query(ctx context.Context, statement string, out *renderer) error {
	c.db.SetInterrupt(ctx)
	stmt, rest, err := c.db.Prepare(statement)
	if err != nil {
		return sqliteError(err)
	}
	defer stmt.Close() //nolint:errcheck // it repeats the error of the last step
	second, _, err := c.db.Prepare(rest)
	if cmp.Or(err, second.Close()) != nil || second != nil || stmt == nil || !stmt.ReadOnly() || stmt.ColumnCount() == 0 {
		return errNoRows
	}
	more := stmt.Step()
	if stmt.Err() != nil {
		return sqliteError(stmt.Err())
	}
	columns := make([]Column, stmt.ColumnCount())
	for i := range columns {
		declared := stmt.ColumnDeclType(i)
		if declared == "" && more { // an expression
			declared = stmt.ColumnType(i).String()
		}
		columns[i] = newColumn(stmt.ColumnName(i), sqliteStorage(declared))
	}
	for err = out.begin(columns); err == nil && more; more = stmt.Step() {
		for i := range columns {
			renderSQLite(stmt, i, out)
		}
		err = out.endRow()
	}
	return cmp.Or(err, sqliteError(stmt.Err()))
}

func renderSQLite(stmt *sqlite3.Stmt, i int, out *renderer) {
	switch stmt.ColumnType(i) {
	case sqlite3.INTEGER:
		out.integer(i, stmt.ColumnInt64(i))
	case sqlite3.FLOAT:
		start := len(out.buf) + len(out.keys[i])
		if out.float(i, stmt.ColumnFloat(i), 64); isInteger(value.View(out.buf[start:])) {
			out.buf = append(out.buf, ".0"...) // one column can hold both 4 and 4.0
		}
	case sqlite3.TEXT:
		out.text(i, stmt.ColumnRawText(i))
	case sqlite3.BLOB:
		out.bytes(i, stmt.ColumnRawBlob(i))
	default:
		out.null(i)
	}
}

func (c *sqliteConn) begin(ctx context.Context) error {
	c.db.SetInterrupt(ctx)
	// When its cache is full, SQLite would wait for readers at every row. This way the cache grows until they leave.
	return sqliteError(cmp.Or(c.db.Exec("BEGIN IMMEDIATE"), c.db.BusyTimeout(0)))
}

func (c *sqliteConn) create(ctx context.Context, _, definition string) error {
	if err := c.begin(ctx); err != nil {
		return err
	}
	return sqliteError(c.db.Exec("CREATE TABLE IF NOT EXISTS " + definition))
}

func (c *sqliteConn) checkUndoable(context.Context, string) error { return nil }

func (c *sqliteConn) commit(ctx context.Context) error {
	c.db.SetInterrupt(ctx)
	return sqliteError(cmp.Or(c.db.BusyTimeout(lockTimeout), c.db.Exec("COMMIT")))
}

func (c *sqliteConn) close() error {
	c.db.SetInterrupt(context.Background())
	err := sqliteError(c.db.Close())
	if info, missing := os.Stat(c.made); err == nil && missing == nil && info.Size() == 0 {
		err = os.Remove(c.made)
	}
	return err
}

func (c *sqliteConn) load(ctx context.Context, table string, columns []*Column) (loader, error) {
	c.db.SetInterrupt(ctx)
	verb, err := c.insertVerb(table)
	if err != nil {
		return nil, sqliteError(err)
	}
	stmt, _, err := c.db.Prepare(verb + strings.TrimPrefix(insertStatement(sql.SQLite, table, columns, 1), "INSERT"))
	return &sqliteLoader{stmt, columns}, sqliteError(err)
}

// insertVerb overrides a table's ON CONFLICT clause, which could drop or replace rows in silence.
// Other tables get a plain INSERT, since OR ABORT also overrides the OR IGNORE of a trigger.
func (c *sqliteConn) insertVerb(table string) (string, error) {
	stmt, _, err := c.db.Prepare(`SELECT 1 FROM sqlite_schema WHERE type = 'table' AND name = ? COLLATE NOCASE
		AND (sql LIKE '%on%conflict%ignore%' OR sql LIKE '%on%conflict%replace%')`)
	if err != nil {
		return "", err
	}
	verb := "INSERT"
	if err = stmt.BindText(1, table); err == nil && stmt.Step() {
		verb = "INSERT OR ABORT"
	}
	return verb, cmp.Or(err, stmt.Err(), stmt.Close())
}

type sqliteLoader struct {
	stmt    *sqlite3.Stmt
	columns []*Column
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
		pairs = append(pairs, message.Printable(l.columns[i].Name)+"="+new(value.Arena).Describe(cell.Present()))
	}
	return strings.Join(pairs, " ")
}

func (l *sqliteLoader) bind(parameter int, column *Column, cell value.Value) error {
	switch text := cell.Raw(); {
	case cell.IsNull():
		return l.stmt.BindNull(parameter)
	case column.class == binary:
		return l.stmt.BindBlob(parameter, decodeBinary(cell))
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

// insertStatement returns an INSERT with parameters for some rows.
func insertStatement(dialect sql.Dialect, table string, columns []*Column, rows int) string {
	row := ",(?" + strings.Repeat(",?", len(columns)-1) + ")"
	return "INSERT INTO " + dialect.Into(table, namesOf(columns)) + " VALUES " + strings.Repeat(row, rows)[1:]
}
