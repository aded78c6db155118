package database

import (
	"context"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format/sql"
)

// insertWriter sends multi-row INSERTs, for the tables that COPY refuses. Every
// cell is a literal without a type, which its column reads as it would under COPY.
type insertWriter struct {
	ctx    context.Context //nolint:containedctx // it lasts for part of one run
	conn   *postgresConn
	prefix string

	statement []byte
	rows      int // in the statement
	stored    int64
	arena     value.Arena
}

func (c *postgresConn) insert(ctx context.Context, table string, columns []*Column) *insertWriter {
	return &insertWriter{ctx: ctx, conn: c, prefix: sql.Postgres.Insert(table, namesOf(columns)) + " VALUES"}
}

func (w *insertWriter) add(cells []value.Value) error {
	dst := w.statement
	if w.rows == 0 {
		dst = append(dst, w.prefix...)
	} else {
		dst = append(dst, ',')
	}
	dst = append(dst, '(')
	for _, cell := range cells {
		dst = w.appendCell(dst, cell)
		dst = append(dst, ',')
	}
	dst[len(dst)-1] = ')'
	w.statement = dst
	w.rows++
	if w.rows < statementRows && len(dst) < statementBytes {
		return nil
	}
	return w.send()
}

func (w *insertWriter) appendCell(dst []byte, cell value.Value) []byte {
	switch {
	case cell.IsNull():
		return append(dst, "NULL"...)
	case cell.Has(value.Binary):
		return sql.Postgres.AppendBytes(dst, w.arena.AppendBytes(nil, cell))
	}
	return sql.Postgres.AppendString(dst, cell.Raw())
}

func (w *insertWriter) send() error {
	if w.rows == 0 {
		return nil
	}
	tag, err := w.conn.pg.ExecParams(w.ctx, string(w.statement), nil, nil, nil, nil).Close()
	w.stored += tag.RowsAffected()
	w.statement = w.statement[:0]
	w.rows = 0
	return postgresError(err)
}

func (w *insertWriter) finish() (int64, error) {
	err := w.send()
	return w.stored, err
}
