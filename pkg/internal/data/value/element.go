package value

import "strings"

// TextKey is the name under which an element's text appears among its fields.
const TextKey = "#text"

func (a *Arena) elementField(v Value, key string) Value {
	var field Value
	switch {
	case key == TextKey:
		return a.ownText(v)
	case strings.HasPrefix(key, "@"):
		field = a.named(v.node.Attrs, key[1:])
		if field.kind == Repeated {
			field.text = key
		}
	case IsName(key):
		field = a.named(v.node.candidates(key), key)
	}
	if field.kind == Missing && v.node.Name == "" {
		return a.rootField(v, key)
	}
	return field
}

// rootField looks inside the root element of a document.
func (a *Arena) rootField(document Value, key string) Value {
	for _, m := range document.node.Members {
		if m.Value.kind == Element {
			return a.elementField(m.Value, key)
		}
	}
	return Value{}
}

// named returns the members called name or, where there are none, those that
// have that name after a prefix.
func (a *Arena) named(members []Member, name string) Value {
	last, count := 0, 0
	for i := range members {
		if sameKey(members[i].Key, name) {
			last = i
			count++
		}
	}
	if count == 1 && !members[last].Value.Has(Listed) {
		return members[last].Value
	}
	mark := a.Mark()
	for _, m := range members {
		if count > 0 && m.Key == name || count == 0 && hasLocalName(m.Key, name) && IsName(m.Key) {
			a.Push("", m.Value)
		}
	}
	return a.group(name, a.Take(mark))
}

// group returns what a name gives that the found members have.
func (a *Arena) group(name string, found []Member) Value {
	switch {
	case len(found) == 0:
		return Value{}
	case len(found) == 1 && !found[0].Value.Has(Listed):
		return found[0].Value
	}
	repeated := a.composite(Repeated, found)
	repeated.text = name
	repeated.flags = found[0].Value.flags & Listed
	return repeated
}

// ownText returns an element's #text. Between children, text that is only white
// space is layout. Text in several pieces makes no sense without what stands between them.
func (a *Arena) ownText(v Value) Value {
	if v.IsLeaf() {
		return leafText(v)
	}
	switch v.node.textPieces() {
	case 0:
		return Value{}
	case 1:
		v.text = a.Keep(AppendRuns(a.Buffer(), v.node.Members))
	default:
		v.text = a.Keep(a.AppendAllText(a.Buffer(), v))
	}
	return leafText(v)
}

// HasMixedText reports whether an element's children part its own text into several pieces.
func (v Value) HasMixedText() bool { return !v.IsLeaf() && v.node.textPieces() > 1 }

// textPieces counts the stretches between an element's children that have more than white space.
func (n *Node) textPieces() int {
	count, counted := 0, false
	for i := range n.Members {
		switch m := &n.Members[i]; {
		case m.IsChild():
			counted = false
		case m.Key == RunKey && !counted && !IsBlank(m.Value.text):
			count++
			counted = true
		}
	}
	return count
}

// IsBlank reports whether text has only what XML calls white space.
func IsBlank(text string) bool { return strings.TrimLeft(text, " \t\r\n") == "" }

// AppendRuns appends the text that stands directly among an element's members.
func AppendRuns(dst []byte, members []Member) []byte {
	for i := range members {
		if members[i].Key == RunKey {
			dst = append(dst, members[i].Value.text...)
		}
	}
	return dst
}

// AppendAllText appends the text in an element and in all that it holds, in reading order.
func (a *Arena) AppendAllText(dst []byte, v Value) []byte {
	switch {
	case v.IsLeaf():
		return append(dst, v.text...)
	case v.kind <= String:
		return a.AppendText(dst, v)
	case v.kind == Element:
		for _, m := range v.node.Members {
			if m.Key == RunKey || m.IsChild() {
				dst = a.AppendAllText(dst, m.Value)
			}
		}
		return dst
	}
	if element, ok := ElementOf(v); ok {
		return a.AppendAllText(dst, element)
	}
	for _, m := range a.Members(v) { // put there by an edit, and written as elements
		if !strings.HasPrefix(m.Key, "@") {
			dst = a.AppendAllText(dst, m.Value)
		}
	}
	return dst
}

// leafText returns the value that an element's text stands for.
func leafText(v Value) Value {
	if v.flags&Nil != 0 {
		return NewNull()
	}
	return Infer(v.text, v.flags).With(v.flags & declared)
}

// IsPlainLeaf reports whether v is an element whose data is its Raw text as a string.
func (v Value) IsPlainLeaf() bool {
	return v.kind == Element && v.flags == 0 && len(v.node.Members) == 0
}

// Scalar returns the text of an element that has no children, and any other
// value as it is.
func (v Value) Scalar() Value {
	if v.kind == Element {
		v = elementScalar(v)
	}
	return v
}

// elementScalar is apart so that Scalar can be inlined.
//
//go:noinline
func elementScalar(v Value) Value {
	if v.IsLeaf() {
		return leafText(v)
	}
	return v
}
