package engine

import (
	"errors"
	"unicode/utf8"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/lang/expr"
)

// auditedEvents is how many events a path has to match in before it earns a warning.
const auditedEvents = 1000

// audit reads the first events a second time, whole, to find the paths that
// match nothing and the names that are there instead. It usually ends at the
// first event, and costs the workers nothing.
type audit struct {
	paths     expr.PathCheck
	arena     value.Arena
	pipelines map[auditKey]*pipeline
	events    int
	over      bool
}

// auditKey is how a block is read for the audit. An event that is too large to
// build whole is checked by its picked fields, and earns no suggestions.
type auditKey struct {
	reading *reading
	whole   bool
}

const largestAudited = 4 << 20

// Write, Reject and Filter make an audit the plan.Output of its own evaluators.
func (a *audit) Write(*format.Record) error { a.events++; return nil }
func (a *audit) Reject(error)               { a.events++ }
func (a *audit) Filter()                    { a.events++ }

func (r *run) auditBlock(b block) {
	a := &r.audit
	if a.over || r.reporter.Warn == nil {
		return
	}
	demand := b.source.reading.plan.Demand
	whole := demand.Whole || demand.Documents || len(b.text) <= largestAudited
	p := r.auditPipeline(auditKey{b.source.reading, whole})
	if a.over = a.paths.Done(); a.over {
		return
	}
	p.evaluator.Frame.File = b.source.Name
	p.scanner.Reset(b.text, b.state, b.last)
	for !a.paths.Done() && a.events < auditedEvents {
		a.arena.Reset()
		clear(p.event.Slots)
		err := p.scanner.Next(&p.event)
		if problem, ok := errors.AsType[*format.Problem](err); err != nil && (!ok || problem.Severity == format.Fatal) {
			return
		}
		if err == nil && utf8.ValidString(p.event.Source) {
			if !whole {
				p.event.Value = demand.Fields.Root.Assemble(&a.arena, p.event.Slots)
			}
			p.evaluator.Run(&p.event)
		}
	}
	r.finishAudit()
}

func (r *run) auditPipeline(key auditKey) *pipeline {
	a, of := &r.audit, key.reading
	if p := a.pipelines[key]; p != nil {
		return p
	}
	demand := of.plan.Demand
	demand.Whole = key.whole
	reader, _ := r.program.newReader(of.format, demand) // the same options have made a reader before
	p := &pipeline{scanner: reader.NewScanner(&a.arena), evaluator: of.plan.NewEvaluator(&a.arena, a, &a.paths)}
	p.event.Slots = make([]value.Value, len(demand.Fields.Paths))
	p.evaluator.Frame.Line = func() int64 { return 1 }
	if a.pipelines == nil {
		a.pipelines = map[auditKey]*pipeline{}
	}
	a.pipelines[key] = p
	return p
}

func (r *run) finishAudit() {
	if a := &r.audit; !a.over {
		a.over, a.pipelines = true, nil
		for _, warning := range a.paths.Warnings() {
			r.warn(warning)
		}
	}
}
