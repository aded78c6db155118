package format

import (
	"errors"
	"slices"

	"github.com/evmap/evmap/pkg/mapping"
)

// Extra is an expression that a destination wants evaluated for each record. It
// sees the output event's fields first, and then those of the event that the
// last step read, behind that step's mask. If it fails, the event is rejected.
type Extra struct {
	mapping.Expr
	// Condition says that it has to give a bool or null, and that null is false.
	Condition bool
}

// Asker is a Destination that needs more of each event than what is written.
type Asker interface {
	// Extras returns what it needs under these output options. It is for Check to report any fault in them.
	Extras(Options) []Extra
}

// Index returns the place of the same expression among extras, or -1.
func (e Extra) Index(extras []Extra) int {
	return slices.IndexFunc(extras, func(other Extra) bool {
		return other.Text == e.Text && other.Condition == e.Condition
	})
}

// PlaceOf returns the index of an extra's value in Record.Extras.
func (l Layout) PlaceOf(extra Extra) (int, error) {
	place := extra.Index(l.Extras)
	if place < 0 {
		return 0, ErrNotCompiledFor
	}
	return place, nil
}

// ErrNotCompiledFor is the error of a destination that needs something of a program which was not told of it.
var ErrNotCompiledFor = errors.New("the program was not compiled for this destination; name it in Options.For")
