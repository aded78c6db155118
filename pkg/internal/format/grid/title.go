package grid

import (
	"slices"

	"github.com/evmap/evmap/pkg/internal/data/path"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// MostTitles is how many rows may stand above the header that a mapping finds.
const MostTitles = 20

// Title is a row above one that may be the header.
type Title struct {
	Filled      int  // how many of its cells are
	StandsApart bool // an empty row follows it
}

// IsHeaderBelow reports whether a row that names a wanted column is the header, and
// those above it, from the first on, are titles: each has fewer filled cells, or stands apart.
func IsHeaderBelow(first []value.Member, above []Title, row []value.Member, wanted *path.Set) bool {
	// A cell that happens to be the name of an optional column does not make a title of a full row above it.
	if !NeedsColumns(wanted) && Filled(first) >= len(row) {
		return false
	}
	filled := Filled(row)
	return !slices.ContainsFunc(above, func(t Title) bool { return t.Filled >= filled && !t.StandsApart })
}

// BelowTitles returns the note about a header that has been found below some rows.
func BelowTitles(count int) string {
	return "this is the header; skipped " + message.Counted(count, "row") + " above it"
}

// LooksLikeData is the note about a header that is only assumed, and [HasValues].
const LooksLikeData = "this row is taken for the header, though it looks like data; if it is, give -I header=false, " +
	"and if it is a title, -I skip=N"
