package sql

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
)

// Rows pass from the workers to a sink as packets. A block begins with the names
// of the columns, and has them again wherever they change. The tag of a row is its
// [Action]. It holds a packet for each cell, whose tag is the value's kind, or one of these.
const (
	namesPacket = 'N' // holds a packet for each name
	bytesCell   = 'B' // holds base64
	datedCell   = 'T' // holds text that is [value.Dated]
)

// Action is what a row does to its table.
type Action byte

// The actions. A row that deletes has only the cells of its key.
const (
	Store  Action = 'S'
	Delete Action = 'D'
)

// ErrNUL follows the value that it is about.
var ErrNUL = errors.New("has a NUL in it, which PostgreSQL cannot store")

// Encoder turns records into blocks for a [Decoder].
type Encoder struct {
	target *Target
	arena  *value.Arena
	fields []value.Member
	names  []string // of the last row
	key    []int    // the places of the key among those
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
	action := e.target.ActionOf(record)
	if action == Delete {
		fields = e.target.Key.Pick(fields)
	}
	return e.AppendRow(dst, action, fields, record)
}

// Fields returns a record's values with the names of their columns. They are good until the next call.
func (e *Encoder) Fields(record *format.Record) (_ []value.Member, err error) {
	e.fields = e.fields[:0]
	switch {
	case e.target.Columns != nil: // a column of JSON stays one column
		e.fields = append(e.fields, e.arena.Members(record.Holes[0])...)
	case e.target.Names == nil:
		e.fields, err = format.Flatten(e.arena, e.fields, record.Holes[0].Present())
	default:
		e.fields = slices.Grow(e.fields, len(e.target.Names))
		for i, name := range e.target.Names {
			e.fields = value.AddMember(e.fields, name, record.Holes[i])
		}
	}
	return e.fields, err
}

// AppendRow adds the row for a record to a block.
func (e *Encoder) AppendRow(dst []byte, action Action, fields []value.Member, record *format.Record) ([]byte, error) {
	if err := e.admit(fields); err != nil {
		return dst, err
	}
	followsLastRow := len(dst) > 0 && len(dst) == e.end
	if !followsLastRow {
		dst = e.appendNames(dst)
	}
	row := len(dst)
	record.Size = len(fields)
	dst = format.BeginPacket(dst, byte(action))
	for i := range fields {
		field := &fields[i]
		v := field.Value.Present()
		cell := len(dst)
		dst = format.BeginPacket(dst, tagOf(v))
		if v.IsNull() {
			continue
		}
		text := len(dst)
		dst = e.arena.AppendText(dst, v)
		dst = format.EndPacket(dst, cell)
		record.Size += len(dst) - text
		e.arena.CheckText(record.Size)
		refusesNUL := e.target.Dialect == Postgres && v.Kind() == value.String
		if refusesNUL && bytes.IndexByte(dst[text:], 0) >= 0 {
			return dst, fmt.Errorf("%s: %s %w", field.Key, e.arena.Describe(v), ErrNUL)
		}
	}
	e.end = len(dst)
	return format.EndPacket(dst, row), nil
}

// admit takes the names of some fields, and refuses them if they cannot be a row.
func (e *Encoder) admit(fields []value.Member) error {
	sameName := func(name string, field value.Member) bool { return name == field.Key }
	if len(fields) == 0 || !slices.EqualFunc(e.names, fields, sameName) {
		if err := e.rename(fields); err != nil {
			return err
		}
	}
	if len(e.key) == 0 {
		return nil
	}
	return e.target.Key.check(fields, e.key)
}

func tagOf(v value.Value) byte {
	switch {
	case v.Has(value.Binary):
		return bytesCell
	case v.Has(value.Dated):
		return datedCell
	}
	return byte(v.Kind())
}

func (e *Encoder) appendNames(dst []byte) []byte {
	names := len(dst)
	dst = format.BeginPacket(dst, namesPacket)
	for _, name := range e.names {
		start := len(dst)
		dst = format.BeginPacket(dst, 0)
		dst = append(dst, name...)
		dst = format.EndPacket(dst, start)
	}
	return format.EndPacket(dst, names)
}

func (e *Encoder) rename(fields []value.Member) error {
	const mostColumns = 32767 // that any of the databases can be built for
	if len(fields) > mostColumns {
		return fmt.Errorf("the event has %d fields, which is more than a table can have", len(fields))
	}
	names := make([]string, len(fields))
	for i, field := range fields {
		names[i] = strings.Clone(field.Key)
	}
	key := e.target.Key.placesIn(names)
	if err := cmp.Or(e.target.Key.check(fields, key), e.target.Dialect.checkColumns(names)); err != nil {
		return err
	}
	e.names = names
	e.key = key
	e.end = 0
	return nil
}
