package value

import (
	"unsafe"

	"github.com/evmap/evmap/pkg/internal/text/message"
)

// Open returns v with its members at hand, so that later calls of Get and
// Members need not make them again. Any other value comes back as it is.
func (a *Arena) Open(v Value) Value {
	if v.kind-List <= Object-List && (v.node == nil || v.flags&unopened != 0) {
		return a.openComposite(v)
	}
	return v
}

// place tells apart the values that wait to be opened: by their JSON text, or by their element.
type place struct {
	text    *byte
	length  int
	element *Node
}

// openComposite opens a large value once, however often a loop comes back to it.
func (a *Arena) openComposite(v Value) Value {
	const longText = 2 << 10
	large := len(v.text) > longText || v.node != nil && len(v.node.Members) > manyMembers
	at := place{unsafe.StringData(v.text), len(v.text), v.node}
	v.flags &^= unopened
	if large && a.opened[at] != nil {
		v.node = a.opened[at]
		return v
	}
	if v.node == nil {
		v.node = a.split(v).node
	} else {
		v.node = a.fields(v.node.Element()).node
	}
	if large {
		a.remember(at, v.node)
	}
	return v
}

// remember keeps an opened value. The matches of an each have limits of their
// own, so what they have opened is forgotten whenever it adds up to one event's.
func (a *Arena) remember(at place, node *Node) {
	isFull := a.isLimited() && a.openedMembers > a.Limits.Values
	if a.opened == nil || isFull {
		a.opened = map[place]*Node{}
		a.openedMembers = 0
	}
	a.opened[at] = node
	a.openedMembers += len(node.Members)
}

// Members returns the fields of an object or the items of a list or Repeated,
// and nil for anything else. The caller must not change them.
func (a *Arena) Members(v Value) []Member {
	if v.kind != List && v.kind != Object && v.kind != Repeated {
		return nil
	}
	return a.Open(v).node.Members
}

// Get returns the field of an object, or the child, @attribute or #text of an
// element. Several children of that name come back as Repeated.
func (a *Arena) Get(v Value, key string) Value {
	switch v.kind {
	case Object:
		members := a.Open(v).node.candidates(key)
		for i := range members {
			if sameKey(members[i].Key, key) {
				return members[i].Value
			}
		}
	case Element:
		return a.elementField(v, key)
	case Repeated:
		if len(v.node.Members) == 1 {
			return a.Get(v.node.Members[0].Value, key)
		}
		return Value{kind: Ambiguous, text: v.text}
	case Ambiguous:
		return v
	}
	return Value{}
}

// Text returns v as text: a string decoded, null empty, and a list or object as JSON.
func (a *Arena) Text(v Value) string {
	if v.kind <= String && v.flags&Escaped == 0 {
		return v.text
	}
	return a.decodedText(v)
}

// decodedText is apart so that Text can be inlined.
//
//go:noinline
func (a *Arena) decodedText(v Value) string { return a.Keep(a.AppendText(a.Buffer(), v)) }

// AppendText appends what [Arena.Text] returns.
func (a *Arena) AppendText(dst []byte, v Value) []byte {
	switch {
	case v.flags&Escaped != 0:
		return a.appendUnescaped(dst, v.text)
	case v.kind <= String:
		return append(dst, v.text...)
	case v.kind >= Element:
		return a.AppendText(dst, a.AsData(v))
	}
	return a.AppendJSON(dst, v)
}

// Describe returns v as a message shows it: shortened, with strings quoted and
// control characters escaped.
func (a *Arena) Describe(v Value) string {
	v = a.AsData(v)
	switch v.kind {
	case Missing, Null:
		return "null"
	case String:
		return message.Quote(a.Text(v))
	}
	return message.Printable(message.Shorten(a.Text(v)))
}
