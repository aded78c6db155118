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
	stages    []stage
	write     func()        // the last stage, if a step writes its result itself
	shape     *format.Shape // of the event, while the latest map has fixed it
}

func (p *Plan) build(arena *value.Arena, out Output, audit *expr.PathCheck) *builder {
	frame := &expr.Frame{Arena: arena}
	b := &builder{plan: p, out: out, evaluator: &Evaluator{Frame: frame, counts: true}}
	b.demand.Fields = path.NewSet()
	b.Compiler = expr.Compiler{Frame: frame, Fields: b.demand.Fields, FromReader: true, Notation: p.input.Notation, PathCheck: audit}
	for i, m := range p.mappings {
		if i > 0 {
			b.pipe()
		}
		b.mapping(m, i)
		if i == 0 {
			b.finishDemand()
		}
	}
	if b.write == nil {
		b.passThrough()
	}
	b.demand.Whole = b.demand.Whole || b.Needs.Event
	run := b.write
	for _, s := range slices.Backward(b.stages) {
		run = s(run)
	}
	b.evaluator.first = run
	return b
}

func (b *builder) mapping(m *mapping.Mapping, index int) {
	b.Tables, b.Namespaces = b.plan.tables[index], map[string]string{}
	for _, namespace := range m.Namespaces {
		b.Namespaces[namespace.Key] = namespace.Value
	}
	if index == 0 {
		maps.Copy(b.Namespaces, b.plan.input.Namespaces)
	}
	for i := range m.Steps {
		step := &m.Steps[i]
		endsMapping := i == len(m.Steps)-1
		if step.Each != nil {
			b.each(step, index == 0 && i == 0)
		}
		if step.Where != nil {
			b.where(*step.Where)
		}
		if len(step.Set)+len(step.Drop) > 0 {
			b.transform(b.Edits(step), step.Pos, nil)
		}
		switch last := endsMapping && index == len(b.plan.mappings)-1; {
		case step.Map != nil && last:
			b.writeMap(step.Map)
		case step.Map != nil:
			b.mapStage(step.Map)
		case step.Template == nil && step.Choice == nil:
		case last:
			b.writeTemplates(step)
		default:
			b.templateStage(step, m, endsMapping)
		}
		if step.ID != "" && b.write == nil {
			b.remember(step)
		}
	}
}

// finishDemand asks the reader for the $root and $parent of the first mapping.
func (b *builder) finishDemand() {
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
func (b *builder) replaced(shape *format.Shape) { b.Fields, b.FromReader, b.shape = nil, false, shape }

// failed rejects the event if the frame has failed.
func (b *builder) failed(field string, pos mapping.Pos) bool {
	f := b.Frame
	if f.Err == nil {
		return false
	}
	f.Blame(field, pos)
	b.out.Reject(f.Err)
	f.Err = nil
	return true
}

func (b *builder) each(step *mapping.Step, first bool) {
	var streams func(path.Pattern) bool
	if first {
		streams = b.plan.input.Streams
	}
	each := b.Each(*step.Each, step.KeepEmpty, streams)
	if first {
		b.demand.Each, b.demand.KeepEmpty, b.demand.Documents = each.Pattern, step.KeepEmpty, each.Pattern == nil
		b.evaluator.streamed, b.evaluator.counts = each.Pattern != nil, each.Run == nil
	}
	if each.Run == nil {
		return
	}
	b.replaced(nil)
	f, e := b.Frame, b.evaluator
	b.stages = append(b.stages, func(next func()) func() {
		visit := func(match value.Value) {
			event, source := f.Event, e.Source
			f.Event, e.Source = match, sourceOf(match, source)
			next()
			f.Event, e.Source = event, source
			f.Index++
		}
		return func() {
			if !first {
				defer func(index int64) { f.Index = index }(f.Index)
				f.Index = 0
			}
			if each.Pattern != nil && f.Event.Kind() == value.Missing {
				visit(f.Event) // the reader found an empty list
				return
			}
			each.Run(visit)
			b.failed("each", step.Each.Pos)
		}
	})
}

func (b *builder) where(source mapping.Expr) {
	passes := b.Condition(source)
	b.stages = append(b.stages, func(next func()) func() {
		return func() {
			if ok := passes(); b.failed("where", source.Pos) {
				return
			} else if !ok {
				b.out.Filter()
				return
			}
			next()
		}
	})
}

// transform adds a stage that replaces the event, unless computing the new one fails.
func (b *builder) transform(compute func() value.Value, pos mapping.Pos, shape *format.Shape) {
	f := b.Frame
	b.replaced(shape)
	b.stages = append(b.stages, func(next func()) func() {
		return func() {
			if result := compute(); !b.failed("", pos) {
				f.Event = result
				next()
			}
		}
	})
}

func (b *builder) mapStage(node *mapping.Node) {
	a := b.Frame.Arena
	shape, fill := b.holes(node)
	b.transform(func() value.Value {
		v, _ := shape.Assemble(a, fill())
		return v
	}, node.Pos, shape)
}

// remember keeps a step's result for $ID.
func (b *builder) remember(step *mapping.Step) {
	if slices.Contains(b.StepIDs, step.ID) || slices.Contains(expr.Variables(), step.ID) {
		b.Faults.Addf(step.Pos, "the id %s is taken", message.Quote(step.ID))
	}
	f, index := b.Frame, len(b.StepIDs)
	if b.StepIDs = append(b.StepIDs, step.ID); index == len(f.Steps) {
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
	f, e, event := b.Frame, b.evaluator, b.consume()
	pipe := len(e.Piped)
	e.Piped = append(e.Piped, 0)
	b.replaced(nil)
	b.EndMapping()
	b.Notation = number.Notation{}
	b.stages = append(b.stages, func(next func()) func() {
		begin := func(v value.Value, inBatch bool) {
			v = v.Without(value.Flat)
			f.Event, f.Root, f.InBatch, f.Index = v, v, inBatch, e.Piped[pipe]
			next()
			e.Piped[pipe]++
		}
		return func() {
			root, ancestors, inBatch, index := f.Root, f.Ancestors, f.InBatch, f.Index
			f.Ancestors = ancestors[len(ancestors):]
			if v := event(); v.Kind() == value.List {
				for _, item := range f.Arena.Members(v) {
					begin(item.Value, true)
				}
			} else {
				begin(v, false)
			}
			f.Root, f.Ancestors, f.InBatch, f.Index = root, ancestors, inBatch, index
		}
	})
}
