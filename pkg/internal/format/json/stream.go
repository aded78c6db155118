package json

import (
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/path"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/text/bytescan"
)

// level is a list or object that the scanner is inside of.
type level struct {
	closer  byte
	batch   bool        // the top-level array
	items   bool        // each member stands for the list or object itself
	skip    bool        // has no events, and is only validated
	begun   bool        // a member has been read
	passed  bool        // the key that leads to the events has come
	early   [2]bool     // the fields of $root, and of $parent, all came before it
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
	if bytescan.At(s.text, i) == top.closer {
		return s.closeLevel(i, event)
	}
	if top.begun {
		if bytescan.At(s.text, i) != ',' {
			s.parser.fail(i, `"," or "`+string(top.closer)+`"`)
			return s.broken()
		}
		i = s.space(i + 1)
		if s.stepFrom = i; s.lenient && bytescan.At(s.text, i) == top.closer {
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
		if top.skip {
			return s.skip(i)
		}
		return s.field(key, i, event)
	case top.skip:
		return s.skip(i)
	}
	return s.descend(i, top.matched, false, event)
}

// field takes the step at a value of an object on the way to the events.
func (s *scanner) field(key string, i int, event *format.Event) error {
	at := len(s.levels) - 1
	if object := &s.levels[at]; key != s.Each[object.matched].Name {
		for n, want := range [...]*path.Set{s.Root, s.Parent} {
			if object.passed && object.early[n] && want.Root.Child(key) != nil {
				return format.CameAgain(i, key)
			}
		}
		return s.skip(i)
	}
	pos := s.pos
	err := s.descend(i, s.levels[at].matched+1, true, event)
	if s.pos > pos && at < len(s.levels) {
		s.levels[at].passed = true
	}
	return err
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
	c := bytescan.At(s.text, i)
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
	switch c := bytescan.At(s.text, i); {
	case underKey && (c == '[' || c == '{' && s.Each[matched-1].Values):
		s.push(level{closer: closerOf(c), items: true, matched: matched}, i)
		return errAgain
	case c == 'n' && underKey && s.parser.word(i, "null") != failed:
		s.advance(i + len("null"))
		return s.emptyList(i, matched, event)
	case matched == len(s.Each) && c == '{' && !underKey && s.text[i-1] == '\n' && !s.levels[0].batch:
		return s.eventOrDocument(i, event)
	case matched == len(s.Each):
		return s.event(i, event)
	case c == '{':
		return s.openObject(i, matched)
	}
	return s.skip(i)
}

// eventOrDocument reads an item that begins in column 1. If it has the first key
// of Each and no comma or bracket follows it, the line before was cut off, and
// this is the next document.
func (s *scanner) eventOrDocument(i int, event *format.Event) error {
	pos, begun, held := s.pos, s.top().begun, s.held
	if err := s.event(i, event); err != nil || !strings.Contains(event.Source, s.firstKey) {
		return err
	}
	next := s.space(s.pos)
	if c := bytescan.At(s.text, next); c == ',' || c == s.top().closer {
		return nil
	}
	if next == len(s.text) && !s.last {
		s.pos, s.top().begun, s.held = pos, begun, held
		s.parser.fail(next, `"," or "]"`)
		return s.broken()
	}
	problem := format.Reject(s.text, pos, pos, "invalid JSON: the document is cut off")
	s.state, s.held, s.pos = state{levels: s.levels[:0]}, heldDocument{}, i
	return problem
}

func (s *scanner) openDocument(i int) error {
	if bytescan.At(s.text, i) != '{' {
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
	root, early, err := s.peek(i, s.Root, 0)
	if err != nil {
		return err
	}
	if err = s.openObject(i, 0); err == errAgain { //nolint:errorlint // never wrapped
		s.root, s.found, s.held, s.top().early[0] = root, false, held, early
	}
	return err
}

func (s *scanner) openObject(i, matched int) error {
	object := level{closer: '}', matched: matched}
	if matched == len(s.Each)-1 {
		var err error
		if object.parent, object.early[1], err = s.peek(i, s.Parent, matched); err != nil {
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
	case s.KeepEmpty && !closed.passed && closed.matched == len(s.Each)-1 && s.top().items:
		// An item that lacks its list is kept like one whose list is empty.
		s.levels = append(s.levels, closed)
		defer func() { s.levels = s.levels[:len(s.levels)-1] }()
		return s.emptyList(i, len(s.Each), event)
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
