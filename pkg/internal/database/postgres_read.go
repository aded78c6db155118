package database

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
)

type postgresCursor struct {
	result *pgconn.ResultReader
	forms  []form // of each column
}

func (c *postgresConn) query(ctx context.Context, statement string) (cursor, []Column, error) {
	columns, err := c.describe(ctx, statement)
	if err != nil {
		return nil, nil, err
	}
	if len(columns) == 0 {
		return nil, nil, errNoRows
	}
	result := c.pg.ExecParams(ctx, withLists(statement, columns), nil, nil, nil, nil)
	forms := make([]form, len(columns))
	for i := range columns {
		forms[i] = postgresForm(&columns[i])
	}
	return &postgresCursor{result, forms}, columns, nil
}

func postgresForm(column *Column) form {
	switch column.class {
	case integer:
		return digitsForm
	case boolean:
		return boolForm
	case binary:
		return hexForm
	}
	return column.formOfText()
}

// withLists returns a statement that has the server turn arrays into JSON.
func withLists(statement string, columns []Column) string {
	if !slices.ContainsFunc(columns, func(c Column) bool { return c.class == array }) {
		return statement
	}
	names := make([]string, len(columns))
	selected := make([]string, len(columns))
	for i, column := range columns {
		names[i] = "c" + strconv.Itoa(i)
		selected[i] = names[i]
		if column.class == array {
			selected[i] = "to_json(" + names[i] + ")"
		}
	}
	inner := strings.TrimRight(statement, "; \t\r\n")
	const wrapped = "SELECT %s FROM (%s\n) AS q (%s)" // the statement may end in a comment
	return fmt.Sprintf(wrapped, strings.Join(selected, ", "), inner, strings.Join(names, ", "))
}

func (c *postgresCursor) next(b *batch) error {
	if !c.result.NextRow() {
		_, err := c.result.Close()
		return cmp.Or(postgresError(err), io.EOF)
	}
	for i, text := range c.result.Values() {
		switch how := c.forms[i]; {
		case text == nil:
			b.addNull()
		case how == boolForm:
			b.addBool(text[0] == 't')
		case how == hexForm:
			b.addBlob(how, text[len(`\x`):])
		default:
			b.addText(how, text)
		}
	}
	return nil
}
