package value

import (
	"slices"
	"strings"
)

// TextKey is the name under which an element's text appears among its fields.
const TextKey = "#text"

// The keys of what stands among an element's children without being an element. Each has a String.
const (
	RunKey         = ""  // text, with CDATA sections and references as part of it
	CommentKey     = "!" // a comment
	InstructionKey = "?" // followed by the target of a processing instruction
)

// Node holds the members of a list, object or element.
type Node struct {
	// Members of an element are its children by qualified name, in document
	// order, with any text between them as strings under the empty key. An
	// element without children has none, and its text is in its Value.
	Members []Member

	// The rest is for elements only.
	Name   string   // qualified name; empty for the document
	Attrs  []Member // by qualified name, without the @
	Parent *Node    // may lack children that were streamed or not wanted
	Source string   // the element's markup
}

// NewElement returns the element that node describes. text is its text if it
// has no children.
func NewElement(node *Node, text string, flags Flags) Value {
	return Value{kind: Element, node: node, text: text, flags: flags}
}

// Document returns the XML document whose root element is root. A name that is
// not the root's is looked for inside the root.
func (a *Arena) Document(root Value) Value {
	mark := a.Mark()
	a.Push(root.node.Name, root)
	document := a.composite(Element, a.Take(mark))
	root.node.Parent = document.node
	return document
}

// SplitName splits a qualified XML name at its colon.
func SplitName(name string) (prefix, local string) {
	if i := strings.IndexByte(name, ':'); i > 0 {
		return name[:i], name[i+1:]
	}
	return "", name
}

// Namespace returns the URI that prefix stands for at n, or "" if it is not
// declared. The empty prefix gives the default namespace.
func (n *Node) Namespace(prefix string) string {
	if prefix == "xml" {
		return "http://www.w3.org/XML/1998/namespace"
	}
	for ; n != nil; n = n.Parent {
		for i := range n.Attrs {
			attr := &n.Attrs[i]
			if rest, ok := strings.CutPrefix(attr.Key, "xmlns"); ok &&
				(prefix == "" && rest == "" || len(rest) == len(prefix)+1 && rest[0] == ':' && rest[1:] == prefix) {
				return attr.Value.text
			}
		}
	}
	return ""
}

func (a *Arena) elementField(v Value, key string) Value {
	if key == "" {
		return Value{}
	}
	node := v.node
	var field Value
	switch key[0] {
	case '@':
		if field = a.named(node.Attrs, key[1:]); field.kind == Repeated {
			field.text = key
		}
	case '#':
		if key == TextKey {
			return a.ownText(v)
		}
	default:
		field = a.named(node.Members, key)
	}
	if field.kind == Missing && node.Name == "" && len(node.Members) == 1 {
		return a.elementField(node.Members[0].Value, key)
	}
	return field
}

// named returns the members called name or, where there are none, those that
// have that name after a prefix.
func (a *Arena) named(members []Member, name string) Value {
	first, count := 0, 0
	for i := range members {
		if sameKey(members[i].Key, name) {
			first = i
			count++
		}
	}
	if count == 1 && !members[first].Value.Has(Listed) {
		return members[first].Value
	}
	mark := a.Mark()
	for _, m := range members {
		if count > 0 && m.Key == name || count == 0 && hasLocalName(m.Key, name) {
			a.Push("", m.Value)
		}
	}
	found := a.Take(mark)
	switch {
	case len(found) == 0:
		return Value{}
	case len(found) == 1 && !found[0].Value.Has(Listed):
		return found[0].Value
	}
	repeated := a.composite(Repeated, found)
	repeated.text, repeated.flags = name, found[0].Value.flags&Listed
	return repeated
}

// IsPrefixed reports whether key, a field of an element's object, is name with a prefix.
func IsPrefixed(key, name string) bool {
	key, isAttribute := strings.CutPrefix(key, "@")
	name, wantsAttribute := strings.CutPrefix(name, "@")
	return isAttribute == wantsAttribute && hasLocalName(key, name)
}

func hasLocalName(qualified, local string) bool {
	colon := len(qualified) - len(local) - 1
	return colon > 0 && qualified[colon] == ':' && qualified[colon+1:] == local && qualified[:colon] != "xmlns"
}

// ownText returns the text that stands directly in an element. Between
// children, text that is only white space is layout and does not count.
func (a *Arena) ownText(v Value) Value {
	if len(v.node.Members) == 0 {
		return leafText(v)
	}
	buf := a.Buffer()
	for _, m := range v.node.Members {
		if m.Key == "" {
			buf = append(buf, m.Value.text...)
		}
	}
	if v.text = a.Keep(buf); strings.Trim(v.text, " \t\r\n") == "" {
		return Value{}
	}
	return leafText(v)
}

func leafText(v Value) Value {
	if v.flags&Nil != 0 {
		return NewNull()
	}
	return Infer(v.text, v.flags)
}

// IsPlainLeaf reports whether v is an element that settles to its Raw text as a string.
func (v Value) IsPlainLeaf() bool {
	return v.kind == Element && v.flags == 0 && len(v.node.Members) == 0
}

// Scalar returns the text of an element that has no children, and any other
// value as it is.
func (v Value) Scalar() Value {
	if v.kind == Element && len(v.node.Members) == 0 {
		return leafText(v)
	}
	return v
}

// AsData returns v with every element in it turned into JSON kinds: one without
// children becomes its text, unless it is marked [Whole], and any other an object.
func (a *Arena) AsData(v Value) Value {
	if v.node != nil {
		v = a.settle(v)
	}
	return v
}

func (a *Arena) settle(v Value) Value {
	switch v.kind {
	case Element:
		if len(v.node.Members) == 0 && v.flags&Whole == 0 {
			return leafText(v)
		}
		return a.elementObject(v, a.CarryPrefixes)
	case Repeated:
		v = Value{kind: List, node: v.node}
	}
	if v.text != "" {
		return v // read as JSON
	}
	var copied []Member
	for i := range v.node.Members {
		member := v.node.Members[i].Value
		if member.node == nil {
			continue
		}
		if settled := a.settle(member); settled.node != member.node || settled.kind != member.kind {
			if copied == nil {
				mark := a.Mark()
				a.PushAll(v.node.Members)
				copied = a.Take(mark)
			}
			copied[i].Value = settled
		}
	}
	if copied == nil {
		return v
	}
	return a.composite(v.kind, copied).With(v.flags)
}

// elementObject returns an element's attributes, children and text as an object.
func (a *Arena) elementObject(v Value, carryPrefixes bool) Value {
	mark := a.Mark()
	for node := v.node; node != nil && (node == v.node || carryPrefixes); node = node.Parent {
		for i := range node.Attrs {
			if attr := &node.Attrs[i]; node == v.node || v.node.inherits(attr, node) {
				a.Push(a.Keep(append(append(a.Buffer(), '@'), attr.Key...)), attr.Value)
			}
		}
	}
	a.pushChildren(v.node.Members)
	if text := a.ownText(v); text.text != "" && v.flags&Indentation == 0 {
		a.Push(TextKey, text)
	}
	return a.Object(mark).With(FromXML)
}

// inherits reports whether an ancestor's attribute is the declaration in force of a prefix that n may use.
func (n *Node) inherits(attr *Member, ancestor *Node) bool {
	prefix, declares := strings.CutPrefix(attr.Key, "xmlns:")
	for at := n; declares && at != ancestor; at = at.Parent {
		declares = !slices.ContainsFunc(at.Attrs, func(m Member) bool { return m.Key == attr.Key })
	}
	return declares && strings.Contains(n.Source, prefix+":")
}

// pushChildren pushes one field for each name among an element's children, in
// the order of first appearance.
func (a *Arena) pushChildren(children []Member) {
	mark := a.Mark()
	var index keyIndex
	var small [32]int
	counts, needsLists := small[:0], false
	for _, child := range children {
		if child.Key == "" {
			continue
		}
		if at := index.find(a.pending[mark:], child.Key); at >= 0 {
			counts[at]++
			needsLists = true
			continue
		}
		counts = append(counts, 1)
		needsLists = needsLists || child.Value.Has(Listed)
		a.Push(child.Key, child.Value)
	}
	if !needsLists {
		for i := range counts {
			field := a.childValue(a.pending[mark+i].Value)
			a.pending[mark+i].Value = field
		}
		return
	}
	for i, count := range counts {
		if first := a.pending[mark+i].Value; count > 1 || first.Has(Listed) {
			items := a.Mark()
			for range count {
				a.Push("", Value{})
			}
			list := a.composite(List, a.Take(items)[:0]).With(FromXML)
			a.pending[mark+i].Value = list
		}
	}
	for _, child := range children {
		if child.Key == "" {
			continue
		}
		item := a.childValue(child.Value)
		field := &a.pending[mark+index.find(a.pending[mark:], child.Key)].Value
		if field.kind == List && field.flags&FromXML != 0 {
			field.node.Members = append(field.node.Members, Member{Value: item})
		} else {
			*field = item
		}
	}
}

// childValue settles an element inside another's object, where attributes are kept.
func (a *Arena) childValue(v Value) Value {
	if v.kind != Element {
		return v // put there by an edit
	}
	if len(v.node.Members) == 0 && v.flags&Whole == 0 && (len(v.node.Attrs) == 0 || v.flags&Nil != 0 && onlyNil(v.node.Attrs)) {
		return leafText(v)
	}
	return a.elementObject(v, false)
}

// onlyNil reports whether the attributes say nothing but that the element is nil.
func onlyNil(attrs []Member) bool {
	for _, attr := range attrs {
		if !hasLocalName(attr.Key, "nil") && !strings.HasPrefix(attr.Key, "xmlns:") {
			return false
		}
	}
	return true
}
