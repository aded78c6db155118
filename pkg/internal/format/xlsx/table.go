package xlsx

import (
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/grid"
)

// table is a sheet that has data, with its header.
type table struct {
	sheet
	header
	*columns
	last int32 // the number of the last row that is no footer

	isUnrelated bool // to the mapping, and so passed over
}

// columns are those of a table, as far as some rows reach.
type columns struct {
	format.Sheet
	empty []value.Value  // what each gives for an empty cell, with the flags for all its cells
	named []value.Member // those that every row has
}

// findTable returns nil for a sheet without data.
func (r *reader) findTable(s sheet) (*table, error) {
	if !s.hasCells {
		return nil, nil
	}
	top, err := r.readTop(s)
	if err != nil || !top.hasData {
		return nil, err
	}
	t := &table{sheet: s, header: r.findHeader(top), last: lastRow}
	t.columns = r.columnsOf(t, max(top.right, r.numberedWidth()))
	return t, nil
}

// numberedWidth returns how far the columns reach that the mapping reads by their numbers.
func (r *reader) numberedWidth() int {
	width := 0
	for _, node := range r.demand.Fields.Root.Children {
		n, _ := leadingNumber(strings.TrimLeftFunc(node.Name(), unicode.IsLetter))
		if n <= mostColumns && node.Name() == grid.Numbered(int(n)-1) {
			width = max(width, int(n))
		}
	}
	return width
}

func (r *reader) columnsOf(t *table, width int) *columns {
	c := &columns{Sheet: format.Sheet{Name: t.name}}
	for _, name := range r.nameColumns(t.names, width) {
		c.Columns = append(c.Columns, format.Column{Name: name.Key})
		c.empty = append(c.empty, name.Value)
		if name.Value.Kind() != value.Missing {
			c.named = append(c.named, name)
		}
	}
	return c
}

// check returns why the mapping cannot read a table, or nil.
func (r *reader) check(t *table) error {
	err := t.doubt
	if err == nil && len(t.names) > 0 {
		err = grid.CheckColumns(t.named, r.demand.Fields)
	}
	if err == nil {
		return nil
	}
	if t.likelier > 0 {
		const text = "the mapping's columns are named in row %d, below rows that may be data; " +
			"if it is the header, give -I skip=%d"
		err = fmt.Errorf(text, t.likelier, t.likelier-1)
	}
	return errors.New(format.InSheet(t.name, err.Error()))
}

// findFooter sets the table's last row, for which it has to read all of them.
func (r *reader) findFooter(t *table) error {
	var latest []int32
	err := r.book.eachRow(t.sheet, func(_ *block, in row) (bool, error) {
		latest = append(latest, in.number)
		latest = latest[max(0, len(latest)-r.footer):]
		return true, nil
	})
	if len(latest) > 0 {
		t.last = latest[0] - 1
	}
	return err
}
