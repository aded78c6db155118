package json

import (
	"github.com/evmap/evmap/pkg/internal/format"
)

// level is a list or object that the scanner is inside of. It is at most one of
// batch, items and skip, and otherwise an object on the way to the events.
type level struct {
	closer  byte
	batch   bool // the top-level array
	items   bool // each member stands for the list or object itself
	skip    bool // has no events, and is only validated
	begun   bool // a member has been read
	matched int  // how many names of Each lead here

	// Of an object on the way to the events.
	passed      bool  // the key that leads to them has come
	rootEarly   bool  // the fields of $root all came before it
	parentEarly bool  // and those of $parent
	parent      scope // if it holds the events
}

func skipped(opener byte) level { return level{closer: closerOf(opener), skip: true} }

func (s *scanner) top() *level { return &s.levels[len(s.levels)-1] }

// advance ends a step at offset end.
func (s *scanner) advance(end int) {
	s.pos = end
	if len(s.levels) > 0 {
		s.top().begun = true
	}
}

// push enters the list or object whose bracket is at i.
func (s *scanner) push(l level, i int) {
	s.advance(i + 1)
	s.levels = append(s.levels, l)
}

func (s *scanner) pop() { s.levels = s.levels[:len(s.levels)-1] }

// member takes one step in the innermost level.
func (s *scanner) member(event *format.Event) error {
	if len(s.levels) > format.MaxDepth {
		return format.Fail(s.pos, "%s", newSyntaxError(s.text, s.pos, tooDeep))
	}
	top := s.top()
	i := s.space(s.pos)
	s.stepFrom = i
	if s.at(i) == top.closer {
		return s.closeLevel(i, event)
	}
	if top.begun {
		if s.at(i) != ',' {
			s.parser.fail(i, commaOr(top.closer))
			return s.broken()
		}
		i = s.space(i + 1)
		s.stepFrom = i
		if s.lenient && s.at(i) == top.closer {
			return s.closeLevel(i, event)
		}
	}
	switch {
	case top.batch:
		return s.document(i, event)
	case top.closer == '}':
		var key string
		key, i = s.key(i)
		if i == failed {
			return s.broken()
		}
		if top.items {
			return s.descend(i, top.matched, false, event)
		}
		if top.skip {
			return s.skip(i)
		}
		return s.field(key, i, event)
	case top.skip:
		return s.skip(i)
	}
	return s.descend(i, top.matched, false, event)
}

// key reads a key and returns where its value begins.
func (s *scanner) key(i int) (string, int) {
	key, end := s.parser.key(i)
	if end == failed && s.lenient && !s.cutOff() {
		r := repairer{text: s.text}
		end = r.key(i)
		if end == failed {
			return "", s.parser.fail(r.faultAt, r.expected)
		}
		quoted, err := s.strict.Parse(string(r.out))
		if err != nil {
			return "", s.parser.fail(end-1, "valid escapes in the key that ends here")
		}
		key = s.scopes.Text(quoted)
	}
	if end == failed {
		return "", failed
	}
	return key, s.space(end)
}

// skip validates a value that holds no event, and enters it if it is not all there.
func (s *scanner) skip(i int) error {
	c := s.at(i)
	_, end := s.read(i, nil, nil, false, s.arena)
	switch {
	case end != failed:
		s.advance(end)
	case isOpener(c) && s.parser.expected != tooDeep:
		// A fault inside is met again there, at a place that does not depend on the block.
		s.push(skipped(c), i)
	default:
		return s.broken()
	}
	return errAgain
}

func (s *scanner) closeLevel(i int, event *format.Event) error {
	closed := *s.top()
	s.pop()
	s.pos = i + 1
	switch {
	case closed.batch || closed.skip:
	case closed.items:
		if !closed.begun {
			return s.emptyList(i, closed.matched, event)
		}
	case closed.matched == 0:
		return s.closeDocument(i + 1)
	case s.KeepEmpty && !closed.passed && closed.matched == len(s.Each)-1 && s.top().items:
		// An item that lacks its list is kept like one whose list is empty.
		s.levels = append(s.levels, closed)
		defer s.pop()
		return s.emptyList(i, len(s.Each), event)
	}
	return errAgain
}
