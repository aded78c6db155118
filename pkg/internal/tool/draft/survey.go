// Package draft describes a sample of events, and writes a mapping for it: one
// that copies every field, or one that gives output like an example.
package draft

import (
	"cmp"
	"context"
	"encoding/xml"
	"fmt"
	"slices"

	"github.com/evmap/evmap/pkg/engine"
	"github.com/evmap/evmap/pkg/internal/data/number"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
	"github.com/evmap/evmap/pkg/internal/text/message"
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
	format   string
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
	if !options.isExample && s.readLargeDocument(ctx) {
		return s, nil
	}
	err := s.read(ctx)
	if err != nil || s.Outcome.Problem() != nil || len(s.root.members) == 1 {
		if s.titles = s.countTitles(ctx); s.titles > 0 {
			s.options.Input = withSkip(options.Input, s.titles)
			err = s.read(ctx)
		}
	}
	if err == nil && s.Outcome.Written == 0 && s.isCSV() {
		s.header = s.firstRow(ctx)
	}
	switch problem := s.Outcome.Problem(); {
	case err != nil:
		return nil, err
	case s.Outcome.Failure != nil || s.Outcome.Written == 0 && problem != nil:
		return nil, problem
	case s.Outcome.Written == 0 && from.Partial:
		return nil, &engine.InputError{File: from.Name(), Message: "its beginning holds no whole event"}
	}
	return s, nil
}

// readLargeDocument surveys only the beginning of a first document that is too
// large to hold as a tree, and reports whether there is one.
func (s *Survey) readLargeDocument(ctx context.Context) bool {
	const largest = 2 << 20
	if len(s.sample.Text()) <= largest {
		return false
	}
	top := &Survey{sample: s.sample.Top(largest), options: s.options, beyond: s.sample}
	if top.read(ctx) != nil || top.Outcome != (sample.Outcome{}) || !top.sample.CloseDocument(top.format) ||
		top.read(ctx) != nil || top.Outcome.Written == 0 {
		return false
	}
	*s = *top
	return true
}

func (s *Survey) read(ctx context.Context) error {
	m := &mapping.Mapping{Input: s.options.Input}
	if s.options.Each != nil {
		m.Steps = []mapping.Step{{Each: s.options.Each}}
	}
	program, err := engine.Compile([]*mapping.Mapping{m}, engine.Options{MaxEventSize: s.options.MaxEventSize})
	if err != nil {
		return err
	}
	if s.format, err = s.sample.Format(program); err != nil {
		return err
	}
	input := program.InputOptions()
	if s.notation, err = number.NewNotation(input.Text("decimal", ""), input.Character("thousands", "")); err != nil {
		return err
	}
	surveyor := &surveyor{notation: s.notation, xml: s.format == "xml", table: s.isTable(), layout: s.options.isExample, plain: !input.Has("decimal") && !input.Has("thousands")}
	s.root, s.events = new(field), nil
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

func (s *Survey) isTable() bool { return s.isCSV() || s.sample.HasOwnFormat() }

// isAllText reports whether the format has no way to say that a value is a number.
func (s *Survey) isAllText() bool { return s.format != "json" }

// documentPath returns the names that lead from an XML document to what the survey took for an event.
func (s *Survey) documentPath() []string {
	var names []string
	for decoder := sample.NewXMLDecoder(s.sample.Text()); s.format == "xml" && len(names) < 2; {
		token, err := decoder.RawToken()
		if err != nil {
			break
		}
		if start, ok := token.(xml.StartElement); ok {
			names = append(names, start.Name.Local)
		}
	}
	if len(names) == 2 && (names[1] != "event" || names[0] != "root" && names[0] != "events") {
		return names[:1]
	}
	return names
}

// Field is one path of a sample.
type Field struct {
	Path string
	// Types are those of its values, the most frequent first and null last.
	Types []string
	// Fits is the type that all its text can be given without a change, if there is one.
	Fits string
	// Count is how often it occurs, in the Of events or list items that could have it.
	Count, Of int
	// Example is a scalar, or Missing.
	Example value.Value
}

// InputSettings returns the input section that the sample was read with.
func (s *Survey) InputSettings() mapping.Settings { return s.options.Input }

// Partial reports whether there is more input than was surveyed.
func (s *Survey) Partial() bool { return s.sample.Partial }

// Fields returns every path, each ahead of those below it.
func (s *Survey) Fields() []Field {
	var all []Field
	var visit func(f *field, path string, of int)
	visit = func(f *field, path string, of int) {
		if path != "" || f.count() > f.tally[value.Object] {
			described := Field{Path: orEvent(path), Types: f.types(), Count: f.count(), Of: of, Example: f.example}
			if s.isAllText() {
				described.Fits = f.fits()
			}
			all = append(all, described)
		}
		for _, m := range f.members {
			visit(m, m.below(path), of)
		}
		if f.values != nil {
			visit(f.values, orEvent(path)+".*", f.values.count())
		}
		if f.items != nil {
			visit(f.items, orEvent(path)+"[*]", f.items.count())
		}
	}
	visit(s.root, "", s.root.count())
	for _, name := range s.header {
		all = append(all, Field{Path: syntax.Key(name), Types: []string{"string"}})
	}
	return all
}

func (f *field) types() []string {
	kinds := []value.Kind{value.String, value.Number, value.Bool, value.Object, value.List}
	slices.SortStableFunc(kinds, func(a, b value.Kind) int { return cmp.Compare(f.tally[b], f.tally[a]) })
	var names []string
	for _, kind := range append(kinds, value.Null) {
		switch {
		case f.tally[kind] == 0:
		case kind == value.Number && f.tally[wholeNumber] == f.tally[kind]:
			names = append(names, "int")
		default:
			names = append(names, kind.String())
		}
	}
	return names
}

// origin says what the sample is, for the first line of a draft.
func (s *Survey) origin(events int) string {
	name := s.sample.Name()
	if others := s.sample.Inputs() - 1; others > 0 {
		name += " and " + message.Counted(others, "more file")
	}
	switch {
	case s.sample.Partial && events == 1:
		return "the beginning of " + name
	case s.sample.Partial:
		return fmt.Sprintf("the first %d events of %s", events, name)
	case events == 1:
		return "the one event of " + name
	}
	return fmt.Sprintf("the %d events of %s", events, name)
}
