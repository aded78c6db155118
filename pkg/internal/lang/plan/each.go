package plan

import (
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/lang/expr"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
	"github.com/evmap/evmap/pkg/mapping"
)

// finder visits the matches of an each in the frame's event.
type finder func(visit func(value.Value))

func (b *builder) each(step *mapping.Step, beginsChain bool) {
	b.layout.Split = true
	b.layout.Untouched = false
	var find finder
	if beginsChain {
		find = b.firstEach(step)
	} else {
		find = b.laterEach(step)
	}
	if find == nil {
		return
	}
	b.replaced(nil)
	f, e := b.Frame, b.evaluator
	b.stages = append(b.stages, func(next func()) func() {
		visit := func(match value.Value) {
			event, source := f.Event, e.Source
			f.Event, e.Source = match, sourceOf(match, source)
			e.apart(next)
			f.Event, e.Source = event, source
			f.Index++
		}
		return func() {
			find(visit)
			b.failed("each", step.Each.Pos)
		}
	})
}

// firstEach leaves as much of the path as it can to the reader, and returns nil
// if that is all of it. Its matches are numbered through the whole input.
func (b *builder) firstEach(step *mapping.Step) finder {
	f, e := b.Frame, b.evaluator
	each := b.Each(*step.Each, step.KeepEmpty, b.plan.input.Streams)
	e.streamed = each.Pattern != nil
	b.demand.Each = each.Pattern
	b.demand.KeepEmpty = step.KeepEmpty
	b.demand.Documents = !e.streamed
	if each.Run == nil {
		return nil
	}
	b.eachVaries = b.Needs.Index || mayVary(*step.Each)
	find := withEmptyLists(f, each)
	count := func(value.Value) { f.Index++ }
	e.countMatches = func() {
		find(count)
		f.Err = nil // Run reports it
	}
	return find
}

// withEmptyLists also visits the event by which a reader says that it found an empty list.
func withEmptyLists(f *expr.Frame, each expr.Each) finder {
	if each.Pattern == nil {
		return each.Run
	}
	return func(visit func(value.Value)) {
		if f.Event.Kind() == value.Missing {
			visit(f.Event)
			return
		}
		each.Run(visit)
	}
}

// laterEach numbers the matches in each event from 0.
func (b *builder) laterEach(step *mapping.Step) finder {
	f := b.Frame
	each := b.Each(*step.Each, step.KeepEmpty, nil)
	if each.Run == nil {
		return nil
	}
	return func(visit func(value.Value)) {
		outer := f.Index
		defer func() { f.Index = outer }() // also if the search passes a limit
		f.Index = 0
		each.Run(visit)
	}
}

// mayVary reports whether an expression can give two values for one event.
func mayVary(source mapping.Expr) bool {
	n, err := syntax.Parse(source)
	if err != nil {
		return false
	}
	varies := false
	syntax.Walk(n, func(n *syntax.Node) bool {
		varies = varies || n.IsCall("now") || n.IsCall("uuid")
		return !varies
	})
	return varies
}
