package plan

import (
	"maps"
	"slices"

	"github.com/evmap/evmap/pkg/internal/data/number"
	"github.com/evmap/evmap/pkg/internal/data/path"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/lang/expr"
	"github.com/evmap/evmap/pkg/internal/text/message"
	"github.com/evmap/evmap/pkg/mapping"
)

// stage is one part of a step. Given what follows it, it returns what to run for
// an event in the frame, which calls next once for each event that it passes on.
type stage func(next func()) func()

// builder compiles the stages of all steps in order.
type builder struct {
	expr.Compiler
	plan      *Plan
	out       Output
	evaluator *Evaluator

	demand    format.Demand
	layout    format.Layout
	numbering Numbering
	ordered   []func(Resources) Ordered
	numbered  map[int]bool // see Plan
	serial    bool         // see Plan
	isGated   bool         // a gate has come since the latest group
	groups    []groupAt    // of the mapping

	schemas    Schemas // of the latest mapping
	stages     []stage
	conceal    func()        // nil unless a step masks
	extras     *extras       // nil unless destinations ask for any
	write      func()        // the last stage, if a step writes its result itself
	shape      *format.Shape // of the event, while the latest map has fixed it
	eachVaries bool          // the first step's each may find other matches when it is run again
}

func (p *Plan) build(arena *value.Arena, out Output, check *expr.PathCheck) *builder {
	frame := &expr.Frame{Arena: arena, Ancestors: make([]value.Value, 0, 8)}
	b := &builder{plan: p, out: out, evaluator: &Evaluator{Frame: frame, out: out}, numbered: map[int]bool{}}
	b.demand.Fields = path.NewSet()
	b.layout = format.Layout{PassesOn: true, Untouched: true}
	b.Compiler = expr.Compiler{
		Frame:      frame,
		Fields:     b.demand.Fields,
		FromReader: true,
		World:      p.input.World,
		Notation:   p.input.Notation,
		PathCheck:  check,
		Functions:  p.functions,
	}
	b.concealMasked()
	b.firstMapping()
	for i := 1; i < len(p.mappings); i++ {
		b.laterMapping(i)
	}
	if p.input.Converts {
		b.pipe()
	}
	if b.write == nil {
		b.passThrough()
	}
	b.demand.Whole = b.demand.Whole || b.Needs.Event
	b.demand.Outside = b.Needs.Outside
	run := b.write
	for _, s := range slices.Backward(b.stages) {
		run = s(run)
	}
	b.evaluator.first = b.evaluator.withRoot(run)
	b.evaluator.countMatches = b.evaluator.withRoot(b.evaluator.countMatches)
	return b
}

// concealMasked keeps what any step masks out of the messages of the steps before it.
func (b *builder) concealMasked() {
	var names []mapping.Expr
	for _, m := range b.plan.mappings {
		for i := range m.Steps {
			names = append(names, m.Steps[i].Mask...)
		}
	}
	if names != nil {
		b.conceal = b.Concealer(names)
		b.Needs.Event = true
	}
}

func (b *builder) firstMapping() {
	b.mapping(0)
	b.demandScopes()
	switch {
	case !b.Needs.Index:
		b.numbering = Unnumbered
	case b.eachVaries:
		b.numbering = Uncountable
	default:
		b.numbering = Countable
	}
}

func (b *builder) laterMapping(index int) {
	b.validateLink()
	b.pipe()
	if b.plan.numbered[index] {
		b.number()
	}
	b.Needs.Index = false
	b.mapping(index)
	b.numbered[index] = b.Needs.Index
}

func (b *builder) mapping(index int) {
	m := b.plan.mappings[index]
	b.Tables = b.plan.tables[index]
	b.schemas = b.plan.schemas[index]
	b.Namespaces = map[string]string{}
	for _, namespace := range m.Namespaces {
		b.Namespaces[namespace.Key] = namespace.Value
	}
	if index == 0 {
		maps.Copy(b.Namespaces, b.plan.input.Namespaces)
	}
	if len(m.Steps) == 0 && index == len(b.plan.mappings)-1 {
		b.compileExtras(false)
	}
	for i := range m.Steps {
		endsMapping := i == len(m.Steps)-1
		b.step(&m.Steps[i], place{
			rest:        m.Steps[i:],
			mapping:     m,
			beginsChain: index == 0 && i == 0,
			endsMapping: endsMapping,
			endsChain:   endsMapping && index == len(b.plan.mappings)-1,
		})
	}
	b.validateInput()
	b.checkGroups(m)
	b.endGatedPart()
	b.isGated = false
}

// place is where a step stands.
type place struct {
	rest                                []mapping.Step // of the mapping, from this one on
	mapping                             *mapping.Mapping
	beginsChain, endsMapping, endsChain bool
}

func (b *builder) step(step *mapping.Step, at place) {
	if step.Each != nil {
		b.each(step, at.beginsChain)
	}
	b.validateInput()
	if step.Where != nil {
		b.where(*step.Where)
	}
	if len(step.Unique) > 0 {
		b.unique(step)
	}
	if step.Group != nil {
		b.group(at.rest)
	}
	if step.Limit > 0 {
		b.limit(step.Limit)
	}
	if len(step.Mask) > 0 {
		b.layout.Untouched = false
		b.transform(b.Mask(step.Mask), step.Pos, nil)
	}
	if at.endsChain {
		b.compileExtras(len(step.Set)+len(step.Drop) > 0 || step.Map != nil || step.HasTemplate())
	}
	if len(step.Set)+len(step.Drop) > 0 {
		b.layout.Untouched = false
		b.transform(b.Edits(step), step.Pos, nil)
	}
	if step.Map != nil || step.HasTemplate() {
		b.rebuild(step, at)
	}
	if step.ID != "" && b.write == nil {
		b.remember(step)
	}
}

// rebuild compiles a step's map or template.
func (b *builder) rebuild(step *mapping.Step, at place) {
	b.layout.PassesOn = false
	b.layout.Untouched = false
	switch {
	case step.Map != nil && at.endsChain:
		b.writeMap(step.Map)
	case step.Map != nil:
		b.mapStage(step.Map)
	case at.endsChain && !b.plan.input.Converts:
		b.writeTemplates(step, at.mapping)
	case at.endsMapping:
		b.pipedTemplateStage(step, at.mapping)
	default:
		b.textStage(step)
	}
}

// demandScopes asks the reader for the $root and $parent of the first mapping.
func (b *builder) demandScopes() {
	if !b.evaluator.streamed {
		b.evaluator.usesRoot = b.Needs.Root
		b.demand.Whole = b.demand.Whole || b.Needs.Root
		return
	}
	if len(b.Root.Paths) > 0 {
		b.demand.Root = b.Root
	}
	if len(b.Parent.Paths) > 0 {
		b.demand.Parent = b.Parent
	}
}

// consume notes that a stage replaces the event, and returns a function that gives the old one whole.
func (b *builder) consume() func() value.Value {
	f := b.Frame
	b.Needs.Event = b.Needs.Event || b.FromReader
	return func() value.Value {
		switch event := f.Event; event.Kind() {
		case value.Element:
			return f.Arena.AsData(event.With(value.Whole))
		case value.Missing: // stands for an empty list
			return f.Arena.Object(f.Arena.Mark())
		default:
			return f.Arena.AsData(event)
		}
	}
}

// replaced notes that the event is no longer the one that the reader gave.
func (b *builder) replaced(shape *format.Shape) {
	b.Fields = nil
	b.FromReader = false
	b.shape = shape
}

// failed rejects the event if the frame has failed.
func (b *builder) failed(field string, pos mapping.Pos) bool {
	if b.Frame.Err == nil {
		return false
	}
	b.reject(field, pos)
	return true
}

func (b *builder) reject(field string, pos mapping.Pos) {
	f := b.Frame
	f.Blame(field, pos)
	if b.conceal != nil {
		b.conceal()
	}
	b.out.Reject(f.Err)
	f.Err = nil
}

func (b *builder) where(source mapping.Expr) {
	condition := b.Condition(source)
	b.stages = append(b.stages, func(next func()) func() {
		return func() {
			passes := condition()
			switch {
			case b.failed("where", source.Pos):
			case passes:
				next()
			default:
				b.out.Filter()
			}
		}
	})
}

// transform adds a stage that replaces the event, unless computing the new one fails.
func (b *builder) transform(compute func() value.Value, pos mapping.Pos, shape *format.Shape) {
	f := b.Frame
	b.replaced(shape)
	b.stages = append(b.stages, func(next func()) func() {
		return func() {
			result := compute()
			if !b.failed("", pos) {
				f.Event = result
				next()
			}
		}
	})
}

// remember keeps a step's result for $ID.
func (b *builder) remember(step *mapping.Step) {
	if slices.Contains(b.StepIDs, step.ID) || slices.Contains(expr.Variables(), step.ID) {
		b.Faults.Addf(step.Pos, "the id %s is taken", message.Quote(step.ID))
	}
	f := b.Frame
	index := len(b.StepIDs)
	b.StepIDs = append(b.StepIDs, step.ID)
	if index == len(f.Steps) {
		f.Steps = append(f.Steps, value.Value{})
	}
	b.Needs.Event = b.Needs.Event || b.FromReader
	b.stages = append(b.stages, func(next func()) func() {
		return func() {
			outer := f.Steps[index]
			f.Steps[index] = f.Event
			next()
			f.Steps[index] = outer
		}
	})
}

// pipe adds the stage between two mappings, which does what writing and reading JSON would.
func (b *builder) pipe() {
	f, e := b.Frame, b.evaluator
	event := b.consume()
	b.replaced(nil)
	b.EndMapping()
	b.Notation = number.Notation{}
	b.stages = append(b.stages, func(next func()) func() {
		begin := func(v value.Value, inBatch bool) {
			f.Event = v.Without(value.Flat)
			f.Root = f.Event
			f.InBatch = inBatch
			e.apart(next)
		}
		return func() {
			v := event()
			if v.Kind() == value.List {
				v = f.Arena.Open(v) // which may pass a limit, and so comes before the frame is moved
			}
			outer := e.position()
			f.Ancestors = f.Ancestors[len(f.Ancestors):]
			if v.Kind() == value.List {
				for _, item := range f.Arena.Members(v) {
					begin(item.Value, true)
				}
			} else {
				begin(v, false)
			}
			outer.draws = f.Draws // which go on counting
			e.moveTo(&outer)
		}
	})
}
