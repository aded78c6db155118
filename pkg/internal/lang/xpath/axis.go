package xpath

import "slices"

// finder returns the nodes on an axis that pass a test, as a node set.
type finder func(d *Document, from nodeID) []nodeID

func downwards(axis Axis, test matcher) finder {
	switch axis {
	case Child:
		return children(test)
	case Attribute:
		test.kinds &= attributeNode
		return attachedNodes(test)
	case Namespace:
		test.kinds &= namespaceNode
		return attachedNodes(test)
	}
	inner := test
	inner.kinds &^= attached
	var found []nodeID
	return func(d *Document, from nodeID) []nodeID {
		found = found[:0]
		if axis != Descendant && test.matches(d, from) {
			found = append(found, from)
		}
		if axis != Self {
			found = inner.appendRange(found, d, d.nodes[from].children, d.nodes[from].end)
		}
		return found
	}
}

func children(test matcher) finder {
	var found []nodeID
	return func(d *Document, from nodeID) []nodeID {
		found = found[:0]
		end := d.nodes[from].end
		for id := d.nodes[from].children; id < end; id = d.nodes[id].end {
			if test.matches(d, id) {
				found = append(found, id)
			}
		}
		return found
	}
}

func attachedNodes(test matcher) finder {
	var found []nodeID
	return func(d *Document, from nodeID) []nodeID {
		found = test.appendRange(found[:0], d, from+1, d.nodes[from].children)
		return found
	}
}

func (m *matcher) appendRange(found []nodeID, d *Document, first, end nodeID) []nodeID {
	for id := first; id < end; id++ {
		if m.matches(d, id) {
			found = append(found, id)
		}
	}
	return found
}

func upwards(axis Axis, test matcher) finder {
	var found []nodeID
	return func(d *Document, from nodeID) []nodeID {
		found = found[:0]
		for id := d.nearest(from, axis, &test); id != noNode; id = d.nearest(id, Ancestor, &test) {
			found = append(found, id)
			if axis == Parent {
				break
			}
		}
		slices.Reverse(found)
		return found
	}
}

// nearest returns the first node that passes the test on an axis that climbs, or noNode.
func (d *Document) nearest(id nodeID, axis Axis, test *matcher) nodeID {
	if axis != AncestorOrSelf {
		id = d.nodes[id].parent
	}
	for id != noNode && !test.matches(d, id) {
		if axis == Parent {
			return noNode
		}
		id = d.nodes[id].parent
	}
	return id
}

// sideways serves the axes that can be as long as the document from every node.
// It lists the nodes that pass once for each parent or document, and gives a slice of that list.
func sideways(axis Axis, test matcher, conditions predicates) finder {
	search := children(test)
	if !axis.IsSiblings() {
		search = downwards(Descendant, test)
	}
	lists := &memo[[]nodeID]{fill: copying(func(at context) []nodeID {
		return conditions.apply(at.doc, search(at.doc, at.node))
	})}
	inside := func(d *Document, holder nodeID) []nodeID { return *lists.get(context{doc: d, node: holder}, holder) }
	switch axis {
	case Following:
		return func(d *Document, from nodeID) []nodeID { return startingAt(inside(d, rootID), d.nodes[from].end) }
	case Preceding:
		var p precedingNodes
		return func(d *Document, from nodeID) []nodeID { return p.moveTo(d, from, inside(d, rootID)) }
	}
	return func(d *Document, from nodeID) []nodeID {
		n := &d.nodes[from]
		switch {
		case n.kind&(rootNode|attached) != 0:
			return nil
		case axis == FollowingSibling:
			return startingAt(inside(d, n.parent), n.end)
		}
		return endingBefore(inside(d, n.parent), from)
	}
}

func startingAt(nodes []nodeID, first nodeID) []nodeID {
	return nodes[len(endingBefore(nodes, first)):]
}

func endingBefore(nodes []nodeID, end nodeID) []nodeID {
	count, _ := slices.BinarySearch(nodes, end)
	return nodes[:count]
}

// precedingNodes is the preceding axis, which is no slice of a list because it leaves out ancestors.
// found holds the nodes of the list that end at or before origin, and is mended when that moves.
type precedingNodes struct {
	stamp  stamp
	origin nodeID
	found  []nodeID
}

func (p *precedingNodes) moveTo(d *Document, origin nodeID, list []nodeID) []nodeID {
	if p.stamp != d.stamp() {
		p.stamp = d.stamp()
		p.origin = rootID
	}
	// Nothing changes before the outermost node that holds the earlier origin and not the later.
	changed, later := min(p.origin, origin), max(p.origin, origin)
	for changed != rootID && d.nodes[d.nodes[changed].parent].end <= later {
		changed = d.nodes[changed].parent
	}
	p.origin = origin
	p.found = endingBefore(p.found, changed)
	for _, id := range endingBefore(startingAt(list, changed), origin) {
		if d.nodes[id].end <= origin {
			p.found = append(p.found, id)
		}
	}
	return p.found
}
