package database

import (
	"cmp"
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
)

// mysqlRows is the driver's result.
type mysqlRows interface {
	driver.RowsColumnTypeDatabaseTypeName
	driver.RowsColumnTypePrecisionScale
}

// mysqlCursor is only closed at its end, since closing it would first read the rows that are left.
type mysqlCursor struct {
	ctx     context.Context //nolint:containedctx // a cursor lasts for part of one run
	conn    *mysqlConn
	rows    mysqlRows
	columns []Column
	cells   []driver.Value
}

// isQuery reports whether a statement begins as one that reads. A read-only
// transaction does not stop them all: SET can change the server, and CALL can end the transaction.
func isQuery(statement string) bool {
	const (
		comment = `/\*(?:[^!M*][^*]*)?\*+(?:[^*/][^*]*\*+)*/|(?:#|--\s)[^\n]*\n` // but not /*! … */, which is run
		verb    = `select|with|values|table|show|describe`
	)
	return regexp.MustCompile(`^(?is)(?:[\s(]|` + comment + `)*(?:` + verb + `)\b`).MatchString(statement)
}

// checkReadsOnly refuses a statement that could write, to a table or to a file on the server.
func (c *mysqlConn) checkReadsOnly(ctx context.Context, statement string) error {
	if !isQuery(statement) {
		return fmt.Errorf("%w, such as SELECT; not even CALL, as a procedure can write", errNoRows)
	}
	if !regexp.MustCompile(`(?is)into.*(outfile|dumpfile)`).MatchString(statement) {
		return nil
	}
	// The words may be in a string. The server can tell, since it takes no INTO in a subquery.
	nested := "SELECT 1 FROM (" + strings.TrimRight(statement, "; \t\r\n") + "\n) AS q"
	stmt, err := c.session.PrepareContext(ctx, nested)
	if err != nil {
		return fmt.Errorf("%w, without INTO: %w", errNoRows, mysqlError(err))
	}
	return mysqlError(stmt.Close())
}

// query prepares the statement, because only then does a FLOAT come with all its digits.
func (c *mysqlConn) query(ctx context.Context, statement string) (cursor, []Column, error) {
	if err := c.checkReadsOnly(ctx, statement); err != nil {
		return nil, nil, err
	}
	stmt, err := c.session.PrepareContext(ctx, statement)
	if err != nil {
		return nil, nil, mysqlError(err)
	}
	result, err := stmt.(driver.StmtQueryContext).QueryContext(ctx, nil)
	if err != nil {
		return nil, nil, mysqlError(err)
	}
	if len(result.Columns()) == 0 {
		return nil, nil, errNoRows
	}
	rows := result.(mysqlRows)
	columns := resultColumns(rows)
	return &mysqlCursor{ctx, c, rows, columns, make([]driver.Value, len(columns))}, columns, nil
}

func resultColumns(rows mysqlRows) []Column {
	var columns []Column
	for i, name := range rows.Columns() {
		s := mysqlStorage(rows.ColumnTypeDatabaseTypeName(i), "")
		if s.class == decimal {
			precision, places, _ := rows.ColumnTypePrecisionScale(i)
			s.precision = int(precision)
			s.places = int(places)
		}
		columns = append(columns, newColumn(name, s))
	}
	return columns
}

func (c *mysqlCursor) next(b *batch) error {
	err := c.rows.Next(c.cells)
	if errors.Is(err, io.EOF) {
		return cmp.Or(mysqlError(c.rows.Close()), c.conn.checkWarnings(c.ctx, cutsResult), io.EOF)
	}
	if err != nil {
		return mysqlError(err)
	}
	for i, cell := range c.cells {
		switch cell := cell.(type) {
		case nil:
			b.addNull()
		case int64:
			b.addInt(cell)
		case float32:
			b.addFloat(float32Form, float64(cell))
		case float64:
			b.addFloat(float64Form, cell)
		case []byte:
			addMySQLBytes(b, &c.columns[i], cell)
		default:
			b.addText(printedForm, fmt.Append(nil, cell))
		}
	}
	return nil
}

// cutsResult reports whether a warning says that the server has left rows or text out of a result.
func cutsResult(code, text string) bool {
	const cutByGroupConcat, largerThanPacket = "1260", "1301"
	return code == cutByGroupConcat || code == largerThanPacket || strings.Contains(text, "may be incomplete")
}

func addMySQLBytes(b *batch, column *Column, data []byte) {
	switch {
	case column.class == binary:
		b.addBlob(bytesForm, data)
	case column.packed:
		var n uint64
		for _, part := range data {
			n = n<<8 | uint64(part)
		}
		b.addText(digitsForm, strconv.AppendUint(nil, n, 10))
	case column.class == decimal:
		for len(data) > 1 && data[0] == '0' && data[1] != '.' { // of ZEROFILL
			data = data[1:]
		}
		b.addText(printedForm, data)
	default:
		b.addText(column.formOfText(), data)
	}
}
