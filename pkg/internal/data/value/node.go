package value

import "strings"

// The keys of what stands among an element's children without being an element. Each has a String.
const (
	RunKey         = ""  // text, with CDATA sections and references as part of it
	CommentKey     = "!" // a comment
	InstructionKey = "?" // followed by the target of a processing instruction
)

// Node holds the members of a list, object or element. Once a value has it, it does not change.
type Node struct {
	// Members of an element are its content in document order: children under
	// their qualified names, text, comments and processing instructions. An
	// element that holds only text has none. An edit may put a list or object there.
	Members []Member
	// Original is the element that this one is an edited copy of, as it was read.
	// For an object it is the element that the object is the data of.
	Original *Node
	index    *index // nil unless there is much to search

	// The rest is for elements only.
	Name   string   // qualified name; empty for the document
	Attrs  []Member // by qualified name, without the @
	Parent *Node    // as it was read; it may lack children that were streamed or not wanted
	Source string   // the markup that was read, which an edit leaves behind
	Text   string   // all the text of an element that has no children
	Flags  Flags
}

// Element returns the element that n describes.
func (n *Node) Element() Value {
	return Value{kind: Element, node: n, text: n.Text, flags: n.Flags}
}

// AsRead returns n as it was before any edit.
func (n *Node) AsRead() *Node {
	if n != nil && n.Original != nil {
		return n.Original
	}
	return n
}

// IsChild reports whether a member of an element is an element, or what an edit has put in the place of one.
func (m *Member) IsChild() bool {
	return m.Value.kind > String
}

// IsName reports whether a key among an element's members is that of a child.
func IsName(key string) bool {
	return key != RunKey && key != CommentKey && key[0] != InstructionKey[0]
}

// IsRoot reports whether v is the root element of a document.
func (v Value) IsRoot() bool {
	return v.kind == Element && v.node.Name != "" && (v.node.Parent == nil || v.node.Parent.Name == "")
}

// IsLeaf reports whether v is an element without children.
func (v Value) IsLeaf() bool {
	return v.kind == Element && (len(v.node.Members) == 0 || v.flags&TextOnly != 0)
}

// Document returns the XML document whose root element is root. A name that is
// not the root's is looked for inside the root.
func (a *Arena) Document(root Value) Value {
	mark := a.Mark()
	if outer := root.node.Parent; outer != nil && outer.Name == "" {
		for _, m := range outer.Members { // with the root element as it was read
			if m.IsChild() {
				m.Value = root
			}
			a.Push(m.Key, m.Value)
		}
	} else {
		a.Push(root.node.Name, root)
	}
	document := a.composite(Element, a.Take(mark))
	root.node.Parent = document.node
	return document
}

// Spelt returns text, a comment or an instruction together with its markup and what is known of that.
func (a *Arena) Spelt(text, markup string, flags Flags) Value {
	node := a.NewNode()
	node.Source = markup
	node.Flags = flags
	return Value{kind: String, text: text, node: node}
}

// SplitName splits a qualified XML name at its colon.
func SplitName(name string) (prefix, local string) {
	if i := strings.IndexByte(name, ':'); i > 0 {
		return name[:i], name[i+1:]
	}
	return "", name
}

// IsPrefixed reports whether key, a field of an element's object, is name with a prefix.
func IsPrefixed(key, name string) bool {
	key, isAttribute := strings.CutPrefix(key, "@")
	name, wantsAttribute := strings.CutPrefix(name, "@")
	return isAttribute == wantsAttribute && hasLocalName(key, name)
}

func hasLocalName(qualified, local string) bool {
	colon := len(qualified) - len(local) - 1
	if colon <= 0 || qualified[colon] != ':' {
		return false
	}
	return qualified[colon+1:] == local && qualified[:colon] != "xmlns"
}
