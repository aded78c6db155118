// Package plan compiles a chain of mappings into what runs for each event: the
// demand on the reader, the steps, and the layout for the writer.
package plan

import (
	"github.com/evmap/evmap/pkg/internal/data/number"
	"github.com/evmap/evmap/pkg/internal/data/path"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/lang/expr"
	"github.com/evmap/evmap/pkg/mapping"
)

// Plan is a chain of mappings that has been checked for one input format. It is
// shared by all workers, each of which compiles an Evaluator of its own.
type Plan struct {
	Demand    format.Demand
	Layout    format.Layout
	UsesIndex bool // events must be numbered, and so be evaluated in order

	mappings []*mapping.Mapping
	tables   []map[string]map[string]value.Value // by mapping
	input    Input
}

// Input is what a plan has to know of its input.
type Input struct {
	Notation   number.Notation
	Namespaces map[string]string // in addition to the first mapping's
	// Streams is that of the input's format.
	Streams func(path.Pattern) bool
}

// New checks a chain of mappings, and returns all their faults as [mapping.Diagnostics].
// The plan that comes with an error is only good for finding further faults.
func New(mappings []*mapping.Mapping, input Input) (*Plan, error) {
	p := &Plan{mappings: mappings, input: input}
	for _, m := range mappings {
		tables := map[string]map[string]value.Value{}
		for _, table := range m.Tables {
			entries := make(map[string]value.Value, len(table.Entries))
			for _, entry := range table.Entries {
				entries[entry.Key] = entry.Value
			}
			tables[table.Name] = entries
		}
		p.tables = append(p.tables, tables)
	}
	b := p.build(new(value.Arena), nil, nil)
	if b.Needs.Ancestors {
		p.input.Streams = nil // only the whole document has them
		b = p.build(new(value.Arena), nil, nil)
	}
	p.Demand, p.Layout, p.UsesIndex = b.demand, b.layout, b.Needs.Index
	return p, b.Faults.Err()
}

// Output takes what becomes of events.
type Output interface {
	// Write takes an output event. An error rejects it.
	Write(*format.Record) error
	// Reject reports that the event at Evaluator.Source failed.
	Reject(error)
	// Filter reports that an event was left out as the mapping asked.
	Filter()
}

// Evaluator runs a plan in one goroutine.
type Evaluator struct {
	// Frame is for the caller to set File, Line and Index in.
	Frame *expr.Frame
	// Source is the text of the event, or of the match of each, that is being evaluated.
	Source string
	// Piped counts the events that each mapping has passed to the next, for its
	// $index. Evaluators that take turns with one output have to share it.
	Piped []int64

	first    func()
	streamed bool
	counts   bool // Run gives one index to each event, as opposed to each match in it
	usesRoot bool
}

// NewEvaluator returns an evaluator whose values live in the arena. With an
// audit it has to be given whole events.
func (p *Plan) NewEvaluator(arena *value.Arena, out Output, audit *expr.PathCheck) *Evaluator {
	return p.build(arena, out, audit).evaluator
}

// Run evaluates one event. The arena must have been reset since the last.
func (e *Evaluator) Run(event *format.Event) {
	f := e.Frame
	f.Generation++
	f.Slots, f.Event, f.InBatch, e.Source = event.Slots, event.Value, event.InBatch, event.Source
	switch {
	case e.streamed:
		f.Root, f.Ancestors = event.Root, append(f.Ancestors[:0], event.Parent)
	case e.usesRoot:
		f.Event = f.Arena.Open(f.Event)
		f.Root = documentOf(f.Arena, f.Event)
	}
	if e.first(); e.counts {
		f.Index++
	}
}

// documentOf returns what $root is for an event that was not found by each.
func documentOf(a *value.Arena, event value.Value) value.Value {
	if event.Kind() == value.Element && event.Node().Name != "" && event.Node().Parent == nil {
		return a.Document(event)
	}
	return event
}

// sourceOf returns the text of a match, if it is still a slice of the input.
func sourceOf(match value.Value, outer string) string {
	text := match.Raw()
	if match.Kind() == value.Element {
		text = match.Node().Source
	}
	if _, inside := value.Offset(outer, text); inside && text != "" && match.Kind() > value.String {
		return text
	}
	return outer
}
