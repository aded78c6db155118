package json

import (
	"slices"
	"unicode/utf8"

	"github.com/evmap/evmap/pkg/internal/data/path"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/text/bytescan"
)

// lookahead is the search of one object for the fields of $root or $parent.
type lookahead struct {
	slots    []value.Value
	eventsAt int // where the events may begin, once that is known
	done     bool
}

// peek returns the wanted fields of the object at i, which it does not use up.
// It stops at the events if it has all the fields by then, and otherwise reads
// past them, which holds them back.
func (s *scanner) peek(i int, want *path.Set, matched int) (fields value.Value, early bool, err error) {
	if want == nil {
		return fields, false, nil
	}
	l := lookahead{slots: make([]value.Value, len(want.Paths)), eventsAt: len(s.text)}
	end := s.peekValue(i, &want.Root, matched, &l)
	switch reach := s.reach(end); {
	case reach-l.eventsAt > s.MaxEventSize || reach-i > max(s.MaxEventSize, format.MaxSkipped):
		return fields, false, format.TooLate(i, s.MaxEventSize)
	case end == failed:
		return fields, false, s.broken()
	case slices.ContainsFunc(l.slots, invalidText):
		return fields, false, format.Fail(i, format.InvalidText)
	}
	return want.Root.Assemble(&s.scopes, l.slots), l.done, nil
}

func invalidText(v value.Value) bool { return !utf8.ValidString(v.Raw()) }

func (s *scanner) peekValue(i int, want *path.Node, matched int, l *lookahead) int {
	if want == nil || want.Slot != path.NoSlot || matched == len(s.Each) || bytescan.At(s.text, i) != '{' {
		_, end := s.read(i, want, l.slots, false, &s.scopes)
		return end
	}
	for i = s.space(i + 1); bytescan.At(s.text, i) != '}'; {
		var key string
		if key, i = s.key(i); i == failed {
			return failed
		}
		field, depth := want.Child(key), len(s.Each)
		if key == s.Each[matched].Name {
			l.eventsAt, depth = min(l.eventsAt, i), matched+1
			if l.done = !slices.ContainsFunc(l.slots, isMissing); l.done {
				return i
			}
		}
		if i = s.peekValue(i, field, depth, l); i == failed || l.done {
			return i
		}
		if i = s.space(i); bytescan.At(s.text, i) == ',' {
			i = s.space(i + 1)
		} else if bytescan.At(s.text, i) != '}' {
			return s.parser.fail(i, `"," or "}"`)
		}
	}
	return i + 1
}

func isMissing(v value.Value) bool { return v.Kind() == value.Missing }
