package database

import (
	"cmp"
	"context"
	"io"

	"github.com/ncruces/go-sqlite3"
)

// sqliteCursor is a step ahead, because only the first row can tell the type of an expression.
type sqliteCursor struct {
	stmt    *sqlite3.Stmt
	columns []Column
	hasRow  bool
}

func (c *sqliteConn) query(ctx context.Context, statement string) (cursor, []Column, error) {
	c.db.SetInterrupt(ctx)
	stmt, rest, err := c.prepare(statement)
	if err != nil {
		return nil, nil, err
	}
	c.reading = stmt
	returnsRows := stmt != nil && stmt.ReadOnly() && stmt.ColumnCount() > 0
	if !returnsRows || !c.isBlank(rest) {
		return nil, nil, errNoRows
	}
	hasRow := stmt.Step()
	if err := stmt.Err(); err != nil {
		return nil, nil, sqliteError(err)
	}
	columns := make([]Column, stmt.ColumnCount())
	for i := range columns {
		declared := stmt.ColumnDeclType(i)
		if declared == "" && hasRow {
			declared = stmt.ColumnType(i).String()
		}
		columns[i] = sqliteColumn(stmt.ColumnName(i), declared)
	}
	return &sqliteCursor{stmt, columns, hasRow}, columns, nil
}

// isBlank reports whether text holds no statement.
func (c *sqliteConn) isBlank(text string) bool {
	stmt, _, err := c.db.Prepare(text)
	return cmp.Or(err, stmt.Close()) == nil && stmt == nil
}

func (c *sqliteCursor) next(b *batch) error {
	stmt := c.stmt
	if !c.hasRow {
		return cmp.Or(sqliteError(stmt.Err()), io.EOF)
	}
	for i := range c.columns {
		switch stmt.ColumnType(i) {
		case sqlite3.INTEGER:
			b.addInt(stmt.ColumnInt64(i))
		case sqlite3.FLOAT:
			b.addFloat(pointedForm, stmt.ColumnFloat(i))
		case sqlite3.TEXT:
			b.addText(c.columns[i].formOfText(), stmt.ColumnRawText(i))
		case sqlite3.BLOB:
			b.addBlob(bytesForm, stmt.ColumnRawBlob(i))
		default:
			b.addNull()
		}
	}
	c.hasRow = stmt.Step()
	return nil
}
