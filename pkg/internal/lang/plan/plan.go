// Package plan compiles a chain of mappings into what runs for each event: the
// demand on the reader, the steps, and the layout for the writer.
package plan

import (
	"os"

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
	Numbering Numbering
	// Ordered makes the steps at which the plan is split, anew for each run.
	// They are the same for every input format.
	Ordered []func(Resources) Ordered
	// Serial says that events cannot wait at those steps, and so have to be evaluated in order.
	Serial bool
	// LookedUp has the names of the tables that are used.
	LookedUp []string

	mappings  []*mapping.Mapping
	tables    []map[string]expr.Table // by mapping
	schemas   []Schemas               // by mapping
	input     Input
	functions []expr.Function
	numbered  map[int]bool // the later mappings that use $index
}

// Numbering says what it takes to know the first mapping's $index. That comes
// before all steps, so it is cheaper to count its events than to hold them.
type Numbering uint8

// The numberings.
const (
	// Unnumbered is a first mapping that does not use $index.
	Unnumbered Numbering = iota
	// Countable says that [Evaluator.Count] tells how many numbers an event takes.
	Countable
	// Uncountable says that only evaluating the events in order does.
	Uncountable
)

// Input is what a plan has to know of its input, and of formats.
type Input struct {
	World      expr.World
	Notation   number.Notation
	Namespaces map[string]string // in addition to the first mapping's
	// Extras are what the destinations ask of each record.
	Extras []format.Extra
	// Schemas are by mapping, and nil if there are none.
	Schemas []Schemas
	// Streams is that of the input's format.
	Streams func(path.Pattern) bool
	// TemplateFormat returns the format of the template that a mapping ends in, and whether that is a guess.
	TemplateFormat func(*mapping.Mapping) (f format.Format, guessed bool)
	// Converts says that the result of the last mapping's template is read back, to be written in another format.
	Converts bool
}

// New checks a chain of mappings, and returns all their faults as [mapping.Diagnostics].
// The plan that comes with an error is only good for finding further faults.
func New(mappings []*mapping.Mapping, input Input) (*Plan, error) {
	if input.World.Env == nil {
		input.World.Env = os.LookupEnv
	}
	p := &Plan{input: input}
	for i, m := range mappings {
		tables, links := tablesOf(m), linksOf(m)
		p.schemas = append(p.schemas, input.schemasOf(i, len(links))...)
		for _, link := range links {
			p.mappings = append(p.mappings, link)
			p.tables = append(p.tables, tables)
		}
	}
	b := p.build(new(value.Arena), nil, nil)
	p.numbered = b.numbered
	p.functions = b.Functions
	if b.Needs.Ancestors {
		p.input.Streams = nil // only the whole document has them
	}
	if b.Needs.Ancestors || len(p.mappings) > 1 {
		b = p.build(new(value.Arena), nil, nil)
	}
	p.Demand = b.demand
	p.Layout = b.layout
	if p.Layout.Shape != nil {
		p.Layout.Trace = p.trace
	}
	p.LookedUp = b.LookedUp
	p.Numbering = b.numbering
	p.Ordered = b.ordered
	p.Serial = b.serial
	return p, b.Faults.Err()
}

// linksOf returns the chain that a mapping is, which has one link more for each step that rereads.
func linksOf(m *mapping.Mapping) []*mapping.Mapping {
	var links []*mapping.Mapping
	start := 0
	for i, step := range m.Steps {
		if step.Reread {
			link := *m
			link.Steps = m.Steps[start:i]
			link.Output = mapping.Settings{{Key: "format", Value: linkFormat}}
			links = append(links, &link)
			start = i
		}
	}
	last := *m
	last.Steps = m.Steps[start:]
	return append(links, &last)
}

// linkFormat is the one that a chain's mappings pass events on in.
const linkFormat = "json"

func tablesOf(m *mapping.Mapping) map[string]expr.Table {
	tables := map[string]expr.Table{}
	for _, table := range m.Tables {
		tables[table.Name] = expr.NewTable(table)
	}
	return tables
}

// NewEvaluator returns an evaluator whose values live in the arena. With a
// check of paths it has to be given whole events.
func (p *Plan) NewEvaluator(arena *value.Arena, out Output, check *expr.PathCheck) *Evaluator {
	return p.build(arena, out, check).evaluator
}

// NewSteps returns the ordered steps for one run.
func (p *Plan) NewSteps(resources Resources) []Ordered {
	steps := make([]Ordered, len(p.Ordered))
	for i, newStep := range p.Ordered {
		steps[i] = newStep(resources)
	}
	return steps
}
