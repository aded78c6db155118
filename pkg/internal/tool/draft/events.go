package draft

import (
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/lang/syntax"
)

// lists returns the routes to the lists of objects in the survey's events, the longest first.
func (s *Survey) lists() []route {
	if s.options.Each != nil {
		return nil
	}
	found := s.root.routes(func(_, m *field) bool { return m.isRecords() })
	slices.SortStableFunc(found, func(a, b route) int { return b.last().items.count() - a.last().items.count() })
	if s.format.HasElements {
		found = append(found, s.listsOfOne()...)
	}
	return found
}

// listsOfOne returns the routes to lone elements that a name shows to be a list, as in <orders><order>.
func (s *Survey) listsOfOne() []route {
	outer := s.documentPath()
	return s.root.routes(func(holder, m *field) bool {
		name := holder.name
		if holder == s.root && len(outer) > 0 {
			name = outer[len(outer)-1]
		}
		return m.areObjects() && isPlural(name, m.name)
	})
}

func isPlural(many, one string) bool {
	stem := strings.TrimSuffix(fold(one), "y")
	ending, ok := strings.CutPrefix(fold(many), stem)
	return ok && slices.Contains([]string{"s", "es", "ies", "ys", "list", "ylist"}, ending)
}

// chooseEvents returns the list whose items are the events, or nil if the documents are.
func (s *Survey) chooseEvents(lists []route) route {
	if at := slices.IndexFunc(lists, route.isTelemetry); at >= 0 {
		return lists[at]
	}
	total := s.root.size()
	var best route
	for _, r := range lists {
		if r.isNested() || !s.inEveryDocument(r) || s.isDetail(r.last(), total) {
			continue
		}
		if best == nil || s.root.at(r).count() > s.root.at(best).count() {
			best = r
		}
	}
	return best
}

// isDetail reports whether a list seems to be a part of each event, by its share of all the scalars.
func (s *Survey) isDetail(list *field, total int) bool {
	documents := s.root.count()
	inside := list.size()
	outside := total - inside

	inStream := documents > s.sample.Inputs() && inside < 9*outside
	isSlight := list.longest < 2 && inside < 2*outside
	isAttributes := list.element().isPair() && outside > 3*documents
	return inStream || isSlight || isAttributes
}

// inEveryDocument reports whether each would reject none. XML may lack the last name.
func (s *Survey) inEveryDocument(r route) bool {
	if s.format.HasElements {
		r = r.holders()
	}
	for i, f := range r {
		if holder := s.root.at(r[:i]); f.count() < holder.count() {
			return false
		}
	}
	return true
}

// eachPath returns a route as each takes it, or "" if there is to be no each.
func (s *Survey) eachPath(r route) string {
	switch {
	case len(r) > 0:
		return syntax.Path(append(s.documentPath(), r.names()...)...)
	case s.options.Each != nil:
		return s.options.Each.Text
	}
	return ""
}
