package plan

import (
	"slices"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/lang/expr"
	"github.com/evmap/evmap/pkg/mapping"
)

// extras evaluates what destinations have asked for. The expressions are compiled
// where the last step reads its event, so that they get the reader's slots and
// the step's mask, but they run once the record is filled.
type extras struct {
	frame  *expr.Frame
	holes  []hole
	values []value.Value

	read    sight       // of the last step
	written value.Value // the output event
	layered bool        // it may differ from the one that was read
}

// sight is what the paths of an expression start from.
type sight struct {
	event, root value.Value
	ancestors   []value.Value
}

func (x *extras) sight() sight { return sight{x.frame.Event, x.frame.Root, x.frame.Ancestors} }

func (x *extras) see(s sight) {
	x.frame.Event = s.event
	x.frame.Root = s.root
	x.frame.Ancestors = s.ancestors
}

// compileExtras marks the event as the one that the last step reads. changes says that the step writes another.
func (b *builder) compileExtras(changes bool) {
	asked := b.plan.input.Extras
	if len(asked) == 0 {
		return
	}
	x := &extras{frame: b.Frame, values: make([]value.Value, len(asked)), layered: changes}
	if changes {
		b.Front = func() value.Value { return x.written }
	}
	for _, extra := range asked {
		x.holes = append(x.holes, hole{b.extra(extra), extra.Text, extra.Pos})
	}
	b.Front = nil
	b.extras = x
	b.layout.Extras = asked
	b.stages = append(b.stages, func(next func()) func() {
		return func() {
			x.read = x.sight()
			next()
		}
	})
}

// withExtraSteps returns the steps with one more for each extra, so that a search of what they read finds its paths.
func (b *builder) withExtraSteps(steps []mapping.Step) []mapping.Step {
	steps = slices.Clip(steps)
	for _, extra := range b.plan.input.Extras {
		steps = append(steps, mapping.Step{Where: &extra.Expr})
	}
	return steps
}

func (b *builder) extra(extra format.Extra) expr.Expr {
	if !extra.Condition {
		return b.Expression(extra.Expr)
	}
	condition := b.Condition(extra.Expr)
	return expr.Expr{Eval: func() value.Value { return value.NewBool(condition()) }}
}

// withExtras returns a function that does what fill does, and also gives the record its extras.
func (b *builder) withExtras(fill func(*format.Record)) func(*format.Record) {
	x := b.extras
	if x == nil {
		return fill
	}
	eventOf := b.outputEvent()
	return func(record *format.Record) {
		fill(record)
		if x.frame.Err != nil {
			return
		}
		if x.layered {
			x.written = x.frame.Arena.Open(eventOf(record))
		}
		record.Extras = x.evaluate()
	}
}

// outputEvent returns a function that gives the event of a record, or Missing if that has no fields.
func (b *builder) outputEvent() func(*format.Record) value.Value {
	a, shape := b.Frame.Arena, b.layout.Shape
	if shape == nil {
		return b.templateEvent()
	}
	return func(record *format.Record) value.Value {
		event, _ := shape.Assemble(a, record.Holes)
		return event
	}
}

// templateEvent is outputEvent for templates, whose first value is read back if their format allows.
func (b *builder) templateEvent() func(*format.Record) value.Value {
	none := func(*format.Record) value.Value { return value.Value{} }
	as, _ := b.plan.input.TemplateFormat(b.plan.mappings[len(b.plan.mappings)-1])
	if as.ReadTemplate == nil {
		return none
	}
	writer, err := as.NewWriter(format.Layout{Templates: b.layout.Templates}, format.Options{})
	if err != nil {
		return none // and the destination's own writer fails too
	}
	a := b.Frame.Arena
	encoder := writer.NewEncoder(a)
	return func(record *format.Record) value.Value {
		counted := a.Changes
		text, _ := encoder.Append(a.Buffer(), record) // a template rejects nothing
		a.Changes = counted
		event, _ := as.ReadTemplate(a.Keep(text))
		return event
	}
}

func (x *extras) evaluate() []value.Value {
	f := x.frame
	outer := x.sight()
	x.see(x.read)
	for i := range x.holes {
		h := &x.holes[i]
		x.values[i] = f.Arena.AsData(h.Eval())
		if f.Err != nil {
			f.Blame(h.name, h.pos)
			break
		}
	}
	x.see(outer)
	return x.values
}
