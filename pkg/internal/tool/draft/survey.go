// Package draft describes a sample of events, and writes a mapping for it: one
// that copies every field, or one that gives output like an example.
package draft

import (
	"context"
	"slices"

	"github.com/evmap/evmap/pkg/engine"
	"github.com/evmap/evmap/pkg/internal/data/number"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/formats"
	"github.com/evmap/evmap/pkg/internal/tool/sample"
	"github.com/evmap/evmap/pkg/mapping"
)

// Options say how to read a sample.
type Options struct {
	// Input is the input section, which a draft repeats.
	Input mapping.Settings
	// Each, if set, locates the events. Otherwise a draft looks for them.
	Each         *mapping.Expr
	MaxEventSize int

	isExample bool
}

// Survey is what a sample holds.
type Survey struct {
	// Outcome counts the events that were read and those that could not be.
	Outcome sample.Outcome

	sample   *sample.Sample
	options  Options
	format   format.Format
	notation number.Notation
	titles   int // the lines above a CSV header, if the survey found them

	header []string       // of a CSV file without rows
	beyond *sample.Sample // the whole sample, if only the beginning of its first document was surveyed

	root   *field
	events []value.Value // the first
}

// mostEvents is how many events, or items of a list, are kept for comparing values.
const mostEvents = 1000

// Read surveys a sample. It fails if an input is broken, or not one event is good.
func Read(ctx context.Context, from *sample.Sample, options Options) (*Survey, error) {
	s := &Survey{sample: from, options: options}
	if top := s.surveyLargeDocument(ctx); top != nil {
		return top, nil
	}
	if err := s.readBelowTitles(ctx); err != nil {
		return nil, err
	}
	if s.Outcome.Failure != nil {
		return nil, s.Outcome.Failure
	}
	if s.Outcome.Written > 0 {
		return s, nil
	}
	if problem := s.Outcome.Problem(); problem != nil {
		return nil, problem
	}
	if from.Partial {
		return nil, &engine.InputError{File: from.Name(), Message: "its beginning holds no whole event"}
	}
	if s.format.HasHeaderRow {
		s.header = s.firstRow(ctx)
	}
	return s, nil
}

// surveyLargeDocument surveys only the beginning of a first document that is too
// large to hold as a tree. It returns nil if there is none.
func (s *Survey) surveyLargeDocument(ctx context.Context) *Survey {
	const largest = 2 << 20
	if s.options.isExample || len(s.sample.Text()) <= largest {
		return nil
	}
	top := &Survey{sample: s.sample.Top(largest), options: s.options, beyond: s.sample}
	if err := top.read(ctx); err != nil {
		return nil
	}
	endsInFirstEvent := top.Outcome == sample.Outcome{}
	if !endsInFirstEvent || !top.sample.CloseDocument(top.format.Name) {
		return nil
	}
	if err := top.read(ctx); err != nil || top.Outcome.Written == 0 {
		return nil
	}
	return top
}

// read surveys the sample anew, by the present options.
func (s *Survey) read(ctx context.Context) error {
	program, err := s.prepare()
	if err != nil {
		return err
	}
	input := program.InputOptions().Options
	surveyor := &surveyor{
		notation: s.notation,
		plain:    !input.Has("decimal") && !input.Has("thousands"),
		xml:      s.format.HasElements,
		table:    s.isTable(),
		layout:   s.options.isExample,
	}
	s.root = new(field)
	s.events = nil
	s.Outcome, err = s.sample.Events(ctx, program, func(event value.Value) bool {
		if len(s.events) < mostEvents {
			s.events = append(s.events, event.Clone())
		}
		surveyor.arena.Reset()
		surveyor.add(s.root, event)
		return true
	})
	surveyor.finish(s.root)
	return err
}

// prepare returns the program that gives the events as they are, and notes the format and notation that it reads.
func (s *Survey) prepare() (*engine.Program, error) {
	m := &mapping.Mapping{Input: s.options.Input}
	if s.options.Each != nil {
		m.Steps = []mapping.Step{{Each: s.options.Each}}
	}
	program, err := s.compile(m)
	if err != nil {
		return nil, err
	}
	name, err := s.sample.Format(program)
	if err != nil {
		return nil, err
	}
	s.format, _ = formats.All().Named(name) // the program reads no other
	input := program.InputOptions().Options
	s.notation, err = number.NewNotation(input.Text("decimal"), input.Character("thousands"))
	return program, err
}

func (s *Survey) compile(m *mapping.Mapping) (*engine.Program, error) {
	return engine.Compile([]*mapping.Mapping{m}, engine.Options{MaxEventSize: s.options.MaxEventSize})
}

// with returns the survey of the same sample under one more input option.
func (s *Survey) with(ctx context.Context, key, text string) (*Survey, error) {
	other := *s
	other.options.Input = withSetting(s.options.Input, key, text)
	return &other, other.read(ctx)
}

func withSetting(settings mapping.Settings, key, text string) mapping.Settings {
	return append(slices.Clip(settings), mapping.Setting{Key: key, Value: text})
}

// isGiven reports whether the input section has a key.
func (s *Survey) isGiven(key string) bool {
	_, given := s.options.Input.Get(key)
	return given
}

func (s *Survey) isTable() bool { return s.format.HasHeaderRow || s.sample.HasOwnFormat() }

// InputSettings returns the input section that the sample was read with.
func (s *Survey) InputSettings() mapping.Settings { return s.options.Input }

// Partial reports whether there is more input than was surveyed.
func (s *Survey) Partial() bool { return s.sample.Partial }
