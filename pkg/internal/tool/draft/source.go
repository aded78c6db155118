package draft

import (
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
)

// pipe stands between an expression and a function that is applied to it.
const pipe = " | "

// source is an expression that a draft could use, with what it gives in each row.
type source struct {
	series
	origin    origin
	path      path
	functions []string // those that follow the path
	names     []string // those of the path, folded
	list      *field   // the list that it reaches into, if any
	change    change
	// respells says that the functions change the text of a row.
	respells bool
}

// origin is where a path starts: at $root, at $group, some times $parent, or else in the row itself.
type origin struct {
	root    bool
	group   bool
	parents int
}

func (o origin) isOuter() bool { return o != origin{} }

// text returns the variables that a path begins with, or "".
func (o origin) text() string {
	if o.root {
		return "$root"
	}
	if o.group {
		return groupVariable
	}
	return strings.Join(slices.Repeat([]string{"$parent"}, o.parents), ".")
}

func (s *source) expression() string {
	start := orEvent(s.path.below(s.origin.text()))
	return strings.Join(append([]string{start}, s.functions...), pipe)
}

// pick returns the source with only some of its rows.
func (s *source) pick(rows []int) *source {
	picked := *s
	picked.series = s.series.pick(rows)
	return &picked
}

// risksChange reports whether a source makes a number of text, some of which is
// more than a number, and no row shows that this is meant.
func (s *source) risksChange() bool {
	givesNumbers := slices.ContainsFunc(s.rows, func(v value.Value) bool { return v.Kind() == value.Number })
	return s.change == retyped && givesNumbers && s.odd != "" && !s.respells
}
