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
	// Edited are the fields of events that have no fixed keys, as far as a typed input tells their types.
	// An event may lack any of them, and have others.
	Edited []Column
	// Trace returns what the steps make of a typed input's row, or nil if that is unknown. It is set if Shape is.
	Trace func(row *Column) *Column
	// Existing is the beginning of the file that the output is added to. See [Appending.ReadsHead].
	Existing string

	// Extras are evaluated for each record, besides its holes.
	Extras []Extra
}

// WithColumns returns the layout that l is for an input with these columns.
func (l Layout) WithColumns(columns []Column) Layout {
	rowsDiffer := slices.ContainsFunc(columns, func(c Column) bool { return c.Varies })
	if l.Untouched && !rowsDiffer {
		l.Columns = columns
		return l
	}
	if l.Trace == nil || len(columns) == 0 {
		return l
	}
	event := l.Trace(&Column{Type: value.ObjectType, Fields: columns})
	isBuilt := l.Shape.Object || l.Shape.Items != nil
	if !isBuilt && event != nil && event.Fields != nil {
		l.Edited = event.Fields
	} else {
		l.Shape = l.Shape.describedBy(event)
	}
	return l
}

// describedBy returns a copy of s in which whatever copies a column has its type.
func (s *Shape) describedBy(column *Column) *Shape {
	if column == nil {
		return s
	}
	typed := *s
	switch {
	case s.Object:
		typed.Fields = make([]*Shape, len(s.Fields))
		for i, field := range s.Fields {
			typed.Fields[i] = field.describedBy(column.Field(field.Key))
		}
	case s.Type == value.AnyType || len(s.Items) != 1:
		typed.Type = column.Type
		typed.Column = column
	default:
		typed.Items = []*Shape{s.Items[0].describedBy(column.Each())}
	}
	return &typed
}

// Each describes the items of a list, or else the column itself. Nil stands for what is unknown.
func (c *Column) Each() *Column {
	if c != nil && c.Type == value.ListType {
		return c.Item
	}
	return c
}

// Field describes a field of an object, and of two with one name the last. Nil stands for what is unknown.
func (c *Column) Field(name string) *Column {
	if c == nil || c.Type != value.ObjectType {
		return nil
	}
	for i := len(c.Fields) - 1; i >= 0; i-- {
		if c.Fields[i].Name == name {
			return &c.Fields[i]
		}
	}
	return c.Item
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
