package database

import (
	"fmt"
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/sql"
)

// The first byte of a block says whether the table was there when the block was begun.
const (
	rawBlock    = 'r'
	fittedBlock = 'f'
)

// encoder fits the fields of events to their columns, so that a value that does not fit costs only its event.
type encoder struct {
	fitter
	load   *load
	rows   *sql.Encoder
	flat   bool     // the mapping fixes the fields, and builds no object inside the event
	table  []Column // nil while there is none
	fields []value.Member
	found  []match // for each field of the last row
}

type match struct {
	name   string
	column *Column // nil if there is none
}

func (l *load) newEncoder(arena *value.Arena) *encoder {
	shape := l.target.Shape
	nests := slices.ContainsFunc(shape.Fields, func(s *format.Shape) bool { return s.Object })
	return &encoder{
		fitter: fitter{l.dialect, arena, &l.examiner},
		load:   l,
		rows:   l.target.NewEncoder(arena),
		flat:   shape.Object && !nests,
	}
}

func (e *encoder) Append(dst []byte, record *format.Record) ([]byte, error) {
	if len(dst) == 0 {
		dst = e.beginBlock(dst)
	}
	if e.table == nil {
		return e.rows.Append(dst, record)
	}
	action := e.load.target.ActionOf(record)
	if e.flat {
		fields, _ := e.rows.Fields(record) // which only fails to flatten
		return e.appendFitted(dst, action, fields, record)
	}
	event, _ := e.load.target.Shape.Assemble(e.arena, record.Holes)
	e.fields = e.fields[:0]
	if event.Kind() == value.Object {
		e.spread("", event)
	} else {
		e.fields = append(e.fields, value.Member{Key: format.ScalarColumn, Value: event})
	}
	return e.appendFitted(dst, action, e.fields, record)
}

func (e *encoder) beginBlock(dst []byte) []byte {
	table := e.load.columns.Load()
	if table == nil {
		return append(dst, rawBlock)
	}
	e.table = *table
	return append(dst, fittedBlock)
}

// spread adds the fields of an object. An object inside it is one field, unless
// the table has columns for its parts, such as buyer.name for buyer.
func (e *encoder) spread(prefix string, object value.Value) {
	for _, field := range e.arena.Members(object) {
		field.Key = prefix + field.Key
		if field.Value.Kind() == value.Object && e.hasParts(field.Key) && len(e.arena.Members(field.Value)) > 0 {
			e.spread(field.Key+".", field.Value)
		} else {
			e.fields = append(e.fields, field)
		}
	}
}

func (e *encoder) hasParts(name string) bool {
	return slices.ContainsFunc(e.table, func(c Column) bool {
		hasDotAfter := len(c.Name) > len(name) && c.Name[len(name)] == '.'
		return hasDotAfter && strings.EqualFold(c.Name[:len(name)], name)
	})
}

func (e *encoder) appendFitted(dst []byte, action sql.Action, fields []value.Member, r *format.Record) ([]byte, error) {
	if action == sql.Delete {
		fields = e.load.target.Key.Pick(fields)
	}
	fields, err := e.fitFields(fields)
	if err != nil {
		return dst, err
	}
	return e.rows.AppendRow(dst, action, fields, r)
}

// fitFields returns the fields as their columns take them. It overwrites the slice.
func (e *encoder) fitFields(fields []value.Member) ([]value.Member, error) {
	hasComputed := false
	for i := range fields {
		field := &fields[i]
		if i == len(e.found) || e.found[i].name != field.Key {
			e.found = append(e.found[:i], match{strings.Clone(field.Key), findColumn(e.table, field.Key)})
		}
		switch column := e.found[i].column; {
		case column == nil && e.load.Live:
			return nil, errNoColumn(e.load.target.Table, e.table, field.Key)
		case column == nil: // the sink fails the load, which can still be undone
		case column.Computed:
			hasComputed = true
		default:
			fitted, err := e.fit(&column.storage, field.Value)
			if err != nil {
				return nil, fmt.Errorf("%s: %s %w", field.Key, e.arena.Describe(field.Value), err)
			}
			field.Value = fitted
		}
	}
	if hasComputed {
		return e.withoutComputed(fields)
	}
	return fields, nil
}

// withoutComputed leaves out the fields of computed columns, if that loses nothing.
func (e *encoder) withoutComputed(fields []value.Member) ([]value.Member, error) {
	kept := fields[:0]
	for i, field := range fields {
		column := e.found[i].column
		switch {
		case column == nil || !column.Computed:
			kept = append(kept, field)
		case !field.Value.IsNull() && !e.load.recomputed[field.Key]:
			return nil, fmt.Errorf("%s: the table computes this column; leave the field out, as with --drop", field.Key)
		}
	}
	return kept, nil
}

// refit returns the rows of a raw block as a fitted one.
func (e *encoder) refit(dst []byte, rows string) ([]byte, error) {
	dst = e.beginBlock(dst)
	for row := range new(sql.Decoder).Rows(rows) {
		e.arena.Reset()
		e.fields = e.fields[:0]
		for i, cell := range row.Cells {
			e.fields = append(e.fields, value.Member{Key: row.Names[i], Value: cell})
		}
		var err error
		dst, err = e.appendFitted(dst, row.Action, e.fields, new(format.Record))
		if err != nil {
			return dst, err
		}
	}
	return dst, nil
}
