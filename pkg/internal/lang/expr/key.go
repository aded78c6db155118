package expr

import (
	"encoding/binary"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/mapping"
)

// Key compiles what tells events apart. Its result is good until the next call, and
// isNull says that all of its parts are null.
func (c *Compiler) Key(sources []mapping.Expr) func() (key []byte, isNull bool) {
	parts := make([]Expr, len(sources))
	for i, source := range sources {
		parts[i] = c.Expression(source)
	}
	f, a := c.Frame, c.Frame.Arena
	key := make([]byte, 0, 256) // which shares no cache line with another worker's
	return func() ([]byte, bool) {
		if len(parts) == 1 && parts[0].Slot > 0 { // the usual key, in one call
			if v := &f.Slots[parts[0].Slot-1]; isPlainScalar(v) {
				key = appendText(key[:0], a, v.Raw())
				return key, false
			}
		}
		key = key[:0]
		isNull := true
		for i := range parts {
			v := f.Value(&parts[i]).Scalar()
			key = AppendKey(key, a, v)
			isNull = isNull && v.IsNull()
		}
		return key, isNull
	}
}

// AppendKey appends v as a part of a key. Two parts are the same if their text is, and null and missing are one.
// A value that has half a surrogate pair also counts by its spelling, since every half decodes to U+FFFD.
func AppendKey(key []byte, a *value.Arena, v value.Value) []byte {
	const spellingFollows = "\x80\x00" // which begins no part
	halves := a.Changes[value.HalfSurrogate]
	key = appendDecoded(key, a, v)
	if a.Changes[value.HalfSurrogate] == halves {
		return key
	}
	key, start := value.BeginSized(append(key, spellingFollows...))
	key = a.AppendJSON(key, v)
	a.Changes[value.HalfSurrogate] = halves // since nothing has been replaced in the event
	return value.EndSized(key, start)
}

func appendDecoded(key []byte, a *value.Arena, v value.Value) []byte {
	if v.IsNull() {
		return append(key, 0)
	}
	text := a.Text(v)
	if v.Kind() > value.String && strings.Contains(text, `\`) {
		text = a.Text(withoutEscapes(a, a.AsData(v)))
	}
	return appendText(key, a, text)
}

func appendText(key []byte, a *value.Arena, text string) []byte {
	return a.Input.Append(binary.AppendUvarint(key, uint64(len(text)+1)), text)
}

// isPlainScalar reports whether v is not null, and its text is as it is held.
func isPlainScalar(v *value.Value) bool {
	return value.Null < v.Kind() && v.Kind() <= value.String && !v.Has(value.Escaped)
}

// withoutEscapes returns v with its strings decoded, so that its JSON does not depend on how they were spelt.
func withoutEscapes(a *value.Arena, v value.Value) value.Value {
	switch v.Kind() {
	case value.String:
		return value.NewString(a.Text(v))
	case value.List, value.Object:
		members := a.CopyMembers(a.Members(v))
		for i := range members {
			members[i].Value = withoutEscapes(a, members[i].Value)
		}
		if v.Kind() == value.List {
			return a.ListOf(members)
		}
		return a.ObjectOf(members)
	}
	return v
}
