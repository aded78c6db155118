// Package sample holds the beginning of some inputs in memory, so that several
// mappings can be tried on it, in a time that does not grow with the inputs.
package sample

import (
	"cmp"
	"context"
	"errors"
	"io"
	"time"

	"github.com/evmap/evmap/pkg/engine"
	"github.com/evmap/evmap/pkg/fileio"
	"github.com/evmap/evmap/pkg/internal/data/value"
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
}

// head is the beginning of one input, as UTF-8.
type head struct {
	engine.Input
	text string
	cut  bool
}

// Take reads inputs in the encoding that the program names. It waits for the
// first bytes of a stream until ctx ends.
func Take(ctx context.Context, program *engine.Program, inputs []engine.Input) (*Sample, error) {
	var encoding *fileio.Encoding
	if options := program.InputOptions(); options.Has("encoding") {
		var err error
		if encoding, err = fileio.LookupEncoding(options.Text("encoding", "")); err != nil {
			return nil, err
		}
	}
	s, room := new(Sample), Size
	for i, input := range inputs {
		if s.Partial = s.Partial || i == mostInputs; s.Partial {
			break
		}
		h, err := readHead(ctx, input, encoding, room)
		if err != nil {
			return nil, &engine.InputError{File: input.Name, Message: fileio.Cause(err).Error()}
		}
		s.heads, s.Partial, room = append(s.heads, h), h.cut, room-len(h.text)
	}
	return s, nil
}

type chunk struct {
	data []byte
	err  error
}

func readHead(ctx context.Context, input engine.Input, encoding *fileio.Encoding, limit int) (head, error) {
	chunks, done := make(chan chunk), make(chan struct{})
	defer close(done)
	go pour(input, encoding, func(c chunk) bool {
		select {
		case chunks <- c:
			return c.err == nil
		case <-done:
			return false
		}
	})
	var text []byte
	var deadline <-chan time.Time
	for cancelled := ctx.Done(); len(text) <= limit; {
		select {
		case c := <-chunks:
			if text = append(text, c.data...); errors.Is(c.err, io.EOF) && len(text) <= limit {
				return head{input, value.View(text), false}, nil
			} else if c.err != nil && !errors.Is(c.err, io.EOF) {
				return head{}, c.err
			}
			if cancelled = nil; deadline == nil && input.Size == engine.Stream {
				deadline = time.After(patience)
			}
		case <-deadline:
			return head{input, value.View(text), true}, nil
		case <-cancelled:
			return head{}, ctx.Err()
		}
	}
	return head{input, value.View(text[:limit]), true}, nil
}

// pour passes on an input's text for as long as send takes it.
func pour(input engine.Input, encoding *fileio.Encoding, send func(chunk) bool) {
	text, err := input.Open()
	if err == nil {
		defer text.Close()
		if input.Format == "" {
			if text, err = fileio.Decode(text, encoding); err == nil {
				defer text.Close()
			}
		}
	}
	if err != nil {
		send(chunk{err: err})
		return
	}
	for buf := make([]byte, 64<<10); ; {
		n, err := text.Read(buf)
		if !send(chunk{append([]byte(nil), buf[:n]...), err}) {
			return
		}
	}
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
	if len(h.text) > size {
		h.text, h.cut = h.text[:size], true
	}
	return &Sample{Partial: s.Partial || h.cut || len(s.heads) > 1, heads: []head{h}}
}
