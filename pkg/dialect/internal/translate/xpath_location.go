package translate

import (
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/lang/xpath"
)

// location is an XPath that is only a row of steps.
type location []xpathStep

type xpathStep struct {
	test   string // as it is written, with its predicates
	deep   bool
	parsed xpath.Step
}

// parseXPath returns an empty tree for a query that is invalid, which the compiler of the mapping reports.
func parseXPath(query string) *xpath.Expr {
	tree, err := xpath.Parse(query)
	if err != nil {
		return &xpath.Expr{}
	}
	return tree
}

func locationOf(path *xpath.Expr, query string) location {
	var l location
	for _, s := range path.Steps {
		l = append(l, xpathStep{s.In(query), s.Deep, s})
	}
	return l
}

// parseLocation returns nil for any other kind of XPath, and for one that may pass through more than elements.
func parseLocation(query string) location {
	tree := parseXPath(query)
	takesAnyNode := func(s xpath.Step) bool {
		return s.Test.Kind == xpath.NodeTest && s.Axis != xpath.Self && s.Axis != xpath.Parent
	}
	if !tree.IsLocation() || slices.ContainsFunc(tree.Steps, takesAnyNode) {
		return nil
	}
	return locationOf(tree, query)
}

func absoluteLocation(query string) location {
	if !parseXPath(query).Absolute {
		return nil
	}
	return parseLocation(query)
}

// absolutePaths returns the absolute path that query is, and those that are inside it.
func absolutePaths(query string) []location {
	var paths []location
	for e := range parseXPath(query).All() {
		if e.Absolute && len(e.Steps) > 0 {
			paths = append(paths, locationOf(e, query))
		}
	}
	return paths
}

// climbs reports whether a query may go up or sideways to more than an ancestor's attribute.
func climbs(query string) bool {
	for e := range parseXPath(query).All() {
		if !isAncestorsAttribute(e.Steps) && goesOut(e.Steps) {
			return true
		}
	}
	return false
}

// isAncestorsAttribute reports whether steps are like ../../@id.
func isAncestorsAttribute(steps []xpath.Step) bool {
	for i, s := range steps {
		if isUp := s.Axis == xpath.Parent || s.IsDot(); !isUp || s.Deep || len(s.Predicates) > 0 {
			return s.Axis == xpath.Attribute && !s.Deep && i == len(steps)-1
		}
	}
	return false
}

// goesOut reports whether steps may lead out of the element that they start from.
func goesOut(steps []xpath.Step) bool {
	isInside := false // where siblings are too
	for _, s := range steps {
		if !s.Axis.Descends() && (!s.Axis.IsSiblings() || !isInside) {
			return true
		}
		isInside = isInside || s.Axis == xpath.Child || s.Axis == xpath.Descendant
	}
	return false
}

func (l location) String() string {
	var text strings.Builder
	for _, step := range l {
		if step.deep {
			text.WriteByte('/')
		}
		text.WriteString("/" + step.test)
	}
	return text.String()
}

func (l location) relative() string {
	if l[0].deep {
		return "." + l.String()
	}
	return l.String()[1:]
}

func (l location) equals(other location) bool { return l.String() == other.String() }

// isOneStep reports whether the path only names one element or attribute, as //a and //a/text() do.
func (l location) isOneStep() bool { return len(l) == 1 || len(l) == 2 && l[1].test == "text()" }

// holds reports whether other goes on from l.
func (l location) holds(other location) bool { return len(other) > len(l) && l.equals(other[:len(l)]) }

// covers reports whether l finds all that other does, as //b does for /a/b.
func (l location) covers(other location) bool {
	extra := len(other) - len(l)
	if extra < 0 || len(l) == 0 || !l[0].deep {
		return l.equals(other)
	}
	return l[0].test == other[extra].test && l[1:].equals(other[extra+1:])
}

// enters reports whether the path may lead into the element that step finds.
func (l location) enters(step xpathStep) bool {
	return step.name() == "" || slices.ContainsFunc(l, func(s xpathStep) bool { return s.name() == step.name() })
}

// names returns the steps as the keys of one of evmap's own paths, or nil if they are more than names.
func (l location) names() []string {
	var names []string
	for i, step := range l {
		switch {
		case i > 0 && step.test == "text()":
		case step.name() == "" || i > 0 && step.deep || len(step.parsed.Predicates) > 0:
			return nil
		default:
			names = append(names, step.name())
		}
	}
	return names
}

// name returns the local name of the element or @attribute, or "" if the step has none.
func (s xpathStep) name() string {
	_, local := value.SplitName(s.parsed.Test.Name)
	switch {
	case s.leaves() || s.parsed.Test.Kind != xpath.NameTest || local == "*":
		return ""
	case s.parsed.Axis == xpath.Attribute:
		return "@" + local
	}
	return local
}

// leaves reports whether the step may go anywhere but one level down, or looks further than to a parent.
func (s xpathStep) leaves() bool {
	isFar := func(s xpath.Step) bool { return s.Axis != xpath.Child && s.Axis != xpath.Attribute && !s.IsDot() }
	return isFar(s.parsed) || s.asks(func(inner xpath.Step) bool { return isFar(inner) && inner.Axis != xpath.Parent })
}

// asksAboutChildren reports whether the step has a predicate that is about more than attributes.
func (s xpathStep) asksAboutChildren() bool {
	// One without any step asks for a position, or for the text of the element.
	anyStep := func(xpath.Step) bool { return true }
	hasNoStep := func(predicate *xpath.Expr) bool { return !predicate.HasStep(anyStep) }
	return slices.ContainsFunc(s.parsed.Predicates, hasNoStep) ||
		s.asks(func(inner xpath.Step) bool { return inner.Axis != xpath.Attribute })
}

// asks reports whether the predicates have a step that is wanted.
func (s xpathStep) asks(isWanted func(xpath.Step) bool) bool {
	return slices.ContainsFunc(s.parsed.Predicates, func(e *xpath.Expr) bool { return e.HasStep(isWanted) })
}
