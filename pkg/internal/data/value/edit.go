package value

import (
	"slices"
	"strings"
)

// The functions here edit XML. Each returns a copy of one element that shares all
// else with it, and whose Original lets a writer copy the markup that has not changed.

// contentFlags are those that describe what an element holds.
const contentFlags = TextOnly | Indentation | Nil | Whole | declared

func (a *Arena) editable(element Value) *Node {
	node := a.NewNode()
	*node = *element.node
	node.Original = element.node.AsRead()
	node.SetAttrs(node.Attrs) // an index of the members would go stale
	return node
}

// Content returns what an element holds, with the text of one that holds no more as a run.
func (a *Arena) Content(element Value) []Member {
	if len(element.node.Members) > 0 || element.text == "" {
		return element.node.Members
	}
	run := a.allocate(1)
	run[0] = Member{RunKey, NewString(element.text)}
	return run
}

// WithAttrs returns an element with other attributes.
func (a *Arena) WithAttrs(element Value, attrs []Member) Value {
	node := a.editable(element)
	node.SetAttrs(attrs)
	if node.SaysNil() {
		node.Flags |= Nil
	} else if element.node.SaysNil() {
		node.Flags &^= Nil
	}
	return node.Element()
}

// WithContent returns an element with other members. One that loses its last child stays an object.
func (a *Arena) WithContent(element Value, members []Member) Value {
	node := a.editable(element)
	node.Members = members
	node.Text = ""
	node.Flags &^= contentFlags
	if slices.ContainsFunc(members, func(m Member) bool { return m.IsChild() }) {
		a.dropNil(node)
		return node.Element()
	}
	node.Text = a.Keep(AppendRuns(a.Buffer(), members))
	node.Flags |= TextOnly | element.node.Flags&(Whole|Nil)
	if !element.IsLeaf() {
		node.Flags |= Whole
	}
	if node.Flags&Whole != 0 && IsBlank(node.Text) {
		node.Flags |= Indentation
	}
	return node.Element()
}

// WithText returns an element whose #text is another, or is gone if text is Missing.
func (a *Arena) WithText(element, text Value) Value {
	if text.kind > String {
		text = NewString(a.Text(text))
	}
	run := NewString(a.Text(text))
	if element.IsLeaf() && !text.IsNull() && text.kind == leafText(element).kind && run.text == element.text {
		return element // and keeps its spelling
	}
	members := element.node.Members
	if text.kind != Missing && element.HasMixedText() {
		members = nil // its children's text is part of what is replaced
	}
	node := a.WithContent(element, a.withRun(members, run, !element.IsLeaf())).node
	if len(node.Members) == 1 && node.Members[0].Key == RunKey {
		node.Members = nil
		node.Flags &^= TextOnly
	}
	node.Flags = node.Flags&^(Inferred|DecimalComma|Nil|Indentation) | text.flags&declared
	switch {
	case text.kind == Missing:
		node.Flags |= element.flags & Nil
	case text.kind == Null:
		node.Flags |= Nil
	case text.kind != String:
		node.Flags |= Inferred
	}
	if !text.IsNull() {
		a.dropNil(node)
	}
	return node.Element()
}

// withRun returns members with run in the place of their text, which layout is no part of.
func (a *Arena) withRun(members []Member, run Value, hasLayout bool) []Member {
	mark := a.Mark()
	placed := run.text == ""
	for _, m := range members {
		switch {
		case m.Key != RunKey || hasLayout && IsBlank(m.Value.text):
			a.Push(m.Key, m.Value)
		case !placed:
			a.Push(RunKey, run)
			placed = true
		}
	}
	if !placed {
		a.Push(RunKey, run)
	}
	return a.Take(mark)
}

// dropNil takes xsi:nil off a new copy that has been given something to hold.
func (a *Arena) dropNil(node *Node) {
	if node.SaysNil() {
		node.SetAttrs(a.membersWhere(node.Attrs, func(attr Member) bool { return !node.IsNilAttr(attr.Key) }))
	}
}

func (a *Arena) membersWhere(members []Member, keep func(Member) bool) []Member {
	mark := a.Mark()
	for _, m := range members {
		if keep(m) {
			a.Push(m.Key, m.Value)
		}
	}
	return a.Take(mark)
}

// NewChild returns the data v as a child of an element.
func (a *Arena) NewChild(parent Value, name string, v Value) Value {
	node := a.NewNode()
	node.Name = name
	node.Parent = parent.node
	node.Flags = Nil
	return a.Replace(node.Element(), v)
}

// Replace returns what stands in a child's place once it is set to the data v.
// An element whose text is replaced keeps its attributes, and any other only its namespaces.
func (a *Arena) Replace(child, v Value) Value {
	source, isCopy := ElementOf(v)
	switch {
	case isCopy && (v.kind == Object || source.node.SaysNil() && len(child.node.Attrs) == 0):
		return a.copyInPlaceOf(child, source, v.kind == Object)
	case v.kind > String:
		return v
	case !child.IsLeaf() || child.node.Flags&Whole != 0:
		child = a.Emptied(child)
	}
	return a.WithText(child, v)
}

// Emptied returns an element that is null, and has nothing left but its name and its namespaces.
func (a *Arena) Emptied(element Value) Value {
	node := a.editable(element)
	node.Members = nil
	node.Text = ""
	node.Flags = node.Flags&^contentFlags | Nil
	node.SetAttrs(a.membersWhere(node.Attrs, isDeclaration))
	return node.Element()
}

func isDeclaration(attr Member) bool {
	_, declares := Declares(attr.Key)
	return declares
}

// copyInPlaceOf returns source under the name of child. Its Parent stays, and gives it its namespaces.
func (a *Arena) copyInPlaceOf(child, source Value, isObject bool) Value {
	node := a.editable(source)
	node.Name = child.node.Name
	node.Flags = node.Flags&^Listed | child.flags&Listed
	mark := a.Mark()
	for _, attr := range node.Attrs {
		if isObject || isDeclaration(attr) || node.IsNilAttr(attr.Key) {
			a.Push(attr.Key, attr.Value)
		}
	}
	prefix, _ := SplitName(node.Name)
	uri, isOwn := child.node.Declared(prefix)
	if _, taken := node.Declared(prefix); isOwn && !taken {
		a.Push(strings.TrimSuffix("xmlns:"+prefix, ":"), NewString(uri))
	}
	node.SetAttrs(a.Take(mark))
	if isObject && source.IsLeaf() {
		node.Flags |= Whole
	}
	return node.Element()
}

// Spread returns the elements that a list or object among the children of parent is written as.
func (a *Arena) Spread(parent Value, child Member) []Member {
	items := []Member{child}
	if child.Value.kind == List {
		items = a.Members(child.Value)
	}
	mark := a.Mark()
	for _, item := range items {
		element := a.NewChild(parent, child.Key, item.Value)
		if element.kind != Element {
			fields := []Member{{ItemName, item.Value}}
			if element.kind == Object {
				fields = a.Members(item.Value)
			}
			element = a.WithFields(a.NewChild(parent, child.Key, NewString("")), fields)
		}
		a.Push(child.Key, element)
	}
	return a.Take(mark)
}

// ItemName is the element for an item of a list that has no key.
const ItemName = "item"

// AsAttr returns the data v as an attribute holds it.
func (a *Arena) AsAttr(v Value) Value {
	if v.kind > String {
		return v
	}
	return Value{kind: v.kind, text: a.Text(v), flags: v.flags & declared}
}

// WithFields returns an element whose data has the changed fields. One that is Missing is removed.
func (a *Arena) WithFields(element Value, changes []Member) Value {
	var text []Member
	mark := a.Mark()
	for i, change := range changes {
		if name, ok := strings.CutPrefix(change.Key, "@"); ok {
			a.Push(name, a.AsAttr(change.Value))
		} else if change.Key == TextKey {
			text = changes[i : i+1]
		}
	}
	if attrs := a.Take(mark); len(attrs) > 0 {
		element = a.WithAttrs(element, a.merged(element.node.Attrs, attrs))
	}
	for _, change := range changes {
		if change.Key == TextKey || strings.HasPrefix(change.Key, "@") {
			continue
		}
		if change.Value.kind != Missing {
			change.Value = a.NewChild(element, change.Key, change.Value)
		}
		a.Push(change.Key, change.Value)
	}
	if children := a.Take(mark); len(children) > 0 {
		element = a.WithContent(element, a.merged(a.Content(element), children))
	}
	if text != nil {
		element = a.WithText(element, text[0].Value)
	}
	return element
}

// merged returns members with each change in the place of all that have its key, or else last.
func (a *Arena) merged(members, changes []Member) []Member {
	var index keyIndex
	mark := a.Mark()
	for _, m := range members {
		at := index.find(changes, m.Key)
		if at < 0 || m.Key == RunKey {
			a.Push(m.Key, m.Value)
		} else if changes[at].Value.kind != Missing {
			a.Push(m.Key, changes[at].Value)
			changes[at].Value = Value{}
		}
	}
	for _, change := range changes {
		if change.Value.kind != Missing {
			a.Push(change.Key, change.Value)
		}
	}
	return a.Take(mark)
}
