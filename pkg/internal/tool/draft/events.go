package draft

import (
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
)

// route is the members that lead down from a field, through any lists on the way.
type route []*field

func (r route) last() *field { return r[len(r)-1] }

func (r route) names() []string {
	names := make([]string, len(r))
	for i, f := range r {
		names[i] = f.name
	}
	return names
}

// below returns the path that follows the route from another.
func (r route) below(path string) string {
	for _, f := range r {
		path = f.below(path)
	}
	return path
}

// isNested reports whether the route passes through a list of several items.
func (r route) isNested() bool {
	return slices.ContainsFunc(r[:len(r)-1], func(f *field) bool { return f.longest > 1 })
}

// element returns the items of a list, and any other field as it is.
func (f *field) element() *field {
	if f.items != nil {
		return f.items
	}
	return f
}

// routes returns the route to each field below f that is wanted, outer ones first.
func (f *field) routes(wanted func(holder, member *field) bool) []route {
	var found []route
	for queue := []route{nil}; len(queue) > 0; queue = queue[1:] {
		holder := f
		if len(queue[0]) > 0 {
			holder = queue[0].last().element()
		}
		for _, m := range holder.members {
			next := append(slices.Clip(queue[0]), m)
			if wanted(holder, m) {
				found = append(found, next)
			}
			if len(next) < mostLevels {
				queue = append(queue, next)
			}
		}
	}
	return found
}

// mostLevels is how deeply a draft nests before it copies a value whole.
const mostLevels = 24

// lists returns the routes to the lists of objects in the survey's events, the longest first.
func (s *Survey) lists() []route {
	if s.options.Each != nil {
		return nil
	}
	found := s.root.routes(func(_, m *field) bool { return m.isRecords() })
	slices.SortStableFunc(found, func(a, b route) int { return b.last().items.count() - a.last().items.count() })
	if s.format != "xml" {
		return found
	}
	// XML cannot show that one element is a list, but <orders><order> says so.
	root := s.documentPath()
	return append(found, s.root.routes(func(holder, m *field) bool {
		name := holder.name
		if holder == s.root && len(root) > 0 {
			name = root[len(root)-1]
		}
		return m.isAll(value.Object) && isPlural(name, m.name)
	})...)
}

func isPlural(many, one string) bool {
	ending, ok := strings.CutPrefix(fold(many), strings.TrimSuffix(fold(one), "y"))
	return ok && slices.Contains([]string{"s", "es", "ies", "ys", "list", "ylist"}, ending)
}

// chooseEvents returns the list whose items are the events, or nil if the documents are.
func (s *Survey) chooseEvents(lists []route) route {
	documents, total := s.root.count(), s.root.size()
	var best route
	for _, r := range lists {
		list := r.last()
		inside := list.size()
		switch outside := total - inside; {
		case r.isNested() || !s.inEveryDocument(r):
		case documents > s.sample.Inputs() && inside < 9*outside: // a stream of events that have lists
		case list.longest < 2 && inside < 2*outside:
		case list.element().isPair() && outside > 3*documents: // the attributes of one event
		case best == nil || list.element().count() > best.last().element().count():
			best = r
		}
	}
	return best
}

// inEveryDocument reports whether each would reject none. XML may lack the last name.
func (s *Survey) inEveryDocument(r route) bool {
	if s.format == "xml" {
		r = r[:len(r)-1]
	}
	holder := s.root
	for _, f := range r {
		if f.count() < holder.count() {
			return false
		}
		holder = f.element()
	}
	return true
}

// isPair reports whether the field's objects are a name and a value.
func (f *field) isPair() bool {
	return len(f.members) == 2 && slices.Contains([]string{"name", "key", "k"}, fold(f.members[0].name)) &&
		slices.Contains([]string{"value", "val", "v", "text"}, fold(f.members[1].name))
}

// eachPath returns a route as each takes it.
func (s *Survey) eachPath(r route) string {
	if len(r) == 0 {
		if s.options.Each == nil {
			return ""
		}
		return s.options.Each.Text
	}
	return syntax.Path(append(s.documentPath(), r.names()...)...)
}

// fold returns a name as it is compared: without case, prefix and punctuation.
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if !isWordRune(r) {
			return -1
		}
		return r
	}, strings.ToLower(localName(name)))
}
