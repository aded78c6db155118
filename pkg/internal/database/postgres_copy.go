package database

import (
	"cmp"
	"context"
	"encoding/hex"
	"io"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format/sql"
)

// copyWriter feeds one COPY in its text format, so that the server works while more rows are made.
type copyWriter struct {
	w      *io.PipeWriter
	done   chan error // has the outcome of the COPY
	stored int64      // once it is done
	buf    []byte
	arena  value.Arena
	data   []byte // of the last binary cell
}

func (c *postgresConn) copy(ctx context.Context, table string, columns []*Column) *copyWriter {
	r, w := io.Pipe()
	l := &copyWriter{w: w, done: make(chan error, 1)}
	statement := "COPY " + sql.Postgres.Into(table, namesOf(columns)) + " FROM STDIN"
	go func() {
		tag, err := c.pg.CopyFrom(ctx, r, statement)
		l.stored = tag.RowsAffected()
		err = postgresError(err)
		r.CloseWithError(err)
		l.done <- err
	}()
	return l
}

func (l *copyWriter) add(cells []value.Value) error {
	const flushAt = 60 << 10 // the driver sends up to 64 KiB at a time
	buf := l.buf
	for _, cell := range cells {
		switch {
		case cell.IsNull():
			buf = append(buf, `\N`...)
		case cell.Kind() == value.Number:
			buf = append(buf, cell.Raw()...)
		case cell.Has(value.Binary):
			l.data = l.arena.AppendBytes(l.data[:0], cell)
			buf = appendEscapedBytea(buf, l.data)
		default:
			buf = appendCopyText(buf, cell.Raw())
		}
		buf = append(buf, '\t')
	}
	buf[len(buf)-1] = '\n'
	l.buf = buf
	if len(buf) < flushAt {
		return nil
	}
	return l.flush()
}

// appendEscapedBytea appends bytes for COPY or an array, both of which take a backslash doubled.
func appendEscapedBytea(dst, data []byte) []byte {
	dst = append(dst, `\\x`...)
	return hex.AppendEncode(dst, data)
}

func appendCopyText(dst []byte, text string) []byte {
	const special, letters = "\\\t\n\r", `\tnr`
	start := 0
	for i := range len(text) {
		c := text[i]
		if c != '\\' && c > '\r' {
			continue
		}
		if which := strings.IndexByte(special, c); which >= 0 {
			dst = append(dst, text[start:i]...)
			dst = append(dst, '\\', letters[which])
			start = i + 1
		}
	}
	return append(dst, text[start:]...)
}

func (l *copyWriter) flush() error {
	_, err := l.w.Write(l.buf)
	l.buf = l.buf[:0]
	return err
}

func (l *copyWriter) finish() (int64, error) {
	sending := cmp.Or(l.flush(), l.w.Close())
	err := cmp.Or(<-l.done, sending)
	return l.stored, err
}
