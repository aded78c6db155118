package expr

import (
	"cmp"
	stdxml "encoding/xml"
	"slices"

	"github.com/antchfx/xmlquery"
	"github.com/antchfx/xpath"

	"github.com/evmap/evmap/pkg/value"
)

// xmlTree is what XPath sees of an event: a document with the event and its
// ancestors. All the XPath expressions of a mapping share it.
type xmlTree struct {
	generation uint64
	top        *value.Node
	document   value.Value

	// The same for the library, once it is needed. The nodes are reused.
	nodes  []*xmlquery.Node // in document order; each has its index as its LineNumber
	values []value.Value    // by the same index
}

// documentOf returns the document for the event top.
func (t *xmlTree) documentOf(f *Frame, top value.Value) value.Value {
	if t.top == top.Node() && t.generation == f.Generation {
		return t.document
	}
	t.top, t.generation, t.values, t.document = top.Node(), f.Generation, t.values[:0], top
	a := f.Arena
	// Each ancestor is copied without its other children, since those may be events.
	for inner := top.Node(); inner.Name != ""; {
		outer, mark := a.NewNode(), a.Mark()
		if parent := inner.Parent; parent != nil {
			outer.Name, outer.Attrs, outer.Parent = parent.Name, parent.Attrs, parent.Parent
		}
		a.Push(inner.Name, t.document)
		outer.Members = a.Take(mark)
		t.document, inner = value.NewElement(outer, "", 0), outer
	}
	return t.document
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
		s.generation, s.families = f.Generation, map[familyKey]*family{}
	}
	document, group := event, event.Node()
	for inner := event.Node(); inner.Name != ""; up-- {
		parent := cmp.Or(inner.Parent, &value.Node{})
		outer := &value.Node{Name: parent.Name, Attrs: parent.Attrs, Parent: parent.Parent, Members: []value.Member{{Key: inner.Name, Value: document}}}
		if up > 0 {
			group = parent
		} else {
			beside := s.familyOf(parent, inner.Name, group)
			place := beside.places[inner]
			outer.Members = slices.Concat(beside.headers[:place], outer.Members, beside.headers[place:])
		}
		document, inner = value.NewElement(outer, "", 0), parent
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
		case m.Key == "":
		case m.Key == child || holdsLike(m, group):
			sorted.places[m.Value.Node()] = len(sorted.headers)
		default:
			sorted.headers = append(sorted.headers, m)
		}
	}
	s.families[key] = sorted
	return sorted
}

// holdsLike reports whether m is or holds an element like group: of its name, and with children if it has any.
func holdsLike(m value.Member, group *value.Node) bool {
	if m.Key == "" {
		return false
	}
	children := m.Value.Node().Members
	return m.Key == group.Name && (len(children) > 0 || len(group.Members) == 0) ||
		slices.ContainsFunc(children, func(child value.Member) bool { return holdsLike(child, group) })
}

// at returns a navigator at the element context, inside the event top.
func (t *xmlTree) at(f *Frame, top, context value.Value) xpath.NodeNavigator {
	if document := t.documentOf(f, top); len(t.values) == 0 {
		t.addChildren(t.add(nil, xmlquery.DocumentNode, document), document)
	}
	index := slices.IndexFunc(t.values, func(v value.Value) bool { return v.Node() == context.Node() })
	return &navigator{document: t.nodes[0], node: t.nodes[index], attribute: -1}
}

func (t *xmlTree) add(parent *xmlquery.Node, kind xmlquery.NodeType, v value.Value) *xmlquery.Node {
	index := len(t.values)
	if index == len(t.nodes) {
		t.nodes = append(t.nodes, new(xmlquery.Node))
	}
	node := t.nodes[index]
	*node = xmlquery.Node{Type: kind, LineNumber: index, Attr: node.Attr[:0]}
	if t.values = append(t.values, v); parent != nil {
		xmlquery.AddChild(parent, node)
	}
	return node
}

func (t *xmlTree) addElement(parent *xmlquery.Node, element value.Value) *xmlquery.Node {
	node, source := t.add(parent, xmlquery.ElementNode, element), element.Node()
	node.Prefix, node.Data = value.SplitName(source.Name)
	node.NamespaceURI = source.Namespace(node.Prefix)
	for _, attr := range source.Attrs {
		prefix, local := value.SplitName(attr.Key)
		if prefix == "xmlns" || attr.Key == "xmlns" {
			continue
		}
		converted := xmlquery.Attr{Name: stdxml.Name{Space: prefix, Local: local}, Value: attr.Value.Raw()}
		if prefix != "" {
			converted.NamespaceURI = source.Namespace(prefix)
		}
		node.Attr = append(node.Attr, converted)
	}
	return node
}

func (t *xmlTree) addChildren(node *xmlquery.Node, element value.Value) {
	if text := element.Raw(); text != "" {
		t.add(node, xmlquery.TextNode, value.NewString(text)).Data = text
	}
	for _, child := range element.Node().Members {
		if child.Key == "" {
			t.add(node, xmlquery.TextNode, child.Value).Data = child.Value.Raw()
		} else if child.Value.Kind() == value.Element {
			t.addChildren(t.addElement(node, child.Value), child.Value)
		}
	}
}

// navigator moves through an xmlTree. Unlike xmlquery's own, it can start below
// the document, gives the document its text, and does not skip white space.
type navigator struct {
	document, node *xmlquery.Node
	attribute      int // -1 at the node itself
}

func (n *navigator) NodeType() xpath.NodeType {
	switch {
	case n.attribute >= 0:
		return xpath.AttributeNode
	case n.node.Type == xmlquery.ElementNode:
		return xpath.ElementNode
	case n.node.Type == xmlquery.TextNode:
		return xpath.TextNode
	}
	return xpath.RootNode
}

// name returns the prefix, local name and namespace.
func (n *navigator) name() (prefix, local, uri string) {
	if n.attribute >= 0 {
		attr := &n.node.Attr[n.attribute]
		return attr.Name.Space, attr.Name.Local, attr.NamespaceURI
	}
	if n.node.Type != xmlquery.ElementNode {
		return "", "", ""
	}
	return n.node.Prefix, n.node.Data, n.node.NamespaceURI
}

func (n *navigator) Prefix() string       { prefix, _, _ := n.name(); return prefix }
func (n *navigator) LocalName() string    { _, local, _ := n.name(); return local }
func (n *navigator) NamespaceURL() string { _, _, uri := n.name(); return uri }

func (n *navigator) Value() string {
	switch child := n.node.FirstChild; {
	case n.attribute >= 0:
		return n.node.Attr[n.attribute].Value
	case child != nil && child == n.node.LastChild && child.Type == xmlquery.TextNode:
		return child.Data
	}
	return n.node.InnerText()
}

func (n *navigator) Copy() xpath.NodeNavigator { return new(*n) }

func (n *navigator) MoveToRoot() { n.node, n.attribute = n.document, -1 }

func (n *navigator) MoveToParent() bool {
	if n.attribute >= 0 {
		n.attribute = -1
		return true
	}
	return n.move(n.node.Parent)
}

func (n *navigator) MoveToNextAttribute() bool {
	if n.attribute+1 >= len(n.node.Attr) {
		return false
	}
	n.attribute++
	return true
}

func (n *navigator) MoveToChild() bool    { return n.move(n.node.FirstChild) }
func (n *navigator) MoveToNext() bool     { return n.move(n.node.NextSibling) }
func (n *navigator) MoveToPrevious() bool { return n.move(n.node.PrevSibling) }
func (n *navigator) MoveToFirst() bool {
	return n.node.PrevSibling != nil && n.move(n.node.Parent.FirstChild)
}

func (n *navigator) move(to *xmlquery.Node) bool {
	if n.attribute >= 0 || to == nil {
		return false
	}
	n.node = to
	return true
}

func (n *navigator) MoveTo(other xpath.NodeNavigator) bool {
	to, ok := other.(*navigator)
	if ok {
		*n = *to
	}
	return ok
}

// compareOrder compares the places of two nodes in the document.
func compareOrder(a, b navigator) int {
	return cmp.Or(a.node.LineNumber-b.node.LineNumber, a.attribute-b.attribute)
}
