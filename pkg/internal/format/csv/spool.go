package csv

import (
	"fmt"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
)

// Where the mapping does not give the columns, rows wait until all are known.
// Each is written as CSV with the columns that its block has had so far, in a
// packet; a packet of names comes before it whenever those change.
const (
	namesFrame = 'N' // holds one packet for each name
	nameFrame  = 'n'
	rowFrame   = 'R'
)

// spoolEncoder writes the packets. Its names are those of the last packet of
// names in the block, as long as the block still ends at end.
type spoolEncoder struct {
	cellEncoder
	fields []value.Member
	cells  []value.Value
	names  []string       // of the last row in the block
	index  map[string]int // of names
	end    int            // of that row
}

func (e *spoolEncoder) Append(dst []byte, record *format.Record) ([]byte, error) {
	event, _ := e.shape.Assemble(e.arena, record.Holes)
	var err error
	e.fields, err = format.Flatten(e.arena, e.fields[:0], event)
	if err != nil {
		return dst, err
	}
	if len(e.fields) > e.maxColumns {
		e.fields = e.fields[:e.maxColumns+1] // enough for the sink to refuse
	}
	follows := len(dst) > 0 && len(dst) == e.end
	// Rows stay narrow while events have few of the columns each.
	restart := !follows || len(e.names) > 4*len(e.fields)+16
	if restart {
		e.names = e.names[:0]
		clear(e.index)
	}
	known := len(e.names)
	e.cells = e.cells[:known]
	clear(e.cells)
	for i := range e.fields {
		field := &e.fields[i]
		column := i
		if i >= known || e.names[i] != field.Key {
			column = e.columnOf(field.Key)
		}
		e.cells[column] = field.Value
	}
	e.end = 0 // so that the names start anew if this row is rejected
	if err := e.checkNames(e.names[known:]); err != nil {
		return dst, err
	}
	if restart || len(e.names) > known {
		dst = e.appendNames(dst)
	}
	start := len(dst)
	dst = format.BeginPacket(dst, rowFrame)
	dst, err = e.appendCells(dst, e.cells, false)
	if err != nil {
		return dst, err
	}
	dst = format.EndPacket(dst, start)
	e.end = len(dst)
	padding := (len(e.cells) - len(e.fields)) * (len(e.null) + len(e.delimiter))
	record.Size = len(dst) - start - padding
	return dst, nil
}

// checkNames returns an error if the header cannot hold one of the names.
func (e *spoolEncoder) checkNames(names []string) error {
	if !e.hasHeader || e.quote != "" {
		return nil
	}
	for _, name := range names {
		cell, err := e.appendName(e.arena.Buffer(), name, false)
		e.arena.Keep(cell)
		if err != nil {
			return fmt.Errorf("the name %w", err)
		}
	}
	return nil
}

// columnOf returns the column of a name, which it adds if it is new.
func (e *spoolEncoder) columnOf(name string) int {
	column, ok := e.index[name]
	if !ok {
		name = strings.Clone(name)
		column = len(e.names)
		e.index[name] = column
		e.names = append(e.names, name)
		e.cells = append(e.cells, value.Value{})
	}
	return column
}

func (e *spoolEncoder) appendNames(dst []byte) []byte {
	start := len(dst)
	dst = format.BeginPacket(dst, namesFrame)
	for _, name := range e.names {
		nameStart := len(dst)
		dst = format.BeginPacket(dst, nameFrame)
		dst = append(dst, name...)
		dst = format.EndPacket(dst, nameStart)
	}
	return format.EndPacket(dst, start)
}
