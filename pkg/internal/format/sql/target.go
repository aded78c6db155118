package sql

import (
	"errors"
	"iter"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/mapping"
)

// Target is a table that events go to, with what the mapping says of them.
type Target struct {
	Dialect Dialect
	Table   string
	Create  bool
	Replace bool // the table is emptied first
	Shape   *format.Shape
	// Names has the column of each hole. It is nil if the events give the columns.
	Names []string
	// Columns are those of a typed input whose rows are copied as they are into a new table.
	Columns []format.Column
	// edited describes the events instead if the mapping changes those rows, and fixes no keys.
	edited format.Column

	// Key is empty if every event is a new row.
	Key Key
	// KeepsExisting says that a row which is there is not updated.
	KeepsExisting bool
	deletes       func(*format.Record) bool // nil if no event does
}

// NewTarget reads the options that SQL text and a database share.
func NewTarget(dialect Dialect, layout format.Layout, options format.Options) (*Target, error) {
	t := &Target{
		Dialect: dialect,
		Table:   options.Text("table"),
		Create:  options.Switch("create"),
		Replace: options.Switch("replace"),
		Shape:   layout.Shape,
	}
	switch {
	case t.Shape == nil:
		return nil, mapping.Errorf(layout.Templates[0].Pos, "a table takes fields; use map, or a JSON template")
	case t.Table == "":
		return nil, errors.New("name the table to write to, as in -O table=events")
	}
	_, name := dialect.SplitTable(t.Table)
	if err := dialect.checkName(name); err != nil {
		return nil, options.Errorf("table", "%v", err)
	}
	if err := t.readNames(); err != nil {
		return nil, err
	}
	if err := t.readKey(layout, options); err != nil {
		return nil, err
	}
	return t, nil
}

func (t *Target) readNames() error {
	if !t.Shape.Object {
		return nil
	}
	names, err := t.Shape.Columns()
	if err != nil {
		return err
	}
	if err := t.Dialect.checkColumns(names); err != nil {
		return mapping.Errorf(t.Shape.Pos, "%v", err)
	}
	t.Names = names
	return nil
}

// Emptying returns the statement that removes all rows. TRUNCATE would commit in MySQL,
// and in PostgreSQL would lock readers out, and fail for a table that another refers to.
func (t *Target) Emptying() string { return "DELETE FROM " + t.Dialect.QuoteTable(t.Table) }

// UseTypes takes the layout again, once it has the types of the input's columns. Only a new table has a use for them.
func (t *Target) UseTypes(layout format.Layout) {
	t.Shape = layout.Shape
	t.edited = format.Column{Type: value.ObjectType, Fields: layout.Edited}
	var names []string
	for _, column := range layout.Columns {
		names = append(names, column.Name)
	}
	if t.Dialect.checkColumns(names) == nil { // or else each row is rejected
		t.Columns = layout.Columns
	}
}

// sourceOf returns what is known of the edited field that gives a column, whose name joins nested keys by dots.
func (t *Target) sourceOf(name string) *format.Column {
	if source := t.edited.Field(name); source != nil {
		return source
	}
	source := &t.edited
	for key := range strings.SplitSeq(name, ".") {
		source = source.Field(key)
	}
	return source
}

// Copies yields the fields that copy a column of the input as it is, each with that column.
func (t *Target) Copies(typed format.Layout) iter.Seq2[string, format.Column] {
	return func(yield func(string, format.Column) bool) {
		for _, column := range typed.Columns {
			if !yield(column.Name, column) {
				return
			}
		}
		leaves := typed.Shape.Leaves()
		for i, name := range t.Names {
			if column := leaves[i].Shape.Column; column != nil && !yield(name, *column) {
				return
			}
		}
	}
}
