package json

import (
	"slices"
	"unicode/utf8"

	"github.com/evmap/evmap/pkg/format"
	"github.com/evmap/evmap/pkg/path"
	"github.com/evmap/evmap/pkg/value"
)

// level is a list or object that the scanner is inside of.
type level struct {
	closer  byte
	batch   bool        // the top-level array
	items   bool        // each member stands for the list or object itself
	skip    bool        // has no events, and is only validated
	begun   bool        // a member has been read
	matched int         // how many names of Each lead here
	parent  value.Value // the wanted fields of an object that holds events
}

func skipped(opener byte) level { return level{closer: closerOf(opener), skip: true} }

func closerOf(opener byte) byte { return opener + ('}' - '{') }

// heldDocument is a document that has given no event yet. While it is small, it
// is scanned again from its start in the next block, so that it can be quoted.
type heldDocument struct {
	active bool
	start  int
	pos    int // of the step that opened it
	depth  int
	begun  bool
}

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

func (s *scanner) rewind() {
	s.pos, s.levels = s.held.pos, s.levels[:s.held.depth]
	s.root, s.found = value.Value{}, false
	if s.held.depth > 0 {
		s.top().begun = s.held.begun
	}
}

// member takes one step in the innermost level.
func (s *scanner) member(event *format.Event) error {
	if len(s.levels) > format.MaxDepth {
		return format.Fail(s.pos, "%s", newSyntaxError(s.text, s.pos, tooDeep))
	}
	top := s.top()
	i := s.space(s.pos)
	s.stepFrom = i
	if byteAt(s.text, i) == top.closer {
		return s.closeLevel(i, event)
	}
	if top.begun {
		if byteAt(s.text, i) != ',' {
			s.parser.fail(i, `"," or "`+string(top.closer)+`"`)
			return s.broken()
		}
		i = s.space(i + 1)
		if s.stepFrom = i; s.lenient && byteAt(s.text, i) == top.closer {
			return s.closeLevel(i, event)
		}
	}
	switch {
	case top.batch:
		return s.document(i, event)
	case top.closer == '}':
		var key string
		if key, i = s.key(i); i == failed {
			return s.broken()
		}
		if top.items {
			return s.descend(i, top.matched, false, event)
		}
		if top.skip || key != s.Each[top.matched].Name {
			return s.skip(i)
		}
		return s.descend(i, top.matched+1, true, event)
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
		if end = r.key(i); end == failed {
			return "", s.parser.fail(r.faultAt, r.expected)
		}
		quoted, err := s.strict.Parse(string(r.out))
		if err != nil {
			return "", s.parser.fail(i, "valid escapes in this key")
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
	c := byteAt(s.text, i)
	_, end := s.read(i, nil, nil, false, s.arena)
	switch {
	case end != failed:
		s.advance(end)
	case (c == '{' || c == '[') && s.parser.expected != tooDeep:
		// A fault inside is met again there, at a place that does not depend on the block.
		s.push(skipped(c), i)
	default:
		return s.broken()
	}
	return errAgain
}

// descend reads a value that matched names of Each lead to. Under a key, a list
// stands for its items, and null for an empty list.
func (s *scanner) descend(i, matched int, underKey bool, event *format.Event) error {
	switch c := byteAt(s.text, i); {
	case underKey && (c == '[' || c == '{' && s.Each[matched-1].Values):
		s.push(level{closer: closerOf(c), items: true, matched: matched}, i)
		return errAgain
	case c == 'n' && underKey && s.parser.word(i, "null") != failed:
		s.advance(i + len("null"))
		return s.emptyList(i, matched, event)
	case matched == len(s.Each):
		return s.event(i, event)
	case c == '{':
		return s.openObject(i, matched)
	}
	return s.skip(i)
}

func (s *scanner) openDocument(i int) error {
	if byteAt(s.text, i) != '{' {
		_, end := s.read(i, nil, nil, false, s.arena)
		if s.reach(end)-i > s.MaxEventSize {
			return s.tooLarge(i)
		} else if end == failed {
			return s.broken()
		}
		s.advance(end)
		return format.Reject(s.text, i, end, "each: %s", s.Each.Explain(s.arena, value.Value{}))
	}
	held := heldDocument{active: true, start: i, pos: s.pos, depth: len(s.levels), begun: len(s.levels) > 0 && s.top().begun}
	root, err := s.peek(i, s.Root, 0)
	if err != nil {
		return err
	}
	if err = s.openObject(i, 0); err == errAgain { //nolint:errorlint // never wrapped
		s.root, s.found, s.held = root, false, held
	}
	return err
}

func (s *scanner) openObject(i, matched int) error {
	object := level{closer: '}', matched: matched}
	if matched == len(s.Each)-1 {
		var err error
		if object.parent, err = s.peek(i, s.Parent, matched); err != nil {
			return err
		}
	}
	s.push(object, i)
	return errAgain
}

func (s *scanner) closeLevel(i int, event *format.Event) error {
	closed := *s.top()
	s.levels, s.pos = s.levels[:len(s.levels)-1], i+1
	switch {
	case closed.batch || closed.skip:
	case closed.items:
		if !closed.begun {
			return s.emptyList(i, closed.matched, event)
		}
	case closed.matched == 0:
		return s.closeDocument(i + 1)
	}
	return errAgain
}

func (s *scanner) emptyList(i, matched int, event *format.Event) error {
	s.found = true
	if !s.KeepEmpty || matched < len(s.Each) {
		return errAgain
	}
	event.Source, event.Value = s.text[i:i+1], value.Value{}
	s.fillScopes(event)
	return nil
}

func (s *scanner) closeDocument(end int) error {
	found, held := s.found, s.held
	s.root, s.found, s.held = value.Value{}, false, heldDocument{}
	switch {
	case found:
		return errAgain
	case !held.active || end-held.start > format.MaxHeld:
		return format.Reject(s.text, end-1, end-1, "each: %s", s.Each.Explain(s.arena, value.Value{}))
	}
	document, _ := s.read(held.start, nil, nil, true, s.arena)
	return format.Reject(s.text, held.start, end, "each: %s", s.Each.Explain(s.arena, document))
}

func (s *scanner) fillScopes(event *format.Event) {
	holder := len(s.levels) - 1
	if s.levels[holder].items {
		holder--
	}
	event.Root, event.Parent = s.root, s.levels[holder].parent
	s.found, s.held.active = true, false
}

// lookahead is the search of one object for the fields of $root or $parent.
type lookahead struct {
	slots    []value.Value
	eventsAt int // where the events may begin, once that is known
	done     bool
}

// peek returns the wanted fields of the object at i, which it does not use up.
// It stops at the events if it has all the fields by then, and otherwise reads
// past them, which holds them back.
func (s *scanner) peek(i int, want *path.Set, matched int) (value.Value, error) {
	if want == nil {
		return value.Value{}, nil
	}
	l := lookahead{slots: make([]value.Value, len(want.Paths)), eventsAt: len(s.text)}
	end := s.peekValue(i, &want.Root, matched, &l)
	switch reach := s.reach(end); {
	case reach-l.eventsAt > s.MaxEventSize || reach-i > max(s.MaxEventSize, format.MaxSkipped):
		return value.Value{}, format.TooLate(i, s.MaxEventSize)
	case end == failed:
		return value.Value{}, s.broken()
	case slices.ContainsFunc(l.slots, invalidText):
		return value.Value{}, format.Fail(i, format.InvalidText)
	}
	return want.Root.Assemble(&s.scopes, l.slots), nil
}

func invalidText(v value.Value) bool { return !utf8.ValidString(v.Raw()) }

func (s *scanner) peekValue(i int, want *path.Node, matched int, l *lookahead) int {
	if want == nil || want.Slot != path.NoSlot || matched == len(s.Each) || byteAt(s.text, i) != '{' {
		_, end := s.read(i, want, l.slots, false, &s.scopes)
		return end
	}
	for i = s.space(i + 1); byteAt(s.text, i) != '}'; {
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
		if i = s.space(i); byteAt(s.text, i) == ',' {
			i = s.space(i + 1)
		} else if byteAt(s.text, i) != '}' {
			return s.parser.fail(i, `"," or "}"`)
		}
	}
	return i + 1
}

func isMissing(v value.Value) bool { return v.Kind() == value.Missing }
