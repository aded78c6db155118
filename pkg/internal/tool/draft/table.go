package draft

import (
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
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
		path, kind := syntax.Key(column.Name), strings.Replace(column.Type, "time", "string", 1)
		if at := slices.IndexFunc(fields, func(f Field) bool { return f.Path == path }); at < 0 {
			fields = append(fields, Field{Path: path, Types: []string{kind}})
		} else if fields[at].Types[0] == "null" {
			fields[at].Types = []string{kind, "null"}
		}
	}
	return fields
}

// TableExample returns the example that is a database table. rows is nil if they cannot be read.
func TableExample(name string, columns []Column, rows *Survey) *Example {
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
	table := &Survey{root: root}
	if rows != nil {
		table.events = rows.events
	}
	return &Example{Survey: table, name: "the table " + name, layouts: []layout{{}}, typed: true, columns: columns}
}

// relatedRows returns the rows of a table that seem to have been made from the
// input, and for each the event. Any others say nothing about the mapping.
func (m *matcher) relatedRows(from *scope, table series) (related series, events []int) {
	ballots, most := m.votes(from, table), 0.0
	for _, votes := range ballots {
		most = max(most, slices.Max(votes))
	}
	var rows []int
	for row, votes := range ballots {
		if top := slices.Max(votes); top > most/2 {
			rows, events = append(rows, row), append(events, slices.Index(votes, top))
		}
	}
	return table.pick(rows), events
}

// leaveOutUnmatched switches off the columns that have no source, so that they
// get their defaults. If that is all of them they stay, since a row needs one.
func (e *Example) leaveOutUnmatched(row *entry) {
	matched := slices.ContainsFunc(row.members, func(cell *entry) bool { return cell.sources != nil })
	for i, cell := range row.members {
		switch cell.off = matched && cell.sources == nil; {
		case !e.columns[i].Automatic:
		case cell.off:
			cell.above = nil
			cell.note("the database fills it")
		case cell.sources != nil && cell.above == nil && affinity(cell.sources[0].names, []string{fold(cell.key)}) == 0:
			cell.doubt("the values fit, but the database may have filled them in")
		}
	}
}
