package json

import (
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
)

// heldDocument is a document that has given no event yet. While it is small, it
// is scanned again from its start in the next block, so that it can be quoted.
type heldDocument struct {
	active bool
	start  int
	pos    int  // of the step that opened it
	depth  int  // of the levels around it
	begun  bool // of the batch, before that step
}

// hold returns the way back to the document at i, which is about to be opened.
func (s *scanner) hold(i int) heldDocument {
	held := heldDocument{active: true, start: i, pos: s.pos, depth: len(s.levels)}
	held.begun = held.depth > 0 && s.top().begun
	return held
}

// rewind undoes the steps since the held document was opened.
func (s *scanner) rewind() {
	s.pos = s.held.pos
	s.levels = s.levels[:s.held.depth]
	s.root = scope{}
	s.found = false
	if s.held.depth > 0 {
		s.top().begun = s.held.begun
	}
}

// openDocument enters the document at i, in which Each looks for events.
func (s *scanner) openDocument(i int) error {
	if s.at(i) != '{' {
		return s.rejectDocument(i)
	}
	held := s.hold(i)
	root, early, err := s.peek(i, s.Root, s.rootFields, 0)
	if err != nil {
		return err
	}
	err = s.openObject(i, 0)
	if err != errAgain { //nolint:errorlint // never wrapped
		return err
	}
	s.root = root
	s.top().rootEarly = early
	s.found = false
	s.held = held
	return errAgain
}

// rejectDocument steps over a document that is no object.
func (s *scanner) rejectDocument(i int) error {
	_, end := s.read(i, nil, nil, false, s.arena)
	if s.reach(end)-i > s.MaxEventSize {
		return s.tooLarge(i)
	}
	if end == failed {
		return s.broken()
	}
	s.advance(end)
	return s.noEvents(i, end, value.Value{})
}

func (s *scanner) closeDocument(end int) error {
	found, held := s.found, s.held
	s.root = scope{}
	s.found = false
	s.held = heldDocument{}
	switch {
	case found:
		return errAgain
	case !held.active || end-held.start > format.MaxHeld:
		return s.noEvents(end-1, end-1, value.Value{})
	}
	document, _ := s.read(held.start, nil, nil, true, s.arena)
	return s.noEvents(held.start, end, document)
}

// noEvents rejects text[start:end] for lacking the path of Each. document is its value, if that is at hand.
func (s *scanner) noEvents(start, end int, document value.Value) error {
	return format.LacksEach(s.text, start, end, s.Each.Explain(s.arena, document))
}
