package translate

import (
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/lang/syntax"
)

// Contained makes an event of each child of a container, or of the container
// itself. A query may also read what stands outside all events.
func Contained(container string, children bool, queries []string) XMLEvents {
	outer := parseLocation(container)
	events := XMLEvents{Each: XPath(container)}
	switch {
	case children && outer == nil:
		events.Each = XPath("(" + container + ")/*")
	case children:
		events.Each = XPath(strings.TrimSpace(container) + "/*")
	}
	sight := sight{container: outer, children: children}
	for _, query := range queries {
		if paths := absolutePaths(query); paths != nil {
			sight.paths = append(sight.paths, paths...)
		} else {
			sight.paths = append(sight.paths, nil)
		}
	}
	for _, query := range queries {
		events.Fields = append(events.Fields, sight.field(strings.TrimSpace(query)))
	}
	return events
}

// sight decides how much of a document each field has to see. Events stream
// unless one needs its surroundings.
type sight struct {
	container location // nil if its XPath is more than steps
	children  bool
	paths     []location // of all the fields; nil stands for a relative one
}

func (s sight) field(query string) string {
	path := absoluteLocation(query)
	around := Call("xpathAround", syntax.Literal(query))
	if s.children {
		around = Call("xpathAround", syntax.Literal(query), "1")
	}
	switch {
	case s.besideAll(path):
		return "$root." + syntax.Path(path.names()...)
	case s.mayLeave(path) && path[0].deep:
		return Call("either", XPath(query), around) // the event's own value goes first
	case slices.ContainsFunc(absolutePaths(query), s.mayLeave) || climbs(query):
		return around
	}
	return XPath(query)
}

// besideAll reports whether path leaves the way to the containers right below
// the root, so that all events share what it finds.
func (s sight) besideAll(path location) bool {
	way := s.container
	names := path.names()
	if len(way) < 2 || len(names) < 2 || path[0].deep || way[0].deep || way[1].deep {
		return false
	}
	hasSameRoot := way[0].name() == names[0]
	entersOtherChild := way[1].name() != "" && way[1].name() != names[1] && names[1][0] != '@'
	return hasSameRoot && entersOtherChild
}

// mayLeave reports whether an absolute path can lead to a header.
func (s sight) mayLeave(path location) bool {
	way := s.container
	switch {
	case path == nil:
		return false
	case way == nil:
		return true
	case len(way) == 1 && !way[0].deep: // the root has nothing beside it
		return false
	case path.enters(way[len(way)-1]):
		// On the way there, a predicate may ask about a header.
		inside := placeOf(way[len(way)-1], path)
		return slices.ContainsFunc(path[:max(inside, 0)], xpathStep.asksAboutChildren)
	case s.isAttributeOnTheWay(path):
		return false // xpath sees the attributes of ancestors
	case !path[0].deep || placeOf(path[0], way) >= 0 || path.isOneStep():
		return true
	}
	// If every field is below //a, that is the event or a part of it: a mapping reads more than headers.
	return slices.ContainsFunc(s.paths, func(other location) bool { return s.looksElsewhere(other, path) })
}

// placeOf returns the index of the first step in a path that has the name of step, or -1.
func placeOf(step xpathStep, path location) int {
	return slices.IndexFunc(path, func(other xpathStep) bool { return other.name() == step.name() })
}

// isAttributeOnTheWay reports whether path ends at an attribute of the container or of one of its ancestors.
func (s sight) isAttributeOnTheWay(path location) bool {
	last := len(path) - 1
	holder := s.container[:min(len(s.container), last)]
	return strings.HasPrefix(path[last].test, "@") && path[:last].covers(holder)
}

// looksElsewhere reports whether other may find the event somewhere else than at the step that path begins with.
func (s sight) looksElsewhere(other, path location) bool {
	if other == nil {
		return true
	}
	container := s.container[len(s.container)-1]
	if !other.enters(path[0]) {
		return other[0].deep || other.enters(container)
	}
	// That step is an ancestor of the event if the container can follow it.
	mayBeContainer := func(step xpathStep) bool {
		return step.deep || container.name() != "" && step.name() == container.name()
	}
	return slices.ContainsFunc(other[max(placeOf(path[0], other), 0)+1:], mayBeContainer)
}
