package draft

import (
	"fmt"
	"slices"

	"github.com/evmap/evmap/pkg/internal/lang/native"
)

// match is an entry of a draft, and how well it explains the example.
type match struct {
	*native.Entry
	sources  []*source // what its value reads
	constant string    // its value, if that reads nothing
	parts    []match   // one for each of its members

	score  int
	hits   int // fields whose values were found
	misses int // fields whose name was found, with other values
	// indexed says that it reads from fixed places of a list.
	indexed bool
}

func newMatch(v native.Scalar) match { return match{Entry: &native.Entry{Value: v}} }

// add gives the match one more member.
func (m *match) add(part match) {
	m.Members = append(m.Members, part.Entry)
	m.parts = append(m.parts, part)
	m.score += part.score
	m.hits += part.hits
	m.misses += part.misses
}

// doubtf says where the draft is unsure.
func (m match) doubtf(format string, args ...any) {
	m.Above = append(m.Above, todo+fmt.Sprintf(format, args...))
}

func (m match) hasDoubt() bool { return len(m.Above) > 0 }

func (m match) hasSource() bool { return len(m.sources) > 0 }

func (m match) isEach() bool { return len(m.parts) > 0 && m.parts[0].Key == native.EachKey }

// readsItems reports whether a match inside $each uses anything of the items themselves.
func (m match) readsItems() bool {
	isOwn := func(s *source) bool { return !s.origin.isOuter() }
	return m.isEach() || slices.ContainsFunc(m.sources, isOwn) || slices.ContainsFunc(m.parts, match.readsItems)
}

// readsGrandparent reports whether a field of the event reads more than a stream keeps of the document.
func (m match) readsGrandparent() bool {
	return m.reads(func(s *source) bool { return s.origin.parents > 1 })
}

// reads reports whether a field outside any $each has a source that meets a condition.
func (m match) reads(condition func(*source) bool) bool {
	if m.isEach() {
		return false
	}
	partReads := func(part match) bool { return part.reads(condition) }
	return slices.ContainsFunc(m.sources, condition) || slices.ContainsFunc(m.parts, partReads)
}
