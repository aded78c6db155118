package value

import (
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// Open returns v with its JSON text split into members, so that later calls of
// Get and Members need not read the text again. Any other value comes back as it is.
func (a *Arena) Open(v Value) Value {
	if v.node == nil && (v.kind == List || v.kind == Object) {
		v.node = a.split(v).node
	}
	return v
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
		members := a.Members(v)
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
	switch v = a.AsData(v); v.kind {
	case Missing, Null:
		return "null"
	case String:
		return message.Quote(a.Text(v))
	}
	return message.Printable(message.Shorten(a.Text(v)))
}
