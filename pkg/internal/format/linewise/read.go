package linewise

import (
	"errors"
	"unicode/utf8"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
)

// Parser takes apart events that have nothing to do with each other. It belongs to one scanner.
type Parser interface {
	// Parse fills in the event that has this text, which is never empty. An error rejects
	// the event, unless it is a [Remark]. Its message names places and keys, and no values.
	Parse(text string, event *format.Event) error
}

// Remark is the error of a line that is no event by design. The user gets it as a note.
type Remark string

func (r Remark) Error() string { return string(r) }

// Reader is the [format.Reader] of a format that has a [Parser].
type Reader struct {
	Framing
	NewParser func(*value.Arena) Parser
}

// NewScanner returns a scanner with a parser of its own.
func (r Reader) NewScanner(arena *value.Arena) format.Scanner {
	return &scanner{events: Splitter{Framing: r.Framing}, parser: r.NewParser(arena), arena: arena}
}

type scanner struct {
	events Splitter
	parser Parser
	arena  *value.Arena
}

func (s *scanner) Reset(text string, state format.State, last bool) {
	excess, _ := state.(Excess)
	s.events.Reset(text, excess, last)
}

func (s *scanner) Rest() (int, format.State) {
	if s.events.Excess == (Excess{}) {
		return s.events.Pos, nil
	}
	return s.events.Pos, s.events.Excess
}

func (s *scanner) Next(event *format.Event) error {
	start, end, err := s.events.Next()
	if err != nil {
		return err
	}
	text := s.events.text[start:end]
	event.Source = text
	if !s.events.isPlain() {
		text = s.events.Content(s.arena, text)
	}
	if err := s.parser.Parse(text, event); err != nil {
		return s.report(start, end, err)
	}
	return nil
}

// report returns the problem of the event at start, given its parser's error.
func (s *scanner) report(start, end int, err error) *format.Problem {
	problem := format.Reject(s.events.text, start, end, "%v", err)
	if errors.As(err, new(Remark)) {
		problem.Severity = format.Note
	} else if !utf8.ValidString(problem.Source) { // which may be why it does not fit
		problem.Message = format.InvalidText
	}
	return problem
}

// Build calls a function that pushes as many members as its input has. It holds
// that to the arena's limits, and drops what it has pushed if it fails.
func Build(arena *value.Arena, build func() error) error {
	mark := arena.Mark()
	var err error
	if excess := arena.Within(func() { err = build() }); excess != nil {
		err = excess
	}
	if err != nil {
		arena.Discard(mark)
	}
	return err
}
