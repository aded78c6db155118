package sample

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/evmap/evmap/pkg/engine"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/formats"
)

// Outcome is how a mapping fared on a sample.
type Outcome struct {
	Written, Rejected int64
	// FirstRejected and Failure are the first bad event and the first input that could not be read.
	FirstRejected, Failure *engine.InputError
}

// Problem returns the worst that went wrong, or nil.
func (o Outcome) Problem() *engine.InputError { return cmp.Or(o.Failure, o.FirstRejected) }

// Format returns the one format that the program reads the sample as.
func (s *Sample) Format(program *engine.Program) (string, error) {
	var first engine.Input
	for _, h := range s.heads {
		input, err := h.inMemory(program)
		switch {
		case err != nil:
			return "", err
		case format.IsBlank(h.text) && h.workbook == nil:
		case first.Format == "":
			first = input
		case first.Format != input.Format:
			return "", fmt.Errorf("%s is %s, and %s is %s; take one format at a time",
				first.Name, first.Format, input.Name, input.Format)
		}
	}
	return cmp.Or(first.Format, formats.Default().Name), nil
}

// errCut ends an input that goes on beyond the sample, so that no reader takes half an event for a whole one.
var errCut = errors.New("the sample ends here")

type cutReader struct{}

func (cutReader) Read([]byte) (int, error) { return 0, errCut }

func (h head) inMemory(program *engine.Program) (engine.Input, error) {
	if h.workbook != nil {
		return h.workbook.inputFor(program, h.Name), nil
	}
	name, err := program.DetectFormat(h.Input, h.text, true)
	if err != nil {
		return engine.Input{}, &engine.InputError{File: h.Name, Message: err.Error()}
	}
	return engine.Input{Name: h.Name, Format: name, Size: int64(len(h.text)), Open: func() (io.ReadCloser, error) {
		if h.cut {
			return io.NopCloser(io.MultiReader(strings.NewReader(h.text), cutReader{})), nil
		}
		return io.NopCloser(strings.NewReader(h.text)), nil
	}}, nil
}

// Run converts the sample.
func (s *Sample) Run(ctx context.Context, program *engine.Program, out io.Writer) (Outcome, error) {
	var o Outcome
	var inputs []engine.Input
	for _, h := range s.heads {
		input, err := h.inMemory(program)
		if err != nil {
			return Outcome{}, err
		}
		inputs = append(inputs, input)
		o.Rejected += h.lost.Rejected
		o.FirstRejected = cmp.Or(o.FirstRejected, h.lost.FirstRejected)
	}
	stats, err := program.Run(ctx, inputs, out, o.reporter())
	o.Written = stats.Written
	o.Rejected += stats.Rejected
	return o, err
}

// reporter notes the first bad event and the first failure.
func (o *Outcome) reporter() engine.Reporter {
	return engine.Reporter{
		Rejected: func(e *engine.InputError) error {
			o.FirstRejected = cmp.Or(o.FirstRejected, e)
			return nil
		},
		Failed: func(e *engine.InputError) {
			if e.Message != errCut.Error() {
				o.Failure = cmp.Or(o.Failure, e)
			}
		},
	}
}

// Events runs a program that writes JSON lines, and visits each until visit
// returns false. An event is only good until the next.
func (s *Sample) Events(ctx context.Context, program *engine.Program, visit func(value.Value) bool) (Outcome, error) {
	outcome, err := s.Run(ctx, program, visitor(visit))
	if errors.Is(err, errEnough) {
		err = nil
	}
	return outcome, err
}

var errEnough = errors.New("no more events are wanted")

// visitor takes JSON lines, which the engine only ever writes whole.
type visitor func(value.Value) bool

func (visit visitor) Write(block []byte) (int, error) {
	for line := range bytes.Lines(block) {
		if !visit(value.FromJSON(value.View(line[:len(line)-1]))) {
			return 0, errEnough
		}
	}
	return len(block), nil
}
