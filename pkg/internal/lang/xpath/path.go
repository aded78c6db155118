package xpath

import "slices"

func (c *compiler) path(e *Expr) eval[[]nodeID] {
	origin := c.origin(e)
	var steps []*step
	for _, s := range c.expanded(e.Steps) {
		steps = append(steps, c.step(s))
	}
	if e.IsLocation() && !e.Absolute && len(steps) == 1 {
		only := steps[0]
		return func(at context) []nodeID { return only.from(at.doc, at.node) }
	}
	return func(at context) []nodeID {
		nodes := origin(at)
		for _, s := range steps {
			nodes = s.fromAll(at.doc, nodes)
		}
		return nodes
	}
}

func (c *compiler) origin(path *Expr) eval[[]nodeID] {
	switch {
	case path.Absolute:
		return constant([]nodeID{rootID})
	case len(path.Args) > 0:
		return c.nodes(path.Args[0])
	}
	one := make([]nodeID, 1)
	return func(at context) []nodeID {
		one[0] = at.node
		return one
	}
}

// step is a compiled Step.
type step struct {
	axis       Axis
	candidates finder
	predicates predicates // those that candidates has not applied
	// isPositional says that a node may pass when it is reached from one node, and not from another.
	isPositional bool

	found   []nodeID
	origins originPruner
}

func (c *compiler) step(s Step) *step {
	// The predicates before the first that asks for a position judge each node by itself.
	count := slices.IndexFunc(s.Predicates, c.isPositional)
	compiled := &step{axis: s.Axis, isPositional: count >= 0}
	if count < 0 {
		count = len(s.Predicates)
	}
	conditions := s.Predicates[:count]
	switch {
	case s.Axis.isSideways():
		compiled.candidates = sideways(s.Axis, c.matcher(s), c.predicates(conditions, false))
	case s.Axis.climbs():
		compiled.candidates = upwards(s.Axis, c.matcher(s))
		compiled.predicates = c.rememberedPredicates(conditions)
	default:
		compiled.candidates = downwards(s.Axis, c.matcher(s))
		compiled.predicates = c.predicates(conditions, false)
	}
	compiled.predicates = append(compiled.predicates, c.predicates(s.Predicates[count:], s.Axis.isReverse())...)
	return compiled
}

// rememberedPredicates compiles conditions on ancestors, which many nodes share.
func (c *compiler) rememberedPredicates(conditions []*Expr) predicates {
	var all predicates
	for _, e := range conditions {
		verdicts := &memo[bool]{fill: assigning(c.inPredicate().truth(e))}
		all = append(all, filter(func(at context) bool { return *verdicts.get(at, at.node) }, false))
	}
	return all
}

func (s *step) from(d *Document, id nodeID) []nodeID {
	return s.predicates.apply(d, s.candidates(d, id))
}

func (s *step) fromAll(d *Document, origins []nodeID) []nodeID {
	if len(origins) > 1 && !s.isPositional {
		origins = s.origins.prune(d, s.axis, origins)
	}
	if len(origins) == 1 {
		return s.from(d, origins[0])
	}
	s.found = s.found[:0]
	for _, id := range origins {
		s.found = append(s.found, s.from(d, id)...)
		if len(s.found) > 2*len(d.nodes) { // so repeats never fill the memory
			s.found = inOrder(s.found)
		}
	}
	s.found = inOrder(s.found)
	return s.found
}

// inOrder sorts nodes and drops the repeats.
func inOrder(nodes []nodeID) []nodeID {
	if !slices.IsSorted(nodes) {
		slices.Sort(nodes)
	}
	return slices.Compact(nodes)
}

// originPruner leaves out the nodes from which an axis reaches nothing that it does not from the others.
type originPruner struct {
	kept []nodeID
}

func (p *originPruner) prune(d *Document, axis Axis, origins []nodeID) []nodeID {
	switch axis {
	case Preceding:
		return origins[len(origins)-1:]
	case Following:
		endsFirst := slices.MinFunc(origins, func(a, b nodeID) int { return int(d.nodes[a].end - d.nodes[b].end) })
		p.kept = append(p.kept[:0], endsFirst)
	case Descendant, DescendantOrSelf:
		p.keepOutermost(d, origins)
	case FollowingSibling, PrecedingSibling:
		p.keepOneSibling(d, origins, axis == PrecedingSibling)
	default:
		return origins
	}
	return p.kept
}

func (p *originPruner) keepOutermost(d *Document, origins []nodeID) {
	p.kept = p.kept[:0]
	covered := rootID
	for _, id := range origins {
		if n := &d.nodes[id]; id >= covered || n.kind&attached != 0 {
			p.kept = append(p.kept, id)
			covered = max(covered, n.end)
		}
	}
}

// keepOneSibling keeps the first or the last of the origins in each parent.
func (p *originPruner) keepOneSibling(d *Document, origins []nodeID, last bool) {
	p.kept = append(p.kept[:0], origins...)
	p.kept = slices.DeleteFunc(p.kept, func(id nodeID) bool { return d.nodes[id].kind&attached != 0 })
	if last {
		slices.Reverse(p.kept)
	}
	slices.SortStableFunc(p.kept, func(a, b nodeID) int { return int(d.nodes[a].parent - d.nodes[b].parent) })
	p.kept = slices.CompactFunc(p.kept, func(a, b nodeID) bool { return d.nodes[a].parent == d.nodes[b].parent })
}
