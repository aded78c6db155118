package engine

import (
	"fmt"

	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/lang/plan"
	"github.com/evmap/evmap/pkg/internal/text/message"
	"github.com/evmap/evmap/pkg/mapping"
)

// reading is a program for one input format. That of the zero Format is for batches.
type reading struct {
	format format.Format
	plan   *plan.Plan
	demand format.Demand
	reader format.Reader // nil for batches
}

// readingFor returns the program for an input format.
func (p *Program) readingFor(f format.Format) (*reading, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if r := p.readings[f.Name]; r != nil {
		return r, nil
	}
	r := &reading{format: f, plan: p.anyPlan}
	var err error
	// Only what each can leave to the reader differs from one format to another.
	if steps := p.mappings[0].Steps; len(steps) > 0 && steps[0].Each != nil {
		r.plan, err = p.newPlan(f)
		if err != nil {
			return nil, err
		}
	}
	r.demand = p.demandOf(r.plan)
	r.reader, err = p.newReader(f, r.demand)
	if err != nil {
		return nil, err
	}
	p.readings[f.Name] = r
	return r, nil
}

func (p *Program) newPlan(f format.Format) (*plan.Plan, error) {
	input := p.planInput
	input.Streams = f.Streams
	return plan.New(p.mappings, input)
}

// demandOf adds to a plan's demand what depends on the options and the output.
func (p *Program) demandOf(of *plan.Plan) format.Demand {
	demand := of.Demand
	demand.MaxEventSize = p.options.MaxEventSize
	demand.Asides = p.keepsAsides() && of.Layout.PassesOn && !of.Layout.Split
	return demand
}

// newReader returns nil for a format that is not text.
func (p *Program) newReader(f format.Format, demand format.Demand) (format.Reader, error) {
	if f.NewReader == nil {
		return nil, nil
	}
	reader, err := f.NewReader(demand, p.input)
	if err == nil && p.input.Has("separator") {
		reader = format.Separated(reader, p.input.Text("separator"), demand.MaxEventSize)
	}
	return reader, err
}

// checkReaders reports options that are wrong for the input's format or, if
// that is not known yet, for the first format that has them.
func (p *Program) checkReaders(faults *mapping.Diagnostics) {
	suspects := map[string]bool{p.input.Choice("format"): true}
	if !p.input.Has("format") {
		for _, s := range p.input.Settings {
			suspects[p.firstToDeclare(s.Key)] = true
		}
	}
	for _, f := range p.formats {
		if suspects[f.Name] {
			_, err := p.newReader(f, p.demandOf(p.anyPlan))
			faults.Add(mapping.Pos{}, err)
		}
	}
}

func (p *Program) firstToDeclare(option string) string {
	for _, f := range p.formats {
		if _, ok := format.FindOption(f.ReadOptions, option); ok {
			return f.Name
		}
	}
	return ""
}

// DetectFormat returns the format that an input which begins with head is read
// as. ended says that there is no more of it.
func (p *Program) DetectFormat(input Input, head string, ended bool) (string, error) {
	if input.Format == "" {
		return p.detector.Detect(input.Name, head, ended)
	}
	readable := p.detector.Formats
	if _, ok := readable.Named(input.Format); !ok {
		hint := message.HintOrList(input.Format, readable.Names())
		return "", fmt.Errorf("there is no input format %s%s", message.Quote(input.Format), hint)
	}
	return input.Format, nil
}
