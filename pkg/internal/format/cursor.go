package format

import (
	"errors"
	"unicode/utf8"

	simd "github.com/segmentio/asm/utf8"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/text/bytescan"
)

// Found is what a Cursor has come to.
type Found uint8

// What can be found.
const (
	FoundEnd     Found = iota // of the block, or of the input after a Fatal problem
	FoundEvent                // in Cursor.Event
	FoundAside                // in Cursor.Event.Source
	FoundProblem              // in Cursor.Problem
)

// Cursor drives a Scanner, or [Rows], through a block. Each call of Next resets the arena.
type Cursor struct {
	Event   Event
	Problem *Problem

	arena  *value.Arena
	events interface{ Next(*Event) error }
	text   string
	valid  bool // all of text is UTF-8, so no event has to be checked
	failed bool
}

// NewCursor returns a cursor for scanners that were made with this arena and demand.
func NewCursor(arena *value.Arena, demand Demand) *Cursor {
	return &Cursor{arena: arena, Event: Event{Slots: make([]value.Value, len(demand.Fields.Paths))}}
}

// Scan begins a block of text, as [Scanner.Reset] does.
func (c *Cursor) Scan(scanner Scanner, text string, state State, last bool) {
	scanner.Reset(text, state, last)
	c.events = scanner
	c.text = text
	c.arena.Input = bytescan.NewBlock(text)
	c.valid = simd.Valid(value.Bytes(text))
	c.failed = false
}

// Read begins a batch. The Offset of a problem is then the index of its row.
func (c *Cursor) Read(rows *Rows, batch Batch) {
	rows.reset(batch)
	c.events = rows
	c.text = ""
	c.arena.Input = bytescan.Block{}
	c.valid = true
	c.failed = false
}

// Next moves on. An event whose text is not UTF-8 comes as a problem.
func (c *Cursor) Next() Found {
	if c.failed {
		return FoundEnd
	}
	c.arena.Reset()
	clear(c.Event.Slots)
	guards := c.arena.BeginReading()
	err := c.events.Next(&c.Event)
	c.arena.EndReading(guards)
	if err == nil && c.valid {
		return FoundEvent
	}
	return c.classify(err)
}

// Failed reports whether a Fatal problem has ended the block.
func (c *Cursor) Failed() bool { return c.failed }

func (c *Cursor) classify(err error) Found {
	source := c.Event.Source
	switch {
	case err == nil && utf8.ValidString(source):
		return FoundEvent
	case err == nil:
		offset, _ := value.Offset(c.text, source)
		c.Problem = &Problem{Offset: offset, Source: source, Message: InvalidText}
		return FoundProblem
	case errors.Is(err, ErrAside):
		return FoundAside
	}
	problem, ok := errors.AsType[*Problem](err)
	if !ok {
		return FoundEnd
	}
	c.Problem = problem
	c.failed = problem.Severity == Fatal
	return FoundProblem
}
