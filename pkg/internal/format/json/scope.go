package json

import (
	"slices"
	"unicode/utf8"

	"github.com/evmap/evmap/pkg/internal/data/path"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
)

// scope is the wanted fields of $root or $parent. It is read once, when its
// object is opened, and copied once, if it outlasts that block.
type scope struct {
	fields   value.Value
	borrowed bool // from the block and the scanner's memory
}

// detached returns the scope as it can go into a state. One that came from an
// earlier state stays identical, so that the states compare equal at no cost.
func (s scope) detached() scope {
	if !s.borrowed {
		return s
	}
	return scope{fields: s.fields.Clone()}
}

// fillScopes gives an event of the innermost level its $root and $parent.
func (s *scanner) fillScopes(event *format.Event) {
	holder := len(s.levels) - 1
	if s.levels[holder].items {
		holder--
	}
	parent := &s.levels[holder].parent
	event.Root, event.Parent = s.root.fields, parent.fields
	event.Lasting = !s.root.borrowed && !parent.borrowed
	s.found = true
	s.held.active = false
}

// lookahead is the search of one object for the fields of $root or $parent.
type lookahead struct {
	slots    []value.Value
	eventsAt int  // where the events may begin, once that is known
	done     bool // all the fields came before them
}

// peek returns the wanted fields of the object at i, which it does not use up.
// It stops at the events if it has all the fields by then, and otherwise reads
// past them, which holds them back.
func (s *scanner) peek(i int, set *path.Set, want *wanted, matched int) (found scope, early bool, err error) {
	if want == nil {
		return scope{}, false, nil
	}
	count := len(set.Paths)
	s.peeked = slices.Grow(s.peeked[:0], count)[:count]
	clear(s.peeked)
	l := lookahead{slots: s.peeked, eventsAt: len(s.text)}
	end := s.peekValue(i, want, matched, &l)
	switch reach := s.reach(end); {
	case reach-l.eventsAt > s.MaxEventSize || reach-i > s.longestValue():
		return scope{}, false, format.TooLate(i, s.MaxEventSize)
	case end == failed && !s.cutOff() && s.parser.faultAt > l.eventsAt:
		return scope{}, false, s.lostCount()
	case end == failed:
		return scope{}, false, s.broken()
	case slices.ContainsFunc(l.slots, invalidText):
		return scope{}, false, format.Fail(i, format.InvalidText)
	}
	return scope{fields: set.Root.Assemble(&s.scopes, l.slots), borrowed: true}, l.done, nil
}

func invalidText(v value.Value) bool { return !utf8.ValidString(v.Raw()) }

// peekValue reads the value at i, which matched names of Each lead to, into the slots of want.
func (s *scanner) peekValue(i int, want *wanted, matched int, l *lookahead) int {
	inParts := want != nil && want.slot == path.NoSlot
	if inParts && matched < len(s.Each) && s.at(i) == '{' {
		return s.peekObject(i, want, matched, l)
	}
	_, end := s.read(i, want, l.slots, false, &s.scopes)
	return end
}

// peekObject is peekValue for an object on the way to the events.
func (s *scanner) peekObject(i int, want *wanted, matched int, l *lookahead) int {
	i = s.space(i + 1)
	for s.at(i) != '}' {
		key, start := s.key(i)
		if start == failed {
			return failed
		}
		matchedBelow := len(s.Each) // off the way, there is nothing more to match
		if key == s.Each[matched].Name {
			matchedBelow = matched + 1
			l.eventsAt = min(l.eventsAt, start)
			l.done = !slices.ContainsFunc(l.slots, isMissing)
			if l.done {
				return start
			}
		}
		end := s.peekValue(start, want.child(key), matchedBelow, l)
		if end == failed || l.done {
			return end
		}
		i = s.space(end)
		if s.at(i) == ',' {
			i = s.space(i + 1)
		} else if s.at(i) != '}' {
			return s.parser.fail(i, commaOr('}'))
		}
	}
	return i + 1
}

func isMissing(v value.Value) bool { return v.Kind() == value.Missing }
