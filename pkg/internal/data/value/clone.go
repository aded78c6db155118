package value

import (
	"slices"
	"strings"
)

// Clone returns a copy of v that borrows nothing. The copy of an element has no parent.
func (v Value) Clone() Value { return v.cloneUnder(nil, "") }

// cloneUnder takes the copy of v's parent, and the Source that the original parent had.
func (v Value) cloneUnder(parent *Node, outer string) Value {
	if element, ok := ElementOf(v); ok && v.kind == Object {
		v = objectOf(element) // its fields can be made again
	}
	if v.node == nil {
		v.text = strings.Clone(v.text)
		return v
	}
	v.node = v.node.cloneUnder(parent, outer)
	if v.kind == Element {
		v.text = v.node.Text
	} else {
		v.text = strings.Clone(v.text)
	}
	return v
}

func (n *Node) cloneUnder(parent *Node, outer string) *Node {
	clone := &Node{Name: strings.Clone(n.Name), Parent: parent, Text: strings.Clone(n.Text), Flags: n.Flags}
	if at, inside := Offset(outer, n.Source); inside && outer != "" {
		clone.Source = parent.Source[at : at+len(n.Source)]
	} else {
		clone.Source = strings.Clone(n.Source)
	}
	clone.SetAttrs(cloneMembers(n.Attrs, clone, n.Source))
	clone.Members = cloneMembers(n.Members, clone, n.Source)
	if n.Original != nil {
		// A writer needs only the start tag that was read.
		read := Node{Name: n.Original.Name, Attrs: n.Original.Attrs}
		clone.Original = read.cloneUnder(nil, "")
	}
	return clone
}

func cloneMembers(members []Member, parent *Node, outer string) []Member {
	clones := slices.Clone(members)
	for i, m := range members {
		clones[i] = Member{strings.Clone(m.Key), m.Value.cloneUnder(parent, outer)}
	}
	return clones
}
