package json

import (
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// field takes the step at a value of an object on the way to the events.
func (s *scanner) field(key string, i int, event *format.Event) error {
	depth := len(s.levels) - 1
	object := &s.levels[depth]
	if key != s.Each[object.matched].Name {
		if s.comesAgain(object, key) {
			return format.CameAgain(i, key)
		}
		return s.skip(i)
	}
	if object.passed {
		const reason = "each: %s comes again, after its first value has been read; of equal keys, the last counts"
		return format.Fail(i, reason, message.Quote(key))
	}
	before := s.pos
	err := s.descend(i, object.matched+1, true, event)
	if s.pos > before && depth < len(s.levels) { // the step was taken, and the object is still open
		s.levels[depth].passed = true
	}
	return err
}

// comesAgain reports whether the events in object have been given an earlier value of key.
func (s *scanner) comesAgain(object *level, key string) bool {
	if !object.passed {
		return false
	}
	inRoot := object.rootEarly && s.Root.Root.Child(key) != nil
	inParent := object.parentEarly && s.Parent.Root.Child(key) != nil
	return inRoot || inParent
}

// descend reads a value that matched names of Each lead to. Under a key, a list
// stands for its items, and null for an empty list.
func (s *scanner) descend(i, matched int, underKey bool, event *format.Event) error {
	c := s.at(i)
	if underKey {
		if c == '[' || c == '{' && s.Each[matched-1].Values {
			s.push(level{closer: closerOf(c), items: true, matched: matched}, i)
			return errAgain
		}
		if c == 'n' && s.parser.word(i, "null") != failed {
			s.advance(i + len("null"))
			if !s.KeepEmpty {
				s.arena.Changes[value.NullEach]++
				s.held.active = false // or it would be counted again
			}
			return s.emptyList(i, matched, event)
		}
	}
	if matched < len(s.Each) {
		if c == '{' {
			return s.openObject(i, matched)
		}
		return s.skip(i)
	}
	likeDocument := c == '{' && !underKey && s.at(i-1) == '\n' // i is 0 if the last block ended in the list's bracket
	if likeDocument && !s.levels[0].batch {
		return s.eventOrDocument(i, event)
	}
	return s.event(i, event)
}

// eventOrDocument reads an item that begins in column 1. If it has the first key
// of Each and no comma or bracket follows it, the line before was cut off, and
// this is the next document.
func (s *scanner) eventOrDocument(i int, event *format.Event) error {
	pos, begun, held := s.pos, s.top().begun, s.held // to undo the step
	if err := s.event(i, event); err != nil || !strings.Contains(event.Source, s.firstKey) {
		return err
	}
	next := s.space(s.pos)
	if c := s.at(next); c == ',' || c == s.top().closer {
		return nil
	}
	if s.needsMore(next) {
		s.pos, s.top().begun, s.held = pos, begun, held
		s.parser.fail(next, `"," or "]"`)
		return s.broken()
	}
	problem := format.Reject(s.text, pos, pos, "invalid JSON: the document is cut off")
	s.abandonDocument()
	s.pos = i
	return problem
}

func (s *scanner) openObject(i, matched int) error {
	object := level{closer: '}', matched: matched}
	if matched == len(s.Each)-1 {
		var err error
		object.parent, object.parentEarly, err = s.peek(i, s.Parent, s.parentFields, matched)
		if err != nil {
			return err
		}
	}
	s.push(object, i)
	return errAgain
}

// emptyList meets an empty list where matched names of Each lead, and gives an event for it if that is wanted.
func (s *scanner) emptyList(i, matched int, event *format.Event) error {
	s.found = true
	if !s.KeepEmpty || matched < len(s.Each) {
		return errAgain
	}
	event.Source = s.text[i : i+1]
	event.Value = value.Value{}
	s.fillScopes(event)
	return nil
}
