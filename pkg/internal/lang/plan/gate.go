package plan

import (
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/mapping"
)

// A gate is an ordered step that lets an event pass or not, and keeps none.

func (b *builder) unique(step *mapping.Step) {
	key := b.Key(step.Unique)
	hold := b.gate(func(Resources) Ordered { return &uniqueGate{seen: map[string]struct{}{}} })
	b.stages = append(b.stages, func(next func()) func() {
		pass := hold(next)
		return func() {
			text, isNull := key()
			if isNull {
				text = nil
			}
			if !b.failed("unique", step.Unique[0].Pos) {
				pass(value.View(text))
			}
		}
	})
}

func (b *builder) limit(count int64) {
	b.layout.Cut = true
	hold := b.gate(func(Resources) Ordered { return &limitGate{left: count} })
	b.stages = append(b.stages, func(next func()) func() {
		pass := hold(next)
		return func() { pass("") }
	})
}

// gate adds an ordered step. Given what follows that, its result returns the function that takes an event there.
func (b *builder) gate(newStep func(Resources) Ordered) func(next func()) func(key string) {
	f := b.Frame
	step := b.addOrdered(newStep)
	b.endGatedPart()
	b.isGated = true
	return func(next func()) func(key string) {
		b.evaluator.resumes[step] = func(event *Event) {
			f.Event = event.Value
			f.Slots = event.Slots
			next()
		}
		return func(key string) {
			event := b.evaluator.held()
			event.Key = key
			event.Slots = f.Slots
			b.out.Hold(step, event)
		}
	}
}

// endGatedPart notes whether what has been compiled since the latest gate reads
// more than the event, which is all that can wait at a gate.
func (b *builder) endGatedPart() {
	b.serial = b.serial || b.isGated && b.Needs.Context
	b.Needs.Context = false
}

type uniqueGate struct {
	seen map[string]struct{}
	keys value.Arena
}

func (g *uniqueGate) Push(event *Event, out Emitter) error {
	if _, seen := g.seen[event.Key]; seen {
		out.Filter()
		return nil
	}
	if event.Key != "" {
		g.seen[g.keys.Keep(append(g.keys.Buffer(), event.Key...))] = struct{}{}
	}
	out.Emit(event)
	return nil
}

func (*uniqueGate) Flush(Emitter) (bool, error) { return false, nil }

type limitGate struct{ left int64 }

func (g *limitGate) Push(event *Event, out Emitter) error {
	out.Emit(event)
	g.left--
	if g.left == 0 {
		out.End()
	}
	return nil
}

func (*limitGate) Flush(Emitter) (bool, error) { return false, nil }
