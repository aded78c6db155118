package expr

import (
	stdxml "encoding/xml"
	"slices"

	"github.com/antchfx/xmlquery"
	"github.com/antchfx/xpath"

	"github.com/evmap/evmap/pkg/internal/data/value"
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
	spare  [64]navigator
	lent   int // of spare, during one evaluation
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

// at returns a navigator at the element context, inside the event top.
func (t *xmlTree) at(f *Frame, top, context value.Value) xpath.NodeNavigator {
	if document := t.documentOf(f, top); len(t.values) == 0 {
		t.addChildren(t.add(nil, xmlquery.DocumentNode, document), document)
	}
	index := slices.IndexFunc(t.values, func(v value.Value) bool { return v.Node() == context.Node() })
	t.lent = 0
	return (&navigator{tree: t, node: t.nodes[index], attribute: -1}).Copy()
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
