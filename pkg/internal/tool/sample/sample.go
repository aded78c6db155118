// Package sample holds the beginning of some inputs in memory, so that several
// mappings can be tried on it, in a time that does not grow with the inputs.
package sample

import (
	"cmp"
	"context"
	"time"

	"github.com/evmap/evmap/pkg/engine"
	"github.com/evmap/evmap/pkg/fileio"
	"github.com/evmap/evmap/pkg/internal/format/formats"
)

// Size is the most text that a sample holds.
const Size = 16 << 20

const (
	mostInputs = 2000
	// patience is how long a stream is read for, since it may never end.
	patience = 3 * time.Second
)

// Sample is the beginning of some inputs.
type Sample struct {
	// Partial says that there is more input than the sample holds.
	Partial bool
	heads   []head
	size    int // of their text
}

// head is the beginning of one input, as UTF-8. That of a typed input is its rows as JSON.
type head struct {
	engine.Input
	text string
	cut  bool
	lost Outcome // the rows that could not be read

	workbook *workbook // if set, it takes the place of the text
}

// size returns how much of a sample's room the head takes.
func (h head) size() int {
	if h.workbook != nil {
		const compression = 8 // as is usual
		return compression * len(h.workbook.file)
	}
	return len(h.text)
}

// Take reads inputs in the encoding that the program names. It waits for the
// first bytes of a stream until ctx ends.
func Take(ctx context.Context, program *engine.Program, inputs []engine.Input) (*Sample, error) {
	s := new(Sample)
	for _, input := range inputs {
		if err := s.add(ctx, program, input); err != nil {
			return nil, err
		}
		if s.Partial {
			break
		}
	}
	return s, nil
}

// add takes the beginning of an input, or of each of its files if it is an archive.
func (s *Sample) add(ctx context.Context, program *engine.Program, input engine.Input) error {
	unpacking, stop := context.WithCancel(context.WithoutCancel(ctx))
	defer stop()
	stopWaiting := context.AfterFunc(ctx, stop)
	defer stopWaiting()
	for file := range program.Unpack(unpacking, input) {
		if file.Size <= 0 { // a stream has begun, and is now read for a fixed time
			stopWaiting()
		}
		s.Partial = len(s.heads) == mostInputs
		if !s.Partial && file.PassedOver == "" {
			h, err := takeHead(ctx, program, file, Size-s.size)
			if err != nil {
				return &engine.InputError{File: file.Name, Message: fileio.Cause(err).Error()}
			}
			s.heads = append(s.heads, h)
			s.Partial = h.cut
			s.size += h.size()
		}
		if s.Partial {
			break
		}
	}
	return nil
}

// Inputs returns the number of inputs that the sample has a part of.
func (s *Sample) Inputs() int { return len(s.heads) }

// Name returns the name of the first input.
func (s *Sample) Name() string { return cmp.Or(s.first().Name, "the input") }

// Text returns what the sample has of the first input.
func (s *Sample) Text() string { return s.first().text }

// HasOwnFormat reports whether the input fixes its format, as a database does.
func (s *Sample) HasOwnFormat() bool { return s.first().Format != "" }

func (s *Sample) first() head {
	if len(s.heads) == 0 {
		return head{}
	}
	return s.heads[0]
}

// Top returns a sample of at most size bytes of the first input.
func (s *Sample) Top(size int) *Sample {
	h := s.first()
	if h.workbook != nil {
		h.workbook = &workbook{h.workbook.format, h.workbook.file, size}
	}
	if len(h.text) > size {
		h.text = h.text[:size]
		h.cut = true
	}
	return &Sample{Partial: s.Partial || h.cut || len(s.heads) > 1, heads: []head{h}}
}

// CloseDocument turns a document that the sample ends in the middle of into a
// shorter one that is whole, and reports whether there was one.
func (s *Sample) CloseDocument(formatName string) bool {
	f, _ := formats.All().Named(formatName)
	if f.Nesting == nil || len(s.heads) == 0 {
		return false
	}
	h := &s.heads[len(s.heads)-1]
	if !h.cut {
		return false
	}
	text, closed := f.Nesting(h.text).Close(h.text)
	if closed {
		h.text = text
		h.cut = false
	}
	return closed
}
