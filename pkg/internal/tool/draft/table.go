package draft

import (
	"slices"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
)

// Column is a column of a database table.
type Column struct {
	Name string
	Type value.Type
	// Automatic says that the database fills the column if a row leaves it out.
	Automatic bool
}

// WithColumns completes the fields of a table with what its rows cannot show:
// the type of a column that is always null, and all columns if there are no rows.
func WithColumns(fields []Field, columns []Column) []Field {
	for _, column := range columns {
		path := syntax.Key(column.Name)
		typeName := listedType(column.Type).String()
		switch at := slices.IndexFunc(fields, func(f Field) bool { return f.Path == path }); {
		case at < 0:
			fields = append(fields, Field{Path: path, Types: []string{typeName}})
		case fields[at].Types[0] == "null":
			fields[at].Types = []string{typeName, "null"}
		}
	}
	return fields
}

// listedType returns the type that a survey would find in a column's values.
func listedType(t value.Type) value.Type {
	switch t {
	case value.IntType, value.Int32Type:
		return value.IntType
	case value.NumberType, value.FloatType, value.DoubleType:
		return value.NumberType
	case value.BoolType, value.ListType, value.ObjectType:
		return t
	}
	return value.StringType
}

// TableExample returns the example that is a database table. rows is nil if they cannot be read.
func TableExample(name string, columns []Column, rows *Survey) *Example {
	root := &field{tally: tally{objects: 1}}
	for _, column := range columns {
		root.member(column.Name, nil).tally = tallyOf(column.Type)
	}
	table := &Survey{root: root}
	if rows != nil {
		table.events = rows.events
	}
	return &Example{Survey: table, name: "the table " + name, layouts: []layout{{}}, typed: true, columns: columns}
}

// tallyOf returns the tally of one value that a column would take.
func tallyOf(t value.Type) tally {
	switch listedType(t) {
	case value.IntType:
		return tally{numbers: 1, wholeNumbers: 1}
	case value.NumberType:
		return tally{numbers: 1}
	case value.BoolType:
		return tally{bools: 1}
	}
	return tally{nulls: 1} // it takes any value as it is
}

// leaveOutUnmatched switches off the columns that have no source, so that they
// get their defaults. If that is all of them they stay, since a row needs one.
func (e *Example) leaveOutUnmatched(row match) {
	anyMatched := slices.ContainsFunc(row.parts, match.hasSource)
	for i, cell := range row.parts {
		cell.Off = anyMatched && !cell.hasSource()
		switch {
		case !e.columns[i].Automatic:
		case cell.Off:
			cell.Above = nil
			cell.Notef("the database fills it")
		case cell.hasSource() && !cell.hasDoubt() && !cell.sources[0].isNamed([]string{fold(cell.Key)}):
			cell.doubtf("the values fit, but the database may have filled them in")
		}
	}
}
