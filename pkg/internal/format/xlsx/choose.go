package xlsx

import (
	"fmt"
	"slices"

	"github.com/evmap/evmap/pkg/internal/data/path"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format/grid"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// allSheets is the value of the sheet option that reads them all. No sheet can have it as its name.
const allSheets = "*"

// chooseTables returns the tables to read, given the sheet option.
func (r *reader) chooseTables(name string) ([]*table, error) {
	switch name {
	case "":
		return r.onlyTable()
	case allSheets:
		return r.allTables()
	}
	s, err := r.book.sheetNamed(name)
	if err != nil {
		return nil, err
	}
	return r.tablesOf([]sheet{s})
}

// sheetNamed ignores case and outer blanks, if no name matches exactly.
func (b *book) sheetNamed(name string) (sheet, error) {
	names := make([]value.Member, len(b.sheets))
	for i, s := range b.sheets {
		names[i].Key = s.name
	}
	at := path.Column(names, name)
	switch {
	case at < 0:
		hint := message.HintOrList(name, grid.Keys(names))
		return sheet{}, fmt.Errorf("there is no sheet %s%s", message.Quote(name), hint)
	case !b.sheets[at].hasCells:
		return sheet{}, fmt.Errorf("the sheet %s has no cells, but a chart or the like", message.Quote(name))
	}
	return b.sheets[at], nil
}

// tablesOf returns the table of each sheet that has data.
func (r *reader) tablesOf(sheets []sheet) ([]*table, error) {
	var tables []*table
	for _, s := range sheets {
		t, err := r.findTable(s)
		if err != nil {
			return nil, err
		}
		if t != nil {
			tables = append(tables, t)
		}
	}
	return tables, nil
}

// allTables passes over a sheet that has none of the columns that the mapping needs, if another has some.
func (r *reader) allTables() ([]*table, error) {
	tables, err := r.tablesOf(r.book.sheets)
	if !grid.NeedsColumns(r.demand.Fields) || !slices.ContainsFunc(tables, r.hasSomeColumn) {
		return tables, err
	}
	for _, t := range tables {
		t.isUnrelated = !r.hasSomeColumn(t)
	}
	return tables, nil
}

func (r *reader) hasSomeColumn(t *table) bool { return grid.Matches(t.named, r.demand.Fields) > 0 }

// onlyTable returns the one visible table, or the one that has the mapping's columns.
func (r *reader) onlyTable() ([]*table, error) {
	tables, err := r.tablesOf(where(r.book.sheets, func(s sheet) bool { return !s.hidden }))
	switch {
	case err != nil || len(tables) == 1:
		return tables, err
	case len(tables) == 0:
		return nil, r.refuseHidden()
	}
	wanted := r.demand.Fields
	fitting := where(tables, func(t *table) bool { return r.hasSomeColumn(t) && r.check(t) == nil })
	complete := where(fitting, func(t *table) bool { return grid.Matches(t.named, wanted) == len(wanted.Paths) })
	switch {
	case len(fitting) == 1:
		return fitting, nil
	case len(complete) == 1:
		return complete, nil
	case len(fitting) > 1:
		return nil, askForSheet("several sheets have the mapping's columns", fitting)
	case grid.NeedsColumns(wanted):
		return nil, askForSheet("none of the sheets has all of the mapping's columns", tables)
	}
	return nil, askForSheet("several sheets have data", tables)
}

// refuseHidden returns an error if a hidden sheet has data.
func (r *reader) refuseHidden() error {
	tables, err := r.tablesOf(r.book.sheets)
	if len(tables) == 0 {
		return err
	}
	return askForSheet("only hidden sheets have data", tables)
}

func askForSheet(reason string, tables []*table) error {
	var names []string
	for _, t := range tables {
		names = append(names, t.name)
	}
	const text = "%s: %s; name one with -I sheet=NAME, or read all with -I 'sheet=*'"
	return fmt.Errorf(text, reason, message.List(names))
}

func where[E any](all []E, keep func(E) bool) []E {
	return slices.DeleteFunc(slices.Clone(all), func(e E) bool { return !keep(e) })
}
