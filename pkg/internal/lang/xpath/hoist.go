package xpath

import "slices"

// dependence is what an expression reads of its context.
type dependence struct {
	node, position, size bool
	// anchor, if set, is the way up that all its paths begin with. The
	// expression then reads nothing of the node but where that way leads.
	anchor []Step
}

func (d dependence) isNone() bool { return !d.node && !d.position && !d.size }

// isShared reports whether many contexts give the same result.
func (d dependence) isShared() bool { return !d.position && !d.size && (!d.node || d.anchor != nil) }

// outlasts reports whether a result is likely to hold for more contexts than that of other.
func (d dependence) outlasts(other dependence) bool {
	return d.isNone() || d.isShared() && !other.isNone() && len(d.anchor) > len(other.anchor)
}

func (d dependence) and(other dependence) dependence {
	both := dependence{
		node:     d.node || other.node,
		position: d.position || other.position,
		size:     d.size || other.size,
	}
	switch {
	case !d.node:
		both.anchor = other.anchor
	case !other.node || sameWay(d.anchor, other.anchor):
		both.anchor = d.anchor
	}
	return both
}

func sameWay(a, b []Step) bool {
	return slices.EqualFunc(a, b, func(a, b Step) bool { return a.Axis == b.Axis && a.Test == b.Test })
}

// dependenceOf leaves predicates aside, since they have contexts of their own.
func (c *compiler) dependenceOf(e *Expr) dependence {
	if e.IsLocation() && !e.Absolute {
		return dependence{node: true, anchor: anchorOf(e.Steps)}
	}
	var d dependence
	if e.Kind == Call {
		d = c.functions[e.Text].reads
	}
	for _, arg := range e.Args {
		d = d.and(c.dependenceOf(arg))
	}
	return d
}

// anchorOf returns the first steps, as far as the nearest node that each finds decides all that the path does.
func anchorOf(steps []Step) []Step {
	var anchor []Step
	for _, s := range withoutDots(steps) {
		if s.Deep || !s.Axis.climbs() {
			break
		}
		anchor = append(anchor, s)
		if s.Axis != Parent || len(s.Predicates) > 0 {
			break
		}
	}
	return anchor
}

// isHoisted reports whether e's result is to be remembered: it is shared, and no memory around it does the same.
func (c *compiler) isHoisted(e *Expr) bool {
	d := c.dependenceOf(e)
	isCovered := c.remembered != nil && sameWay(c.remembered.anchor, d.anchor)
	return e.Kind != Literal && d.isShared() && !isCovered
}

// hoist compiles e with build, so that it is evaluated once for all the contexts that give the same result.
func hoist[T any](c *compiler, e *Expr, build func(*Expr) eval[T]) eval[T] {
	if !c.isHoisted(e) {
		return build(e)
	}
	kept := hoistInto(c, e, func(e *Expr) filler[T] { return assigning(build(e)) })
	return func(at context) T { return *kept(at) }
}

// hoistList is hoist for a node set, which has to be copied to be kept.
func hoistList(c *compiler, e *Expr, build func(*Expr) eval[[]nodeID]) eval[[]nodeID] {
	if !c.isHoisted(e) {
		return build(e)
	}
	kept := hoistInto(c, e, func(e *Expr) filler[[]nodeID] { return copying(build(e)) })
	return func(at context) []nodeID { return *kept(at) }
}

// filler evaluates an expression into the place of an earlier result, whose memory it can reuse.
type filler[T any] func(at context, result *T)

func assigning[T any](evaluate eval[T]) filler[T] {
	return func(at context, result *T) { *result = evaluate(at) }
}

func copying(nodes eval[[]nodeID]) filler[[]nodeID] {
	return func(at context, result *[]nodeID) { *result = append((*result)[:0], nodes(at)...) }
}

// hoistInto is hoist for a result that is filled in.
func hoistInto[T any](c *compiler, e *Expr, build func(*Expr) filler[T]) eval[*T] {
	if !c.isHoisted(e) {
		fill, result := build(e), new(T)
		return func(at context) *T {
			fill(at, result)
			return result
		}
	}
	d, outer := c.dependenceOf(e), c.remembered
	c.remembered = &d
	m := &memo[T]{fill: build(e)}
	c.remembered = outer
	if !d.node {
		return func(at context) *T { return m.get(at, rootID) }
	}
	climb := c.climb(d.anchor)
	return func(at context) *T { return m.get(at, climb(at)) }
}

// climb compiles the way to the node that an anchor leads to, or noNode.
func (c *compiler) climb(anchor []Step) eval[nodeID] {
	tests := make([]matcher, len(anchor))
	for i, s := range anchor {
		tests[i] = c.matcher(s)
	}
	return func(at context) nodeID {
		id := at.node
		for i := 0; i < len(anchor) && id != noNode; i++ {
			id = at.doc.nearest(id, anchor[i].Axis, &tests[i])
		}
		return id
	}
}

// memo remembers results by the node that decides them. It keeps one for each
// depth, which is enough for a walk in document order to compute none twice.
type memo[T any] struct {
	fill    filler[T]
	entries []memoEntry[T] // for noNode, and then by depth
}

type memoEntry[T any] struct {
	stamp  stamp
	key    nodeID
	result T
}

// stamp tells one index from all others.
type stamp struct {
	doc     *Document
	version uint64
}

func (d *Document) stamp() stamp { return stamp{d, d.version} }

func (m *memo[T]) get(at context, key nodeID) *T {
	slot := 0
	if key != noNode {
		slot = 1 + int(at.doc.nodes[key].depth)
	}
	for len(m.entries) <= slot {
		m.entries = append(m.entries, memoEntry[T]{})
	}
	entry := &m.entries[slot]
	if entry.stamp != at.doc.stamp() || entry.key != key {
		entry.stamp = at.doc.stamp()
		entry.key = key
		m.fill(at, &entry.result)
	}
	return &entry.result
}
