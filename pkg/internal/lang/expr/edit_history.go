package expr

import (
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/mapping"
)

// history lets the indexes and filters of several edits all see the event as it
// was before the first. An item that is removed then leaves a gap until the last.
type history struct {
	edits     int
	originals map[*value.Node]value.Value // by edited copy; nil while no edit needs them
}

// Edits compiles a step's set and drop into a function that gives the edited event.
func (c *Compiler) Edits(step *mapping.Step) func() value.Value {
	var sets, drops []edit
	var setting, dropping history
	for _, assignment := range step.Set {
		sets = append(sets, c.set(assignment, &setting))
	}
	for _, source := range step.Drop {
		drops = append(drops, c.edit(source, &dropping, false, func(value.Value) value.Value { return value.Value{} }))
	}
	f, a := c.Frame, c.Frame.Arena
	return func() value.Value {
		event := a.AsData(whole(f.Event))
		if event.Kind() == value.Missing { // stands for an empty list
			event = a.Object(a.Mark())
		}
		edited := dropping.run(a, drops, setting.run(a, sets, event))
		if f.Event.Kind() == value.Element {
			return a.Unsettle(edited, f.Event.Node())
		}
		return edited
	}
}

func (h *history) run(a *value.Arena, edits []edit, v value.Value) value.Value {
	for _, edit := range edits {
		v = edit(v)
	}
	if len(h.originals) > 0 {
		v = h.closeGaps(a, v)
		clear(h.originals)
	}
	return v
}

func (h *history) closeGaps(a *value.Arena, v value.Value) value.Value {
	if _, edited := h.originals[v.Node()]; !edited {
		return v
	}
	mark := a.Mark()
	for _, m := range a.Members(v) {
		if m.Value.Kind() != value.Missing {
			a.Push(m.Key, h.closeGaps(a, m.Value))
		}
	}
	return like(a, v, mark)
}

// before returns v as it was before any edit.
func (h *history) before(v value.Value) value.Value {
	if original, edited := h.originals[v.Node()]; edited {
		return original
	}
	return v
}
