package engine

import (
	"context"
	"io"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/formats"
	"github.com/evmap/evmap/pkg/internal/lang/plan"
	"github.com/evmap/evmap/pkg/mapping"
)

// CompileWith is Compile with more rows in the table of formats.
func CompileWith(mappings []*mapping.Mapping, options Options, more ...format.Format) (*Program, error) {
	return compile(mappings, options, append(formats.All(), more...))
}

// ReplaceStep puts another ordered step in the place of one that the plan has.
func (p *Program) ReplaceStep(index int, newStep func(plan.Resources) plan.Ordered) {
	p.anyPlan.Ordered[index] = newStep
}

// Converter returns a function that makes one worker convert the first block of
// an input, as it does beside other workers, and returns the counts.
func (p *Program) Converter(ctx context.Context, input Input) (func() Stats, error) {
	r := p.newRun(ctx, []Input{input}, Reporter{})
	if err := r.open(ctx, []Destination{ToWriter(io.Discard)}); err != nil {
		return nil, err
	}
	r.prepareOrder()
	w := r.takeWorker()
	j := new(job)
	r.takeSource(0).next(ctx, j, func() {})
	return func() Stats {
		w.beginJournal(0)
		w.convert(&j.block, &j.result)
		for i := range r.steps {
			r.passStep(i, j, w, false)
		}
		return j.stats
	}, j.err
}

// Lower sets the limits on an event's values and text, and on what a block gathers before it is written.
func (p *Program) Lower(values, text, held int) {
	p.limits.arena = value.Limits{Values: values, Text: text}
	p.limits.held = held
	p.limits.journal = 100 * held
}
