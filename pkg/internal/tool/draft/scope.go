package draft

// scope is what an expression can read in one place of a mapping.
type scope struct {
	walker
	event   series
	sources []*source
	changed []*source // the sources after each function that does something, once they are needed

	// After group, each row is the first of some rows of the ungrouped scope.
	ungrouped *scope
	groups    [][]int
}

func newScope(w walker, event series) *scope {
	s := &scope{walker: w, event: event}
	s.collect(source{series: event})
	return s
}

func (s *scope) pick(rows []int) *scope {
	picked := &scope{walker: s.walker, event: s.event.pick(rows)}
	if s.ungrouped != nil {
		picked.ungrouped = s.ungrouped
		picked.groups = pickRows(s.groups, rows)
	}
	for _, from := range s.sources {
		picked.sources = append(picked.sources, from.pick(rows))
	}
	return picked
}

// lists returns the routes to the lists that $each can go through.
func (s *scope) lists() []route {
	return s.event.directRoutes(func(m *field) bool { return m.hasItems() || s.xml && m.members != nil })
}

// follow returns the series at the end of a route that passes through no list.
func (s *scope) follow(r route) series {
	at := s.event
	for _, m := range r {
		at = s.member(at, m)
	}
	return at
}

// enter returns the scope inside each or $each. The route passes through no
// list. With root set, the present rows are whole documents.
func (s *scope) enter(list route, take func(row int) int, root bool) *scope {
	event, origins := s.flatten(s.follow(list), take)
	inner := newScope(s.walker, event)
	for _, outer := range s.sources {
		if outer.servesInside(list) {
			moved := outer.pick(origins)
			moved.startInside(list, root)
			inner.sources = append(inner.sources, moved)
		}
	}
	return inner
}

// servesInside reports whether a source is of use to the items of a list: it can
// be reached from there, and is neither an object nor a part of that list.
func (s *source) servesInside(list route) bool {
	switch {
	case s.path.needsXPath(): // which cannot follow $parent
		return false
	case s.origin.isOuter():
		return !s.origin.group
	case s.list == list.last():
		return false
	}
	return s.functions != nil || s.members == nil && !s.path.isWithin(list)
}

// startInside rewrites a source so that it is read from an item of a list.
func (s *source) startInside(list route, root bool) {
	rest, inHolder := s.path.cutRoute(list.holders())
	switch {
	case s.origin.root:
	case s.origin.isOuter():
		s.origin.parents += len(list)
	case inHolder && len(list) > 1:
		s.origin.parents = 1
		s.path = rest
	case root:
		s.origin.root = true
	default:
		s.origin.parents = len(list)
	}
}

// enterAll is enter for any route from whole documents.
func (s *scope) enterAll(r route) *scope {
	inner := s
	start := 0
	for i, f := range r {
		if f.hasItems() || f == r.last() {
			inner = inner.enter(r[start:i+1], takeAll, start == 0)
			start = i + 1
		}
	}
	return inner
}
