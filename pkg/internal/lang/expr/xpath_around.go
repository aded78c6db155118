package expr

import (
	"cmp"
	"slices"

	"github.com/evmap/evmap/pkg/internal/data/value"
)

func xpathAroundFunction() Function {
	return Function{
		Name: "xpathAround", Params: "path, up?", isVolatile: true,
		Help: "As xpath, but it also sees headers: what stands beside the event and its ancestors, " +
			"except elements of the same name and those that hold another event. " +
			"With up, all that is in the ancestor that many levels up counts as events. Documents are then read whole.",
		Examples: examplesOn(`<order id="7"><line>a</line></order>`, `xpathAround('line/../@id')`, `"7"`),
		build:    buildXPathAround,
	}
}

func buildXPathAround(c *call) Expr {
	query, _ := c.literal(0, "the path")
	f, up := c.Frame, c.count(1, 0)
	var around surroundings
	var view xmlView
	search, err := c.xpathSearch(query, false, func(element value.Value) *xmlView {
		levels, _ := up()
		return view.show(f, around.documentOf(f, element, levels))
	})
	if err != nil {
		return c.fault(0, err)
	}
	c.Needs.Ancestors = true
	event := c.subject(nil)
	event.Args = nil
	return c.onElement(event, search)
}

// surroundings gives events their headers. It sorts the children of an element
// once for each document, so that a long list of events takes linear time.
type surroundings struct {
	generation uint64
	families   map[familyKey]*family
}

type familyKey struct {
	parent       *value.Node
	child, group string // their names
}

// family is the children of one element, as one of them sees the others.
type family struct {
	headers []value.Member
	places  map[*value.Node]int // of each other child, among the headers
}

// documentOf returns a document with the event, its ancestors and their headers.
// The group is the ancestor that is up levels above the event, and has only events in it.
func (s *surroundings) documentOf(f *Frame, event value.Value, up int) value.Value {
	if s.families == nil || s.generation != f.Generation {
		s.generation = f.Generation
		s.families = map[familyKey]*family{}
	}
	document, group := event, event.Node()
	for inner := event.Node(); inner.Name != ""; up-- {
		parent := cmp.Or(inner.Parent, &value.Node{})
		outer := &value.Node{Name: parent.Name, Attrs: parent.Attrs, Parent: parent.Parent}
		outer.Members = []value.Member{{Key: inner.Name, Value: document}}
		if up > 0 {
			group = parent
		} else {
			beside := s.familyOf(parent, inner.Name, group)
			place := beside.places[inner.AsRead()]
			outer.Members = slices.Concat(beside.headers[:place], outer.Members, beside.headers[place:])
		}
		document = outer.Element()
		inner = parent
	}
	return document
}

func (s *surroundings) familyOf(parent *value.Node, child string, group *value.Node) *family {
	key := familyKey{parent, child, group.Name}
	if known := s.families[key]; known != nil {
		return known
	}
	sorted := &family{places: map[*value.Node]int{}}
	for _, m := range parent.Members {
		switch {
		case m.Value.Kind() != value.Element:
		case m.Key == child || holdsLike(m, group):
			sorted.places[m.Value.Node().AsRead()] = len(sorted.headers)
		default:
			sorted.headers = append(sorted.headers, m)
		}
	}
	s.families[key] = sorted
	return sorted
}

// holdsLike reports whether m is or holds an element like group: of its name, and with children if it has any.
func holdsLike(m value.Member, group *value.Node) bool {
	if m.Value.Kind() != value.Element {
		return false
	}
	if m.Key == group.Name && (!m.Value.IsLeaf() || group.Element().IsLeaf()) {
		return true
	}
	return slices.ContainsFunc(m.Value.Node().Members, func(child value.Member) bool { return holdsLike(child, group) })
}
