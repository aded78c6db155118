package expr

import (
	"slices"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
	"github.com/evmap/evmap/pkg/mapping"
)

// history runs several edits whose indexes and filters all see the event as it
// was before the first. So that items keep their places, one that is removed
// leaves a gap, a member that is Missing, until the last edit is done.
type history struct {
	edits     []edit
	related   []string                    // the names that the step spells out, and so has not misspelt
	originals map[*value.Node]value.Value // by edited copy; nil while no edit needs them
}

// namesIn returns the names in the paths that a step's set and drop have, and that their values read.
func namesIn(step *mapping.Step) []string {
	sources := slices.Clone(step.Drop)
	for _, assignment := range step.Set {
		sources = append(sources, assignment.Path)
		for _, part := range assignment.Value.Text.Parts {
			if part.Expr != nil {
				sources = append(sources, *part.Expr)
			}
		}
	}
	var names []string
	for _, source := range sources {
		tree, err := syntax.Parse(source)
		if err != nil {
			continue // the compiler reports it
		}
		syntax.Walk(tree, func(n *syntax.Node) bool {
			for _, s := range n.Steps {
				names = append(names, s.Key)
			}
			return true
		})
	}
	return names
}

func (h *history) add(e edit) { h.edits = append(h.edits, e) }

// keepOriginals says that the edit being compiled looks at the event as it was.
func (h *history) keepOriginals() {
	if len(h.edits) > 0 {
		h.originals = map[*value.Node]value.Value{}
	}
}

func (h *history) leavesGaps() bool { return h.originals != nil }

func (h *history) run(a *value.Arena, v value.Value) value.Value {
	clear(h.originals)
	for _, edit := range h.edits {
		v = edit(v)
	}
	if len(h.originals) > 0 {
		v = h.closeGaps(a, v)
	}
	return v
}

func (h *history) closeGaps(a *value.Arena, v value.Value) value.Value {
	if _, edited := h.originals[v.Node()]; !edited {
		return v
	}
	element, isXML := value.ElementOf(v)
	if isXML && v.Kind() != value.Element {
		return a.AsData(h.closeGaps(a, element).With(value.Whole))
	}
	members := a.Members(v)
	if isXML {
		members = v.Node().Members
	}
	mark, touched := a.Mark(), false
	for _, m := range members {
		closed := h.closeGaps(a, m.Value)
		touched = touched || closed.Kind() == value.Missing || closed.Node() != m.Value.Node()
		if closed.Kind() != value.Missing {
			a.Push(m.Key, closed)
		}
	}
	if !touched {
		a.Discard(mark)
		return v
	}
	return like(a, v, mark)
}

// record returns edited, which is a copy of v whose members are in the same places.
func (h *history) record(edited, v value.Value) value.Value {
	if h.originals != nil {
		h.originals[edited.Node()] = h.before(v)
	}
	return edited
}

// before returns v as it was before any edit.
func (h *history) before(v value.Value) value.Value {
	if original, edited := h.originals[v.Node()]; edited {
		return original
	}
	return v
}
