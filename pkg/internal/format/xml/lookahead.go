package xml

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/evmap/evmap/pkg/internal/data/path"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/text/bytescan"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// lookahead is the search of one element for the fields of $root or $parent. It
// stops at the events if it has all the fields by then, and otherwise reads
// past them, which holds them back.
type lookahead struct {
	event    path.Step
	known    []bool // by slot: found, or certain not to come
	children bool   // more than attributes is wanted
	eventsAt int    // where the first event may begin
	stopped  bool
	depth    int // of the searched element's children
	passed   int // how many of those have begun
}

// watch is what remains of a search that has stopped: a wanted child after those that it saw is a repeat.
type watch struct {
	active bool
	seen   int // children still to pass
}

// opened notes that the attributes of an element are known.
func (l *lookahead) opened(want *path.Node) {
	if want == nil {
		return
	}
	for _, child := range want.Children {
		if strings.HasPrefix(child.Name(), "@") {
			l.learn(child)
		}
	}
}

// closed notes that an element has been read to its end.
func (l *lookahead) closed(want *path.Node) {
	if want != nil && want.Use&path.Many == 0 && !l.stopped {
		l.children = true
		l.learn(want)
	}
}

func (l *lookahead) learn(want *path.Node) {
	if want.Slot != path.NoSlot {
		l.known[want.Slot] = true
	}
	for _, slot := range want.Below {
		l.known[slot] = true
	}
}

// stopsAt reports whether the search is over at a child element. It goes on to
// the first event, so that a repeated field ahead of it is noticed.
func (l *lookahead) stopsAt(i, depth int, name string) bool {
	_, local := value.SplitName(name)
	event := l.event.Match == path.Any || name == l.event.Name || local == l.event.Name
	if event {
		l.eventsAt = min(l.eventsAt, i)
	}
	l.stopped = (event || !l.children) && !slices.Contains(l.known, false)
	if !l.stopped && depth == l.depth {
		l.passed++
	}
	return l.stopped
}

// peek returns the element at i with the wanted fields, and does not use it up.
func (s *scanner) peek(i int, want *path.Set, w *watch) (value.Value, error) {
	ahead := lookahead{
		depth:    len(s.levels) + 1,
		event:    s.Each[len(s.Each)-1],
		known:    make([]bool, len(want.Paths)),
		eventsAt: len(s.text),
	}
	s.parser.ahead = &ahead
	element, end := s.read(i, &want.Root, false, &s.scopes)
	s.parser.ahead = nil
	*w = watch{active: ahead.stopped && ahead.children, seen: ahead.passed}
	switch reach := s.reach(end); {
	case reach-ahead.eventsAt > s.MaxEventSize || reach-i > max(s.MaxEventSize, format.MaxSkipped):
		return element, format.TooLate(i, s.MaxEventSize)
	case end == failed:
		return element, s.broken()
	}
	if flaw := s.flawIn(element); flaw != "" {
		return element, format.Fail(i, "%s", flaw)
	}
	return element, nil
}

// flawIn returns what is wrong with the part of an element that has just been read and kept, if anything is.
func (s *scanner) flawIn(element value.Value) string {
	p := &s.parser
	isSpoilt := func(text string) bool { return strings.ContainsRune(text, utf8.RuneError) }
	switch {
	case p.room < 0:
		return "the entities expand to more than " + message.Size(s.MaxEventSize) + "; raise --max-event-size"
	case p.flaw != "" && hasText(element, isSpoilt):
		return p.flaw
	case hasText(element, func(text string) bool { return !utf8.ValidString(text) }):
		return format.InvalidText
	}
	return ""
}

// watchedChild is child inside an element whose fields were taken before its end.
func (s *scanner) watchedChild(i int, event *format.Event) error {
	at, pos := len(s.levels)-1, s.pos
	name := s.text[i+1 : nameEnd(s.text, i+1)]
	watches := s.levels[at].watches
	wants := [...]*path.Set{nil, s.Parent}
	if watches[0].active {
		wants[0] = s.rootPaths(s.topNode().Name)
	}
	for n, w := range watches {
		if w.active && w.seen == 0 && i+1+len(name) < len(s.text) {
			if field, _ := wanted(&wants[n].Root, name); field != nil {
				return format.CameAgain(i, name)
			}
		}
		watches[n].seen = max(w.seen-1, 0)
	}
	err := s.child(i, event)
	if s.pos > pos && at < len(s.levels) {
		s.levels[at].watches = watches
	}
	return err
}

// hasText reports whether any name or text in v passes the test.
func hasText(v value.Value, test func(string) bool) bool {
	if v.Kind() != value.Element || test(v.Raw()) {
		return test(v.Raw())
	}
	inside := func(m value.Member) bool {
		isRemark := m.Key != value.RunKey && m.Value.Node() != nil && !m.IsChild()
		return !isRemark && (test(m.Key) || hasText(m.Value, test))
	}
	return slices.ContainsFunc(v.Node().Attrs, inside) || slices.ContainsFunc(v.Node().Members, inside)
}

// rootPaths returns the paths of $root as seen from inside the root element,
// whose name they may or may not begin with.
func (s *scanner) rootPaths(name string) *path.Set {
	if s.rootName == name {
		return s.inRoot
	}
	s.rootName = strings.Clone(name)
	s.inRoot = path.NewSet()
	_, local := value.SplitName(name)
	for _, node := range s.Root.Paths {
		keys := node.Keys
		if len(keys) > 0 && (keys[0] == name || keys[0] == local) {
			keys = keys[1:]
		}
		s.inRoot.Add(keys, node.Use)
	}
	return s.inRoot
}

// hasBareSibling reports whether an element called name, without a prefix,
// follows among the siblings from i on. It looks no further than format.MaxHeld.
func (s *scanner) hasBareSibling(i int, name string) (bool, error) {
	p := &s.parser
	for start := i; ; {
		if bytescan.At(s.text, i) == '<' && bytescan.At(s.text, i+1) == '/' {
			return false, nil
		}
		if end := nameEnd(s.text, i+1); end < len(s.text) && s.text[i+1:end] == name {
			return true, nil
		}
		_, i = s.read(i, nil, false, s.arena)
		for i != failed && !p.atTag(i) {
			i = p.between(i, false, nil)
		}
		switch {
		case s.reach(i)-start > format.MaxHeld || i == failed && !s.cutOff():
			return false, nil
		case i == failed:
			return false, s.broken()
		}
	}
}
