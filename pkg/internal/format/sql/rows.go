package sql

import (
	"bytes"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
)

// Rows pass from the workers to a sink as packets. A block begins with the names
// of the columns, and has them again wherever they change.
const (
	namesFrame = 'N' // holds a packet for each name
	rowFrame   = 'R' // holds a packet for each cell, whose tag is the value's kind
)

// Encoder turns records into blocks for a [Decoder].
type Encoder struct {
	target *Target
	arena  *value.Arena
	fields []value.Member
	names  []string // of the last row
	end    int      // of that row in its block
}

// NewEncoder returns an encoder for one worker.
func (t *Target) NewEncoder(arena *value.Arena) *Encoder { return &Encoder{target: t, arena: arena} }

// Append implements [format.Encoder].
func (e *Encoder) Append(dst []byte, record *format.Record) ([]byte, error) {
	fields, err := e.Fields(record)
	if err != nil {
		return dst, err
	}
	return e.AppendRow(dst, fields)
}

// Fields returns a record's values with the names of their columns. They are good until the next call.
func (e *Encoder) Fields(record *format.Record) (_ []value.Member, err error) {
	e.fields = e.fields[:0]
	if e.target.Names == nil {
		event, _ := e.target.Shape.Assemble(e.arena, record.Holes)
		e.fields, err = format.Flatten(e.arena, e.fields, event)
		return e.fields, err
	}
	for i, name := range e.target.Names {
		e.fields = append(e.fields, value.Member{Key: name, Value: record.Holes[i]})
	}
	return e.fields, nil
}

// AppendRow adds a row to a block.
func (e *Encoder) AppendRow(dst []byte, fields []value.Member) ([]byte, error) {
	sameName := func(name string, field value.Member) bool { return name == field.Key }
	if len(fields) == 0 || !slices.EqualFunc(e.names, fields, sameName) {
		if err := e.rename(fields); err != nil {
			return dst, err
		}
	}
	if len(dst) == 0 || len(dst) != e.end {
		start := len(dst)
		dst = format.BeginPacket(dst, namesFrame)
		for _, name := range e.names {
			dst = format.EndPacket(append(format.BeginPacket(dst, 0), name...), len(dst))
		}
		dst = format.EndPacket(dst, start)
	}
	row := len(dst)
	dst = format.BeginPacket(dst, rowFrame)
	for _, field := range fields {
		start, v := len(dst), field.Value.Present()
		if dst = format.BeginPacket(dst, byte(v.Kind())); v.IsNull() {
			continue
		}
		text := len(dst)
		dst = format.EndPacket(e.arena.AppendText(dst, v), start)
		if e.target.Dialect == Postgres && v.Kind() == value.String && bytes.IndexByte(dst[text:], 0) >= 0 {
			return dst, fmt.Errorf("%s: %s has a NUL in it, which PostgreSQL cannot store", field.Key, e.arena.Describe(v))
		}
	}
	e.end = len(dst)
	return format.EndPacket(dst, row), nil
}

func (e *Encoder) rename(fields []value.Member) error {
	names := make([]string, len(fields))
	for i, field := range fields {
		names[i] = strings.Clone(field.Key)
	}
	if err := e.target.Dialect.checkColumns(names); err != nil {
		return err
	}
	e.names, e.end = names, 0
	return nil
}

// Row is one row of a block.
type Row struct {
	Names   []string
	Renamed bool          // the row before had other names
	Cells   []value.Value // whose Raw is their text; only good until the next row
}

// Decoder reads the blocks of one output in order.
type Decoder struct {
	row   Row
	names string // the packet that row.Names are from
}

// Rows yields the rows of a block.
func (d *Decoder) Rows(block string) iter.Seq[*Row] {
	return func(yield func(*Row) bool) {
		row := &d.row
		for tag, body := range format.Packets(block) {
			if tag == namesFrame {
				d.readNames(body)
				continue
			}
			row.Cells = row.Cells[:0]
			for kind, text := range format.Packets(body) {
				row.Cells = append(row.Cells, value.New(value.Kind(kind), text, 0))
			}
			if !yield(row) {
				return
			}
			row.Renamed = false
		}
	}
}

func (d *Decoder) readNames(packet string) {
	if packet == d.names {
		return
	}
	d.names, d.row.Names, d.row.Renamed = strings.Clone(packet), nil, true
	for _, name := range format.Packets(d.names) {
		d.row.Names = append(d.row.Names, name)
	}
}
