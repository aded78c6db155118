package engine

import (
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/flow/gather"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/lang/expr"
	"github.com/evmap/evmap/pkg/internal/lang/plan"
)

const (
	// checkedEvents is how many events a path has to match in before it earns a warning.
	checkedEvents = 1000
	// largestBuiltWhole is the size of a block past which an event is checked by
	// its picked fields, and earns no suggestions.
	largestBuiltWhole = 4 << 20
)

// pathCheck reads the first events a second time, whole, to find the paths that
// match nothing and the names that are there instead. It usually ends at the
// first event, and costs the workers nothing.
type pathCheck struct {
	paths     expr.PathCheck
	arena     value.Arena
	pipelines map[checkedReading]*pipeline
	current   *pipeline
	steps     []plan.Ordered
	events    int
	cutShort  bool // by a limit, so a path may match in what was not seen
	over      bool
}

// checkedReading is how a block is read for the check.
type checkedReading struct {
	reading *reading
	whole   bool
}

// These methods make a pathCheck the [plan.Output] of its own evaluators.
func (c *pathCheck) Write(*format.Record) error {
	c.events++
	return nil
}

func (c *pathCheck) Reject(err error) {
	c.events++
	c.cutShort = c.cutShort || isLimit(err)
}

func (c *pathCheck) Filter() { c.events++ }

func (c *pathCheck) Hold(step int, event plan.Event) {
	event.Origin = c.current.origin()
	_ = c.steps[step].Push(&event, checkResumer{c, step}) // the run's own step meets the same error
}

// Collect is never called, since in a check each event is a group of its own.
func (*pathCheck) Collect(int, plan.Member) {}

type checkResumer struct {
	*pathCheck
	step int
}

func (checkResumer) EmitGroup(*gather.Group, int64) {}
func (checkResumer) Reject(*gather.Group, string)   {}
func (r checkResumer) End()                         { r.events = checkedEvents }

func (r checkResumer) Emit(event *plan.Event) { r.current.resume(r.step, event) }

func (r *run) checkPaths(b *block) {
	c := &r.pathCheck
	if c.over || r.reporter.Warn == nil {
		return
	}
	demand := b.source.reading.demand
	whole := demand.Whole || demand.Documents || len(b.text) <= largestBuiltWhole
	p := c.pipelineFor(r.program, checkedReading{b.source.reading, whole})
	if c.paths.Done() {
		r.finishPathCheck()
		return
	}
	c.current = p
	p.begin(b)
	p.evaluator.Guard(func() { c.readEvents(demand, whole) }, c.Reject)
	if c.hasSeenEnough() {
		r.finishPathCheck()
	}
}

func (c *pathCheck) hasSeenEnough() bool {
	return c.paths.Done() || c.cutShort || c.events >= checkedEvents
}

// readEvents evaluates the current block, as far as it has to.
func (c *pathCheck) readEvents(demand format.Demand, whole bool) {
	p := c.current
	for !c.hasSeenEnough() {
		switch p.cursor.Next() {
		case format.FoundEnd:
			return
		case format.FoundProblem:
			p.number(p.cursor.Problem)
		case format.FoundEvent:
			event := &p.cursor.Event
			if !whole {
				event.Value = demand.Fields.Root.Assemble(&c.arena, event.Slots)
			}
			p.evaluator.Run(event)
		}
	}
}

func (c *pathCheck) pipelineFor(program *Program, key checkedReading) *pipeline {
	if c.pipelines == nil {
		c.pipelines = map[checkedReading]*pipeline{}
		// The worker still holds the same event, so the check leaves a very large one alone.
		c.arena.Limits = program.limits.arena
		c.arena.Limits.Values /= 8
		c.steps = program.anyPlan.NewSteps(plan.Resources{})
	}
	if c.pipelines[key] == nil {
		of := *key.reading
		of.demand.Whole = key.whole
		of.reader, _ = program.newReader(of.format, of.demand) // the same options have made a reader before
		c.pipelines[key] = newPipeline(&c.arena, &of, c, &c.paths)
	}
	return c.pipelines[key]
}

func (r *run) finishPathCheck() {
	c := &r.pathCheck
	if c.over {
		return
	}
	var warnings []string
	if !c.cutShort {
		warnings = c.paths.Warnings()
	}
	*c = pathCheck{over: true}
	for _, warning := range warnings {
		r.warn(warning)
	}
}
