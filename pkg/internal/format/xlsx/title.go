package xlsx

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/evmap/evmap/pkg/internal/format/grid"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// widest returns the first row that lacks at most one of the cells that the fullest has, and has more than the first.
func (t *top) widest() candidate {
	most := 0
	for _, c := range t.rows {
		most = max(most, grid.Filled(c.names))
	}
	enough := max(most-1, grid.Filled(t.rows[0].names)+1)
	at := slices.IndexFunc(t.rows, func(c candidate) bool { return grid.Filled(c.names) >= enough })
	return t.rows[max(at, 0)]
}

// beginsWithTitle reports whether the first row names at most half of the columns, and lacks several
// or, in a table of two, the second, with two names below.
func (t *top) beginsWithTitle() bool {
	filled := grid.Filled(t.rows[0].names)
	widest := t.widest()
	width := grid.Filled(widest.names)
	if filled == 1 && width == 2 {
		return len(t.rows[0].names) < len(widest.names) && widest.number == t.rows[1].number &&
			!grid.HasValues(grid.Keys(t.used(1)))
	}
	return width > filled+1 && width >= 2*filled && !t.isBesideFirstTable(widest)
}

// isBesideFirstTable reports whether a row is only wide for what stands right of a table that the first row heads.
// That table has several names without a gap, reaches down to the row, and has an empty column after it.
func (t *top) isBesideFirstTable(wide candidate) bool {
	names := t.rows[0].names[t.left:]
	if len(names) < 2 || grid.Filled(names) < len(names) || grid.HasValues(grid.Keys(names)) {
		return false
	}
	for i, c := range t.rows {
		cells := t.used(i)
		if len(cells) == len(names) || cells[len(names)].Key != "" {
			return false
		}
		goesOn := c.number == t.rows[0].number+int32(i) && grid.Filled(cells[:len(names)]) > 0
		if c.number <= wide.number && !goesOn {
			return false
		}
	}
	return true
}

// belowPlainTitles returns the widest row if that has only names, and each above it a single cell. Otherwise it is 0.
func (t *top) belowPlainTitles() int {
	at := slices.IndexFunc(t.rows, func(c candidate) bool { return grid.Filled(c.names) > 1 })
	if !t.beginsWithTitle() || t.rows[at].number != t.widest().number || grid.HasValues(grid.Keys(t.used(at))) {
		return 0
	}
	return at
}

// likeliest returns the row to suggest as the header. That is the widest, unless it
// looks like data and one above it does not, as when names are merged over two columns.
func (t *top) likeliest() candidate {
	widest := t.widest()
	if !grid.HasValues(grid.Keys(widest.names)) {
		return widest
	}
	for _, c := range t.rows[1:] {
		isWide := 2*grid.Filled(c.names) >= grid.Filled(widest.names)
		if c.number < widest.number && isWide && !grid.HasValues(grid.Keys(c.names)) {
			return c
		}
	}
	return widest
}

// refuseTitle advises no skip that would take rows of data, of this sheet or of others.
func (t *top) refuseTitle(hasCompany bool) error {
	const text = "row %d, %s, is no header: some names are empty; if it is a title, %s, " +
		"or else give -I header=false if it is data, or -I header=true if it is the header all the same"
	first, likeliest := t.rows[0], t.likeliest()
	skip := strconv.Itoa(int(likeliest.number - 1))
	if grid.HasValues(grid.Keys(likeliest.names)) {
		skip = "N"
	}
	advice := "pass over it with -I skip=" + skip
	if hasCompany {
		advice = "name the columns with --select or read this sheet alone with -I skip=" + skip
	}
	title := strings.Join(strings.Fields(strings.Join(grid.Keys(first.names), " ")), " ")
	return fmt.Errorf(text, first.number, message.Quote(title), advice)
}
