package xlsx

import (
	"slices"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/grid"
)

// headerRow is the row of a sheet that is its header, to know it by if it comes again.
type headerRow struct {
	names  []value.Member // from column A on
	sorted []string       // those that are not blank
}

// newHeaderRow returns the zero value for a row that data may well repeat: one with a single name, or with values.
func newHeaderRow(names []value.Member) headerRow {
	sorted := sortedNames(names)
	hasTwoNames := len(sorted) > 0 && sorted[0] != sorted[len(sorted)-1]
	if !hasTwoNames || grid.HasValues(grid.Keys(names)) {
		return headerRow{}
	}
	return headerRow{names, sorted}
}

func sortedNames(names []value.Member) []string {
	var sorted []string
	for _, name := range names {
		if !isBlank(name.Key) {
			sorted = append(sorted, name.Key)
		}
	}
	slices.Sort(sorted)
	return sorted
}

// checkForHeader returns nil for a row that is not the header again.
func (b *batch) checkForHeader(arena *value.Arena, stored []cell) error {
	header := &b.table.row
	if !b.mayBeHeader(arena, stored) {
		return nil
	}
	names, err := b.reader.namesOf(stored, &b.texts)
	switch {
	case err != nil:
		return format.Fail(0, "%v", err)
	case !slices.Equal(sortedNames(names), header.sorted):
		return nil
	case !header.hasOrderOf(names):
		return format.Fail(0, "the header comes again with its columns in other places; "+
			"read each table by itself, with -I skip=N and -I footer=N")
	}
	arena.Changes[value.RepeatedHeader]++
	return format.ErrNoEvent
}

// mayBeHeader rules out most rows, by their first text.
func (b *batch) mayBeHeader(arena *value.Arena, stored []cell) bool {
	sorted := b.table.row.sorted
	if len(sorted) == 0 || len(stored) < len(sorted) {
		return false
	}
	for i := range stored {
		if stored[i].kind == numberCell || stored[i].kind == noResultCell {
			continue
		}
		v, _ := b.reader.book.valueOf(arena, &stored[i], &b.texts) // an error comes again when the cell is read
		if !isBlank(v.Raw()) {
			return slices.Contains(sorted, b.reader.trimmed(v.Raw()))
		}
	}
	return false
}

// hasOrderOf reports whether a row with the header's names has each in its column.
func (h *headerRow) hasOrderOf(names []value.Member) bool {
	for column, name := range h.names {
		if !isBlank(name.Key) && (column >= len(names) || names[column].Key != name.Key) {
			return false
		}
	}
	return true
}
