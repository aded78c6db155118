package xpath

import (
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
)

// nodeID is the place of a node in document order.
type nodeID = int32

const (
	rootID nodeID = 0
	noNode nodeID = -1
)

// nodeKind has a bit for each kind of node, so that a test can take several.
type nodeKind uint8

const (
	rootNode nodeKind = 1 << iota
	elementNode
	attributeNode
	namespaceNode
	textNode
	commentNode
	instructionNode

	attached = attributeNode | namespaceNode // have a parent without being its children
	anyNode  = ^nodeKind(0)
)

// node is an entry of the index. After an element come its namespaces and
// attributes, and then, from children up to end, its descendants with theirs.
type node struct {
	member   *value.Member // has the name and the text; an element shares it with its only text
	parent   nodeID
	children nodeID
	end      nodeID
	depth    uint16
	kind     nodeKind
}

// Document is what queries see. It indexes a tree on first use, going only
// downwards, and keeps its memory from one tree to the next. The zero Document is ready for Reset.
type Document struct {
	root    value.Member
	nodes   []node // empty until they are needed
	version uint64 // changes with nodes, so that nothing remembered of one tree is taken for the next

	hasNamespaces bool // few queries ask for namespace nodes, and every element would have some
	identified    map[string]nodeID
	places        places
	text          textPool
	spread        value.Arena // for the elements that lists and objects stand for
}

// Reset makes d stand for another tree. root is an element without a name.
func (d *Document) Reset(root value.Value) {
	d.root.Value = root
	d.nodes = d.nodes[:0]
}

// Has reports whether an element is part of the tree.
func (d *Document) Has(element value.Value) bool {
	d.index(false)
	return d.places.find(d.nodes, element.Node()) != noNode
}

func (d *Document) index(needsNamespaces bool) {
	if len(d.nodes) > 0 && (d.hasNamespaces || !needsNamespaces) {
		return
	}
	d.hasNamespaces = d.hasNamespaces || needsNamespaces
	d.version++
	d.spread.Reset()
	d.identified = nil
	d.places = places{}
	d.nodes = append(d.nodes[:0], node{member: &d.root, parent: noNode, kind: rootNode})
	d.addContent(rootID, &d.root, 1)
}

func (d *Document) add(kind nodeKind, member *value.Member, parent nodeID, depth uint16) nodeID {
	id := nodeID(len(d.nodes))
	d.nodes = slices.Grow(d.nodes, 1)[:id+1]
	// Field by field, since a whole node would be built on the stack and then copied.
	n := &d.nodes[id]
	n.member = member
	n.parent = parent
	n.children = id + 1
	n.end = id + 1
	n.depth = depth
	n.kind = kind
	return id
}

// addContent adds what an element or the root has, which stands at the given depth.
func (d *Document) addContent(id nodeID, element *value.Member, depth uint16) {
	source := element.Value.Node()
	if d.hasNamespaces && id != rootID {
		d.addNamespaces(id, depth)
	}
	for i := range source.Attrs {
		if attr := &source.Attrs[i]; !isDeclaration(attr.Key) {
			d.add(attributeNode, attr, id, depth)
		}
	}
	d.nodes[id].children = nodeID(len(d.nodes))
	if len(source.Members) > 0 {
		d.addMembers(id, source.Members, depth)
	} else if element.Value.Raw() != "" {
		d.add(textNode, element, id, depth)
	}
	d.nodes[id].end = nodeID(len(d.nodes))
}

func (d *Document) addMembers(parent nodeID, members []value.Member, depth uint16) {
	for i := range members {
		switch m := &members[i]; {
		case m.Value.Kind() == value.Element:
			d.addContent(d.add(elementNode, m, parent, depth), m, depth+1)
		case m.IsChild(): // a list or object that an edit has put there
			d.addMembers(parent, d.spread.Spread(d.nodes[parent].member.Value, *m), depth)
		case m.Key == value.RunKey:
			d.addRun(m, parent, depth)
		case m.Key == value.CommentKey:
			d.add(commentNode, m, parent, depth)
		case strings.HasPrefix(m.Key, value.InstructionKey):
			d.add(instructionNode, m, parent, depth)
		}
	}
}

// addRun adds text. An edit can leave runs side by side, which are one node.
func (d *Document) addRun(run *value.Member, parent nodeID, depth uint16) {
	switch last := &d.nodes[len(d.nodes)-1]; {
	case run.Value.Raw() == "":
	case last.kind == textNode && last.parent == parent:
		joined := d.text.extend(last.member.Value.Raw(), run.Value.Raw())
		last.member = &value.Member{Value: value.NewString(joined)}
	default:
		d.add(textNode, run, parent, depth)
	}
}

// stringOf returns the string value of a node.
func (d *Document) stringOf(id nodeID) string {
	n := &d.nodes[id]
	if n.kind&(rootNode|elementNode) == 0 {
		return n.member.Value.Raw()
	}
	inside := d.nodes[n.children:n.end]
	if len(inside) == 1 && inside[0].kind == textNode {
		return inside[0].member.Value.Raw()
	}
	d.text.begin()
	for i := range inside {
		if inside[i].kind == textNode {
			d.text.WriteString(inside[i].member.Value.Raw())
		}
	}
	return d.text.finish()
}

func (d *Document) numberOf(id nodeID) float64 { return parseNumber(d.stringOf(id)) }

// valueOf returns a node as the result of a query.
func (d *Document) valueOf(id nodeID) value.Value {
	n := &d.nodes[id]
	if n.kind&(rootNode|elementNode) != 0 {
		return n.member.Value
	}
	return value.NewString(n.member.Value.Raw())
}

// elementWithID returns the first element that has the ID.
func (d *Document) elementWithID(name string) (nodeID, bool) {
	if d.identified == nil {
		d.identified = map[string]nodeID{}
		for _, n := range slices.Backward(d.nodes) {
			if n.kind == attributeNode && (n.member.Value.Has(value.Identifier) || n.member.Key == "xml:id") {
				d.identified[trimSpace(n.member.Value.Raw())] = n.parent
			}
		}
	}
	id, ok := d.identified[name]
	return id, ok
}

// places finds elements in the index. A loop asks for them in order, so it
// searches on from the last one, until that has cost more than a map would.
type places struct {
	last     nodeID
	searched int
	all      map[*value.Node]nodeID
}

func (p *places) find(nodes []node, element *value.Node) nodeID {
	const searchesPerMap = 8
	if p.searched > searchesPerMap*len(nodes) {
		return p.lookUp(nodes, element)
	}
	for range nodes {
		if nodes[p.last].element() == element {
			return p.last
		}
		p.searched++
		p.last++
		if int(p.last) == len(nodes) {
			p.last = rootID
		}
	}
	return noNode
}

func (p *places) lookUp(nodes []node, element *value.Node) nodeID {
	if p.all == nil {
		p.all = map[*value.Node]nodeID{}
		for id, n := range slices.Backward(nodes) {
			p.all[n.element()] = nodeID(id)
		}
	}
	if id, ok := p.all[element]; ok {
		return id
	}
	return noNode
}

// element returns the tree of an element or the root, and nil for any other node.
func (n *node) element() *value.Node {
	if n.kind&(rootNode|elementNode) == 0 {
		return nil
	}
	return n.member.Value.Node()
}
