package sql

import (
	"errors"
	"iter"

	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/mapping"
)

// Target is a table that events go to, with what the mapping says of them.
type Target struct {
	Dialect Dialect
	Table   string
	Create  bool
	Shape   *format.Shape
	// Names has the column of each hole. It is nil if the events give the columns.
	Names []string
	// Columns are those of a typed input whose rows are copied as they are into a new table.
	Columns []format.Column
}

// NewTarget reads the options table and create.
func NewTarget(dialect Dialect, layout format.Layout, options format.Options) (*Target, error) {
	t := &Target{
		Dialect: dialect,
		Table:   options.Text("table"),
		Create:  options.Switch("create"),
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
	if !t.Shape.Object {
		return t, nil
	}
	names, err := t.Shape.Columns()
	if err != nil {
		return nil, err
	}
	if err := dialect.checkColumns(names); err != nil {
		return nil, mapping.Errorf(t.Shape.Pos, "%v", err)
	}
	t.Names = names
	return t, nil
}

// UseTypes takes the layout again, once it has the types of the input's columns. Only a new table has a use for them.
func (t *Target) UseTypes(layout format.Layout) {
	t.Shape = layout.Shape
	var names []string
	for _, column := range layout.Columns {
		names = append(names, column.Name)
	}
	if t.Dialect.checkColumns(names) == nil { // or else each row is rejected
		t.Columns = layout.Columns
	}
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
