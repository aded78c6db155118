package database

import (
	"cmp"
	"context"
	"database/sql/driver"
	"errors"
	"strconv"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format/sql"
)

// A batch ends at whichever comes first.
const (
	batchRows       = 1000
	batchParameters = 65535   // the most that a statement can have
	batchBytes      = 1 << 20 // far below any server's max_allowed_packet
)

// mysqlLoader sends multi-row INSERTs with parameters. LOAD DATA LOCAL would be
// faster, but it turns errors into warnings, and servers often forbid it.
type mysqlLoader struct {
	ctx     context.Context //nolint:containedctx // a loader lasts for part of one run
	conn    *mysqlConn
	table   string
	columns []*Column

	filling *batch
	sending *batch
	sent    chan error // has the outcome of sending
	stmt    driver.Stmt
	rows    int // that stmt takes
}

type batch struct {
	arguments []driver.NamedValue
	text      []byte // that the arguments point into
}

func (c *mysqlConn) load(ctx context.Context, table string, columns []*Column) (loader, error) {
	l := &mysqlLoader{ctx: ctx, conn: c, table: table, columns: columns, filling: new(batch), sending: new(batch), sent: make(chan error, 1)}
	l.sent <- nil
	return l, nil
}

func (l *mysqlLoader) add(cells []value.Value) error {
	b := l.filling
	for i, cell := range cells {
		b.arguments = append(b.arguments, driver.NamedValue{Value: b.argument(l.columns[i], cell)})
	}
	if len(b.arguments) < batchRows*len(cells) && len(b.arguments)+len(cells) <= batchParameters && len(b.text) < batchBytes {
		return nil
	}
	// The next batch is filled while the server works on this one.
	if err := <-l.sent; err != nil {
		l.sent <- err
		return err
	}
	l.filling, l.sending = l.sending, b
	go func() { l.sent <- l.send(b) }()
	return nil
}

func (b *batch) argument(column *Column, cell value.Value) driver.Value {
	if cell.IsNull() {
		return nil
	}
	if cell.Kind() == value.Number && column.class != decimal && column.class != floating {
		if n, err := strconv.ParseInt(cell.Raw(), 10, 64); err == nil {
			return n
		} else if n, err := strconv.ParseUint(cell.Raw(), 10, 64); err == nil {
			return n
		}
	}
	start := len(b.text)
	if column.class == binary {
		b.text = append(b.text, decodeBinary(cell)...)
	} else {
		b.text = append(b.text, cell.Raw()...)
	}
	return value.View(b.text[start:])
}

// send inserts a batch and empties it.
func (l *mysqlLoader) send(b *batch) error {
	if rows := len(b.arguments) / len(l.columns); rows != l.rows {
		if err := l.closeStatement(); err != nil {
			return err
		}
		stmt, err := l.conn.session.PrepareContext(l.ctx, insertStatement(sql.MySQL, l.table, l.columns, rows))
		if err != nil {
			return mysqlError(err)
		}
		l.stmt, l.rows = stmt, rows
	}
	if _, err := l.stmt.(driver.StmtExecContext).ExecContext(l.ctx, b.arguments); err != nil {
		return mysqlError(err)
	}
	b.arguments, b.text = b.arguments[:0], b.text[:0]
	return l.checkWarnings()
}

// checkWarnings fails on the changes that even strict mode only notes.
func (l *mysqlLoader) checkWarnings() error {
	warnings, err := l.conn.ask(l.ctx, "SHOW WARNINGS")
	for _, warning := range warnings {
		switch code, message := warning[1], warning[2]; code {
		case "1264", "1265", "1292", "1366", "1406": // out of range, truncated, wrong time, wrong value, too long
			return errors.New(withoutRow(message))
		}
	}
	return mysqlError(err)
}

func (l *mysqlLoader) closeStatement() error {
	stmt := l.stmt
	if l.stmt, l.rows = nil, 0; stmt == nil {
		return nil
	}
	return mysqlError(stmt.Close())
}

func (l *mysqlLoader) end() error {
	err := <-l.sent
	if err == nil && len(l.filling.arguments) > 0 {
		err = l.send(l.filling)
	}
	return cmp.Or(err, l.closeStatement())
}
