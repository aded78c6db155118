package draft

import (
	"fmt"
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/expr"
	"github.com/evmap/evmap/pkg/value"
)

// Column is a column of a database table.
type Column struct {
	Name string
	// Type is string, int, number, bool, time, object or list.
	Type string
	// Automatic says that the database fills the column if a row leaves it out.
	Automatic bool
}

// WithColumns completes the fields of a table with what its rows cannot show:
// the type of a column that is always null, and all columns if there are no rows.
func WithColumns(fields []Field, columns []Column) []Field {
	for _, column := range columns {
		path, kind := expr.Key(column.Name), strings.Replace(column.Type, "time", "string", 1)
		if at := slices.IndexFunc(fields, func(f Field) bool { return f.Path == path }); at < 0 {
			fields = append(fields, Field{Path: path, Types: []string{kind}})
		} else if fields[at].Types[0] == "null" {
			fields[at].Types = []string{kind, "null"}
		}
	}
	return fields
}

// TableExample returns the example that is a database table.
func TableExample(name string, columns []Column) *Example {
	root := &field{tally: tally{value.Object: 1}}
	for _, column := range columns {
		switch f := root.member(column.Name, nil); column.Type {
		case "int":
			f.tally = tally{value.Number: 1, wholeNumber: 1}
		case "number":
			f.tally = tally{value.Number: 1}
		case "bool":
			f.tally = tally{value.Bool: 1}
		default: // takes any value as it is
			f.tally = tally{value.Null: 1}
		}
	}
	return &Example{Survey: &Survey{root: root}, name: "the table " + name, layouts: []layout{{}}, typed: true, columns: columns}
}

// leaveOutUnmatched switches off the columns that have no source, so that they get their defaults.
func (e *Example) leaveOutUnmatched(row *entry) error {
	matched := false
	for i, cell := range row.members {
		if cell.off = cell.sources == nil; !cell.off {
			matched = true
		} else if e.columns[i].Automatic {
			cell.above = nil
			cell.note("the database fills it")
		}
	}
	if !matched {
		return fmt.Errorf("no field of the input is named like a column of %s", e.name)
	}
	return nil
}
