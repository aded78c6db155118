package value

// AsData returns v with every element in it as one of JSON's kinds: one without
// children is its text, unless it is marked [Whole], and any other an object.
// Nothing is lost by it, since [ElementOf] leads back.
func (a *Arena) AsData(v Value) Value {
	if v.node != nil {
		v = a.asData(v)
	}
	return v
}

func (a *Arena) asData(v Value) Value {
	switch {
	case v.IsLeaf() && v.flags&Whole == 0:
		return leafData(v)
	case v.kind == Element:
		return objectOf(v)
	case v.kind == Repeated:
		v = Value{kind: List, node: v.node}
	case v.kind <= String || v.text != "" || v.flags&FromXML != 0:
		return v // holds no elements
	}
	return a.membersAsData(v)
}

// membersAsData copies a list or object only if it holds an element.
func (a *Arena) membersAsData(v Value) Value {
	var copied []Member
	for i := range v.node.Members {
		member := &v.node.Members[i].Value
		if member.node == nil {
			continue
		}
		data := a.AsData(*member)
		if data.node == member.node && data.kind == member.kind {
			continue
		}
		if copied == nil {
			copied = a.CopyMembers(v.node.Members)
		}
		copied[i].Value = data
	}
	if copied == nil {
		return v
	}
	return a.composite(v.kind, copied).With(v.flags)
}

// leafData returns an element's text, with the way back if there is more to the element than that.
func leafData(v Value) Value {
	text := leafText(v)
	if v.flags&(Nil|TextOnly) != 0 {
		text.node = v.node
		text.flags |= FromXML
	}
	return text
}

// objectOf returns an element as an object, whose fields [Arena.Open] makes when they are needed.
func objectOf(v Value) Value {
	return Value{kind: Object, node: v.node, flags: FromXML | unopened}
}

// ElementOf returns v if it is an element, or the element that it is the data of.
func ElementOf(v Value) (Value, bool) {
	switch {
	case v.kind == Element:
		return v, true
	case v.flags&FromXML == 0 || v.kind == List:
		return Value{}, false
	case v.kind == Object && v.flags&unopened == 0:
		return v.node.Original.Element(), true
	}
	return v.node.Element(), true
}

// ObjectFor is [Arena.Object] for fields that are the data of an element.
func (a *Arena) ObjectFor(element Value, mark int) Value {
	object := a.Object(mark).With(FromXML)
	object.node.Original = element.node
	return object
}

// fields returns an element's attributes, children and text as an object.
func (a *Arena) fields(element Value) Value {
	mark := a.Mark()
	for _, attr := range element.node.Attrs {
		key := append(a.Buffer(), '@')
		a.Push(a.Keep(append(key, attr.Key...)), attr.Value)
	}
	a.pushChildren(element.node.Members)
	if text := a.ownText(element); text.text != "" && element.flags&Indentation == 0 {
		a.Push(TextKey, text)
	}
	return a.ObjectFor(element, mark)
}

// pushChildren pushes one field for each name among an element's children, in
// the order of first appearance.
func (a *Arena) pushChildren(members []Member) {
	mark := a.Mark()
	var index keyIndex
	var few [32]int
	sizes := few[:0] // of each field's list, or 0 if it is no list
	hasLists := false
	for i := range members {
		child := &members[i]
		if !child.IsChild() {
			continue
		}
		at := index.find(a.pending[mark:], child.Key)
		switch {
		case at >= 0:
			sizes[at] = max(sizes[at], 1) + 1
			hasLists = true
			continue
		case child.Value.Has(Listed):
			sizes = append(sizes, 1)
			hasLists = true
		default:
			sizes = append(sizes, 0)
		}
		a.Push(child.Key, ChildData(child.Value))
	}
	if hasLists {
		a.gatherLists(members, mark, sizes, &index)
	}
}

// gatherLists replaces each field pushed since mark that has a size by the list of its children.
func (a *Arena) gatherLists(members []Member, mark int, sizes []int, index *keyIndex) {
	fields := a.pending[mark:]
	for i, size := range sizes {
		if size > 0 {
			fields[i].Value = a.composite(List, a.allocate(size)[:0]).With(FromXML)
		}
	}
	for i := range members {
		child := &members[i]
		if !child.IsChild() {
			continue
		}
		if at := index.find(fields, child.Key); sizes[at] > 0 {
			list := fields[at].Value.node
			list.Members = append(list.Members, Member{Value: ChildData(child.Value)})
		}
	}
}

// ChildData returns a child as its parent's object has it, where attributes are kept.
func ChildData(v Value) Value {
	switch {
	case v.kind != Element:
		return v // put there by an edit
	case !v.IsLeaf() || v.flags&Whole != 0:
		return objectOf(v)
	case len(v.node.Attrs) == 0 || v.flags&Nil != 0 && v.node.onlySaysNil():
		return leafData(v)
	}
	return objectOf(v)
}

// onlySaysNil reports whether the attributes say nothing but that the element is nil.
func (n *Node) onlySaysNil() bool {
	for _, attr := range n.Attrs {
		prefix, declares := Declares(attr.Key)
		if (!declares || prefix == "") && !n.IsNilAttr(attr.Key) {
			return false
		}
	}
	return true
}
