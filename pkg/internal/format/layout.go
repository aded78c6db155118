package format

import (
	"slices"

	"github.com/evmap/evmap/pkg/internal/data/value"
)

// Layout is what all output events have in common. A writer compiles it to
// constant bytes and holes, and is given only the holes' values for each event.
// Either Shape or Templates is set.
type Layout struct {
	Shape     *Shape
	Templates []Template // more than one if the mapping chooses among them

	// PassesOn says that no map or template rebuilds the events, though they may be edited.
	PassesOn bool
	// Split says that some step has each or group.
	Split bool
	// Cut says that a limit may end the output after any event.
	Cut bool
	// Untouched says that the events are the input's own, at most filtered.
	Untouched bool
	// Columns are the fields of every event, if those are Untouched rows of a
	// typed input. Shape is then a single hole.
	Columns []Column
	// Edited are the columns of a typed input whose rows are passed on with edits, or differ from input to input.
	// Any may be gone or changed.
	Edited []Column
	// Existing is the beginning of the file that the output is added to. See [Appending.ReadsHead].
	Existing string

	// Extras are evaluated for each record, besides its holes.
	Extras []Extra
}

// WithColumns returns the layout that l is for an input with these columns.
func (l Layout) WithColumns(columns []Column) Layout {
	rowsDiffer := slices.ContainsFunc(columns, func(c Column) bool { return c.Varies })
	switch {
	case l.Untouched && !rowsDiffer:
		l.Columns = columns
	case l.PassesOn && !l.Split:
		l.Edited = columns
	case l.Shape != nil:
		l.Shape = l.Shape.withColumns(columns)
	}
	return l
}

// withColumns returns a copy of s in which each hole that copies a column has its type.
func (s *Shape) withColumns(columns []Column) *Shape {
	typed := *s
	typed.Fields = slices.Clone(s.Fields)
	for i, field := range s.Fields {
		typed.Fields[i] = field.withColumns(columns)
	}
	for i, column := range columns {
		if s.Copies != "" && column.Name == s.Copies {
			typed.Type = column.Type
			typed.Column = &columns[i]
		}
	}
	return &typed
}

// Record is one output event.
type Record struct {
	Template int           // which of the Layout's templates
	Holes    []value.Value // as data, and in order
	Extras   []value.Value // those of the Layout's, as data
	// Size is for an encoder to set if what it appends is not the record's output, or depends on
	// the block. It is about how many bytes the record gives, whatever has come before it,
	// and no more than were appended.
	Size int
}
