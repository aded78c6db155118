package xml

import (
	"github.com/evmap/evmap/pkg/internal/data/path"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
)

// level is an element that the scanner is inside of.
type level struct {
	element  value.Value   // with its attributes, and the fields of $parent
	progress path.Progress // zero if it has no events, and is only validated
	batch    bool          // every child is an event
	found    bool          // a child was an event
	prefixed answer        // whether a bare name matches children that have a prefix
	watches  [2]watch      // for $root and for $parent
	peeked   bool          // element has more than its attributes
	detached bool          // borrows nothing from the block
}

func (l *level) mayHoldEvents() bool { return l.batch || l.progress != 0 }

type answer uint8

const (
	unknown answer = iota
	yes
	no
)

// progressAt returns how far Each has matched at the element that begins at i.
func (s *scanner) progressAt(i int) (path.Progress, error) {
	outer := path.Start
	if len(s.levels) > 0 {
		outer = s.top().progress
	}
	if outer == 0 {
		return 0, nil
	}
	end := nameEnd(s.text, i+1)
	node := s.arena.NewNode()
	node.Name = s.text[i+1 : end]
	node.Parent = s.topNode()
	// Only a namespace depends on the attributes. Whoever reads the element next checks the rest of its tag.
	if s.byNamespace || end == len(s.text) {
		node, end, _ = s.startTag(i, s.arena)
	}
	if end == failed {
		return 0, s.broken()
	}
	progress := s.Each.Advance(outer, node)
	if len(s.levels) == 0 {
		return progress, nil
	}
	return s.preferBareNames(i, node, outer, progress)
}

// preferBareNames takes back a step that the element at i has only taken by the name after its prefix,
// if a sibling has that name without one.
func (s *scanner) preferBareNames(i int, node *value.Node, outer, progress path.Progress) (path.Progress, error) {
	top, taken := s.top(), outer<<1&progress
	for n := range s.Each {
		step := &s.Each[n]
		if step.Match != path.Bare || step.Deep || taken&(2<<n) == 0 {
			continue
		}
		if node.Name == step.Name {
			top.prefixed = no
			continue
		}
		if err := s.decidePrefixed(i, node, step.Name); err != nil {
			return 0, err
		}
		if top.prefixed == no {
			progress &^= 2 << n
		}
	}
	return progress, nil
}

// decidePrefixed settles whether name matches the element at i, which has it after a prefix.
func (s *scanner) decidePrefixed(i int, node *value.Node, name string) error {
	top := s.top()
	if top.prefixed != unknown {
		return nil
	}
	own, _ := value.SplitName(node.Name)
	outer, _ := value.SplitName(node.Parent.Name)
	if own == outer {
		top.prefixed = yes
		return nil
	}
	bare, err := s.hasBareSibling(i, name)
	switch {
	case err != nil:
		return err
	case bare:
		top.prefixed = no
	default:
		top.prefixed = yes
	}
	return nil
}

// skip validates an element that holds no event, and enters it if it is not all there.
func (s *scanner) skip(i int, event *format.Event) error {
	_, end := s.read(i, nil, false, s.arena)
	switch {
	case end != failed:
		s.pos = end
		return errAgain
	case s.cutOff():
		return s.open(i, level{}, event)
	}
	return s.broken()
}

// open enters the element at i, after looking ahead for the fields that its events need.
func (s *scanner) open(i int, l level, event *format.Event) error {
	root, err := s.lookAhead(i, &l)
	if err != nil {
		return err
	}
	if err := s.enter(i, l); err != nil {
		return err
	}
	if len(s.levels) == 1 && s.Each != nil {
		s.root = root
		s.heldFrom = i
		s.reached = s.Each[len(s.Each)-1].Deep && l.progress != 0
	}
	s.reached = s.reached || s.Each != nil && s.Each.Holds(l.progress)
	if s.text[s.pos-2] == '/' {
		return s.closeLevel(i, s.pos, event)
	}
	return errAgain
}

// lookAhead gives a level the fields of $parent, and returns $root if the level is the outermost.
func (s *scanner) lookAhead(i int, l *level) (root value.Value, err error) {
	if len(s.levels) == 0 && s.Root != nil && l.progress != 0 {
		root, err = s.peek(i, s.rootPaths(s.text[i+1:nameEnd(s.text, i+1)]), &l.watches[0])
		if err != nil {
			return root, err
		}
		root = s.scopes.Document(root)
	}
	if s.Parent != nil && s.Each.Holds(l.progress) {
		l.element, err = s.peek(i, s.Parent, &l.watches[1])
		l.peeked = true
	}
	return root, err
}

// enter reads the start tag at i and pushes its level.
func (s *scanner) enter(i int, l level) error {
	if len(s.levels) >= format.MaxDepth {
		return format.Fail(i, "invalid XML: %s", tooDeep())
	}
	node, end, _ := s.startTag(i, &s.scopes)
	if end == failed {
		return s.broken()
	}
	if s.Whole && l.mayHoldEvents() { // whose namespaces and XPath see these attributes
		if flaw := s.flawIn(node.Element()); flaw != "" {
			return format.Fail(i, "%s", flaw)
		}
	}
	if !l.peeked {
		l.element = node.Element()
	}
	s.levels = append(s.levels, l)
	s.pos = end
	return nil
}

// closeLevel leaves the innermost element at the tag from start to end.
func (s *scanner) closeLevel(start, end int, event *format.Event) error {
	closed := *s.top()
	s.levels = s.levels[:len(s.levels)-1]
	s.pos = end
	result := errAgain
	if closed.batch {
		result = s.aside(s.text[start:end], event)
	} else if s.KeepEmpty && s.isEmptyList(closed) {
		*event = format.Event{Source: s.text[start:end], Slots: event.Slots, Parent: closed.element, Root: s.root}
		s.found = true
		s.heldFrom = -1
		result = nil
	}
	if len(s.levels) > 0 {
		return result
	}
	if !s.found && s.Each != nil {
		result = s.nothingFound(end)
	}
	s.root = value.Value{}
	s.reached, s.found = false, false
	s.heldFrom = -1
	s.ended = true
	s.rootTag = closed.element.Node().Name
	return result
}

// isEmptyList reports whether an element that has just closed lacks the events that
// it could have had. For events at any depth, that is said of the whole document.
func (s *scanner) isEmptyList(closed level) bool {
	if s.Each[len(s.Each)-1].Deep {
		return len(s.levels) == 0 && s.reached && !s.found
	}
	return !closed.found && s.Each.Holds(closed.progress)
}

// nothingFound reports a document without events that ends at end. XML cannot
// tell an empty list from none, so a document that lacks only the last name is not rejected.
func (s *scanner) nothingFound(end int) error {
	start, document := end, value.Value{}
	if s.heldFrom >= 0 && end-s.heldFrom <= format.MaxHeld {
		start = s.heldFrom
		root, _ := s.read(start, nil, true, s.arena)
		document = s.arena.Document(root)
	}
	problem := format.LacksEach(s.text, start, end, s.Each.Explain(s.arena, document))
	if s.reached {
		problem.Severity = format.NoteIfEmpty
	}
	return problem
}
