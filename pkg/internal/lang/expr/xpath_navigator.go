package expr

import (
	"cmp"

	"github.com/antchfx/xmlquery"
	"github.com/antchfx/xpath"
)

// navigator moves through an xmlTree. Unlike xmlquery's own, it can start below
// the document, gives the document its text, and does not skip white space.
type navigator struct {
	tree      *xmlTree
	node      *xmlquery.Node
	attribute int // -1 at the node itself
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

// Copy takes its first results from the tree's spare navigators, since the library calls it at every step.
func (n *navigator) Copy() xpath.NodeNavigator {
	t := n.tree
	if t.lent == len(t.spare) {
		return new(*n)
	}
	t.spare[t.lent] = *n
	t.lent++
	return &t.spare[t.lent-1]
}

func (n *navigator) MoveToRoot() { n.node, n.attribute = n.tree.nodes[0], -1 }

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
