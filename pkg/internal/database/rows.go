package database

import (
	"context"
	"sync"

	"github.com/evmap/evmap/pkg/internal/format"
)

// rows is a source that is being read. It implements [format.Batches].
type rows struct {
	conn      connection // nil once closed
	interrupt context.CancelFunc
	cursor    cursor
	columns   []Column

	count    int64 // of the rows so far
	end      error // io.EOF or a failure, which is told after the rows before it
	released sync.Pool
}

func (r *rows) Columns() []format.Column {
	columns := make([]format.Column, len(r.columns))
	for i, column := range r.columns {
		columns[i] = column.Column
	}
	return columns
}

// Next takes the columns that are not wanted too. The database sends them
// anyway, and a row that is rejected has to be kept whole.
func (r *rows) Next(ctx context.Context, _ []int) (format.Batch, error) {
	if r.end != nil {
		return nil, r.end
	}
	defer context.AfterFunc(ctx, r.interrupt)()
	b := r.emptyBatch()
	for r.end == nil && !b.isFull() {
		r.end = r.cursor.next(b)
	}
	if b.Len() == 0 {
		return nil, r.end
	}
	r.count += int64(b.Len())
	return b, nil
}

func (r *rows) emptyBatch() *batch {
	b, ok := r.released.Get().(*batch)
	if !ok {
		b = &batch{columns: r.columns, pool: &r.released}
	}
	b.reset(r.count + 1)
	return b
}

func (r *rows) Close() error {
	conn := r.conn
	if conn == nil {
		return nil
	}
	r.conn = nil
	defer r.interrupt()
	return conn.close()
}
