package database

import (
	"cmp"
	"context"
	"database/sql/driver"
	"strconv"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format/sql"
)

// A statement ends at whichever comes first.
const (
	statementRows       = 1000
	statementParameters = 65535   // the most that it can have
	statementBytes      = 1 << 20 // far below any server's max_allowed_packet
)

// mysqlLoader sends multi-row INSERTs with parameters. LOAD DATA LOCAL would be
// faster, but it turns errors into warnings, and servers often forbid it.
//
// One set of arguments is filled while the server works on the other. Whoever
// has taken the outcome from sent owns sending, stmt and the connection.
type mysqlLoader struct {
	ctx     context.Context //nolint:containedctx // a loader lasts for part of one run
	conn    *mysqlConn
	table   string
	columns []*Column
	clause  string // what follows the rows in a statement

	filling *arguments
	sending *arguments
	sent    chan error // has the outcome of sending
	stmt    driver.Stmt
	rows    int // that stmt takes
}

func (c *mysqlConn) load(ctx context.Context, table string, columns []*Column) (loader, error) {
	return c.newLoader(ctx, table, columns, ""), nil
}

func (c *mysqlConn) newLoader(ctx context.Context, table string, columns []*Column, clause string) *mysqlLoader {
	l := &mysqlLoader{
		ctx: ctx, conn: c, table: table, columns: columns, clause: clause,
		filling: new(arguments), sending: new(arguments), sent: make(chan error, 1),
	}
	l.sent <- nil
	return l
}

func (l *mysqlLoader) add(cells []value.Value) error {
	filled := l.filling
	for i, cell := range cells {
		filled.values = append(filled.values, driver.NamedValue{Value: filled.keep(l.columns[i], cell)})
	}
	if filled.haveRoom(len(cells)) {
		return nil
	}
	if err := <-l.sent; err != nil {
		l.sent <- err
		return err
	}
	l.filling, l.sending = l.sending, l.filling
	go func() { l.sent <- l.send(filled) }()
	return nil
}

// send inserts the rows of some arguments, and empties those.
func (l *mysqlLoader) send(args *arguments) error {
	if err := l.prepare(len(args.values) / len(l.columns)); err != nil {
		return err
	}
	if _, err := l.stmt.(driver.StmtExecContext).ExecContext(l.ctx, args.values); err != nil {
		return mysqlError(err)
	}
	args.values = args.values[:0]
	args.text = args.text[:0]
	return l.conn.checkWarnings(l.ctx, altersValue)
}

// prepare makes stmt the INSERT of so many rows.
func (l *mysqlLoader) prepare(rows int) error {
	if rows == l.rows {
		return nil
	}
	if err := l.closeStatement(); err != nil {
		return err
	}
	statement := "INSERT " + intoValues(sql.MySQL, l.table, l.columns, rows) + l.clause
	stmt, err := l.conn.session.PrepareContext(l.ctx, statement)
	if err != nil {
		return mysqlError(err)
	}
	l.stmt = stmt
	l.rows = rows
	return nil
}

// altersValue reports whether a warning is of a change that even strict mode only notes.
func altersValue(code, text string) bool {
	switch code {
	case "1264", "1265", "1292", "1366", "1406": // out of range, truncated, wrong time, wrong value, too long
		return true
	}
	return strings.Contains(text, " column ") || strings.Contains(text, " at row ")
}

func (l *mysqlLoader) closeStatement() error {
	if l.stmt == nil {
		return nil
	}
	err := l.stmt.Close()
	l.stmt = nil
	l.rows = 0
	return mysqlError(err)
}

func (l *mysqlLoader) end() error {
	err := <-l.sent
	if err == nil && len(l.filling.values) > 0 {
		err = l.send(l.filling)
	}
	return cmp.Or(err, l.closeStatement())
}

// arguments are the cells of one statement's rows.
type arguments struct {
	values []driver.NamedValue
	text   []byte // that the values point into
	arena  value.Arena
}

// haveRoom reports whether the statement can take another row of so many cells.
func (a *arguments) haveRoom(width int) bool {
	most := min(statementRows*width, statementParameters)
	return len(a.values)+width <= most && len(a.text) < statementBytes
}

// keep returns a cell as the driver takes it, which borrows nothing from the cell.
func (a *arguments) keep(column *Column, cell value.Value) driver.Value {
	if cell.IsNull() {
		return nil
	}
	if cell.Kind() == value.Number && column.class != decimal && column.class != floating {
		if n, err := strconv.ParseInt(cell.Raw(), 10, 64); err == nil {
			return n
		}
		if n, err := strconv.ParseUint(cell.Raw(), 10, 64); err == nil {
			return n
		}
	}
	start := len(a.text)
	a.text = a.arena.AppendBytes(a.text, cell)
	return value.View(a.text[start:])
}
