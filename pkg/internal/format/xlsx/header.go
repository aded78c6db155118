package xlsx

import (
	"strconv"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format/grid"
)

// candidate is a row near the top of a sheet, as text.
type candidate struct {
	number int32
	names  []value.Member // from column A on
}

// top is the first rows of a sheet that have a value, below those to skip.
type top struct {
	sheet
	hasData     bool // if only in the rows to skip
	rows        []candidate
	left, right int // the first column that they use, and the one after the last
}

func (r *reader) readTop(s sheet) (*top, error) {
	t := &top{sheet: s, left: mostColumns}
	err := r.book.eachRow(s, func(b *block, in row) (bool, error) {
		t.hasData = true
		if int(in.number) <= r.skip {
			return true, nil
		}
		cells := b.cells[in.from:in.to]
		shared, err := r.book.shared.first(b.shared)
		if err != nil {
			return false, err
		}
		names, err := r.namesOf(cells, &shared)
		t.rows = append(t.rows, candidate{in.number, names})
		t.left = min(t.left, int(cells[0].column))
		t.right = max(t.right, len(names))
		return len(t.rows) <= grid.MostTitles, err
	})
	return t, err
}

func (r *reader) namesOf(cells []cell, shared *texts) ([]value.Member, error) {
	var arena value.Arena
	names := make([]value.Member, cells[len(cells)-1].column+1)
	for i, c := range cells {
		v, err := r.book.valueOf(&arena, &cells[i], shared)
		if err != nil {
			return nil, err
		}
		name := r.trimmed(v.Raw())
		if c.kind != sharedCell { // those outlive the block, and many cells can have the same long one
			name = strings.Clone(name)
		}
		names[c.column].Key = name
	}
	return names, nil
}

// used returns a row's names in the columns that the top uses.
func (t *top) used(row int) []value.Member {
	names := make([]value.Member, t.right)
	copy(names, t.rows[row].names)
	return names[t.left:]
}

// header is what the top of a sheet says about its rows.
type header struct {
	names []value.Member // from column A on
	above int32          // the number of the row that the data follows
	row   headerRow
	note  string
	doubt error // that the row which was taken is the header
	// likelier is the number of a lower row that has all of the mapping's columns, or 0.
	likelier int32
}

func (r *reader) findHeader(t *top) header {
	switch {
	case len(t.rows) == 0:
		return header{above: lastRow}
	case !r.rule.HasHeader(t.used(0), r.columns):
		return header{names: r.givenNames(t), above: t.rows[0].number - 1}
	case len(r.columns) > 0 && r.rule == grid.StatedHeader:
		return header{names: r.givenNames(t), above: t.rows[0].number, row: newHeaderRow(t.rows[0].names)}
	}
	return r.namingRow(t)
}

// namingRow returns the header of a sheet that names its columns.
func (r *reader) namingRow(t *top) header {
	at, isWanted := r.wantedRow(t)
	if !isWanted && r.readsAll && r.rule != grid.StatedHeader { // no one skip suits every sheet
		at = t.belowPlainTitles()
	}
	h := header{names: t.rows[at].names, above: t.rows[at].number, row: newHeaderRow(t.rows[at].names)}
	if !isWanted {
		h.likelier = r.rowWithAllColumns(t)
	}
	switch {
	case at > 0:
		h.note = grid.BelowTitles(at)
	case isWanted || r.rule == grid.StatedHeader:
	case t.beginsWithTitle():
		h.doubt = t.refuseTitle(r.readsAll && len(r.book.sheets) > 1)
	case grid.HasValues(grid.Keys(t.used(0))):
		h.note = grid.LooksLikeData
	}
	return h
}

// givenNames returns the names of the columns option, or else numbered ones, for the columns that the top uses.
func (r *reader) givenNames(t *top) []value.Member {
	names := make([]value.Member, t.left)
	for _, name := range r.columns {
		names = append(names, value.Member{Key: name})
	}
	for len(r.columns) == 0 && len(names) < t.right {
		names = append(names, value.Member{Key: grid.Numbered(len(names))})
	}
	return names
}

// wantedRow returns the first row that names a wanted column, if only titles stand above it.
func (r *reader) wantedRow(t *top) (row int, ok bool) {
	wanted := r.demand.Fields
	var above []grid.Title
	for i, c := range t.rows {
		isWanted := grid.Matches(c.names, wanted) > 0
		if isWanted && (i == 0 || grid.IsHeaderBelow(t.rows[0].names, above, t.used(i), wanted)) {
			return i, true
		}
		standsApart := i+1 < len(t.rows) && t.rows[i+1].number > c.number+1
		above = append(above, grid.Title{Filled: grid.Filled(c.names), StandsApart: standsApart})
	}
	return 0, false
}

// rowWithAllColumns returns the number of the first row that names all columns that the mapping needs, or 0.
func (r *reader) rowWithAllColumns(t *top) int32 {
	wanted := r.demand.Fields
	for _, c := range t.rows {
		if grid.NeedsColumns(wanted) && grid.CheckColumns(c.names, wanted) == nil {
			return c.number
		}
	}
	return 0
}

// nameColumns gives the columns up to width names that differ. One that the header does not name is
// numbered, and is only a field of the rows that have a value in it, unless the mapping reads it.
// Each value is what an empty cell of the column gives.
func (r *reader) nameColumns(header []value.Member, width int) []value.Member {
	var named []value.Member
	for _, name := range header {
		if !isBlank(name.Key) {
			named = append(named, value.Member{Key: name.Key, Value: value.NewNull()})
		}
	}
	grid.RenameRepeats(named)
	taken := map[string]bool{}
	for _, name := range named {
		taken[name.Key] = true
	}
	names := make([]value.Member, max(width, len(header)))
	for column := range names {
		if column < len(header) && !isBlank(header[column].Key) {
			names[column], named = named[0], named[1:]
			continue
		}
		name := grid.Numbered(column)
		for n := 2; taken[name]; n++ {
			name = grid.Numbered(column) + "_" + strconv.Itoa(n)
		}
		names[column].Key = name
		if r.demand.Fields.Root.Child(name) != nil {
			names[column].Value = value.NewNull()
		}
	}
	return names
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }
