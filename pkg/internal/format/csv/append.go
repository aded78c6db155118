package csv

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/path"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/text/message"
	"github.com/evmap/evmap/pkg/mapping"
)

func appending(format.Layout, format.Options) format.Appending {
	return format.Appending{ReadsHead: true}
}

// existingHeader returns the header in the head of a file that is added to, or nil if there is none.
func existingHeader(head string, options format.Options, delimiter string) (*header, error) {
	if head == "" || !options.Switch("header") {
		return nil, nil
	}
	settings := append(slices.Clip(options.Settings), mapping.Setting{Key: "header", Value: "true"})
	demand := format.Demand{Fields: path.NewSet(), MaxEventSize: format.LongestHead}
	r, err := newReader(demand, format.Options{Settings: settings}, delimiter)
	if err != nil {
		return nil, err
	}
	s := r.newScanner(new(value.Arena))
	s.Reset(head, nil, len(head) < format.LongestHead)
	h, err := s.findHeader()
	if problem, ok := errors.AsType[*format.Problem](err); ok {
		reason, _, _ := strings.Cut(problem.Message, ";") // the advice after it is for inputs
		return nil, fmt.Errorf("the header of the file cannot be read: %s", reason)
	}
	if err != nil {
		return nil, fmt.Errorf("the file has no header within %s", message.Size(format.LongestHead))
	}
	return h, nil
}

// appender writes rows under the header that a file has.
type appender struct {
	*table
	index  map[string]int // of the file's columns
	mapped []string       // the names of the holes; nil if the events give their own
}

func newAppender(w *writer, columns []string) (format.Writer, error) {
	t, err := w.newTable(columns)
	if err != nil {
		return nil, err
	}
	a := &appender{table: t, index: make(map[string]int, len(columns))}
	for i, name := range columns {
		a.index[name] = i
	}
	if w.shape.Object {
		a.mapped, err = w.shape.Columns()
	}
	return a, err
}

func (a *appender) Open(out format.Target) format.Sink { return format.Envelope{}.Open(out) }

func (a *appender) NewEncoder(arena *value.Arena) format.Encoder {
	row := format.Record{Holes: make([]value.Value, len(a.index))}
	return &appendEncoder{appender: a, rows: a.newRowEncoder(arena), row: row}
}

type appendEncoder struct {
	*appender
	rows   *rowEncoder
	fields []value.Member
	row    format.Record
}

func (e *appendEncoder) Append(dst []byte, record *format.Record) ([]byte, error) {
	if err := e.takeFields(record); err != nil {
		return dst, err
	}
	clear(e.row.Holes)
	for _, field := range e.fields {
		column, ok := e.index[field.Key]
		switch {
		case ok:
			e.row.Holes[column] = field.Value
		case field.Value.Kind() != value.Missing:
			return dst, fmt.Errorf("the file that is added to has no column %s", message.Quote(field.Key))
		}
	}
	return e.rows.Append(dst, &e.row)
}

func (e *appendEncoder) takeFields(record *format.Record) (err error) {
	e.fields = e.fields[:0]
	if e.mapped == nil {
		event, _ := e.shape.Assemble(e.rows.arena, record.Holes)
		e.fields, err = format.Flatten(e.rows.arena, e.fields, event)
		return err
	}
	for i, name := range e.mapped {
		e.fields = append(e.fields, value.Member{Key: name, Value: record.Holes[i]})
	}
	return nil
}
