package expr

import (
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
	a := c.Frame.Arena
	var key []byte
	return func() ([]byte, bool) {
		key = key[:0]
		isNull := true
		for i := range parts {
			v := parts[i].Eval().Scalar()
			key = AppendKey(key, a, v)
			isNull = isNull && v.IsNull()
		}
		return key, isNull
	}
}

// AppendKey appends v as a part of a key. Two parts are the same if their text is, and null and missing are one.
func AppendKey(key []byte, a *value.Arena, v value.Value) []byte {
	if v.IsNull() {
		return append(key, 0)
	}
	text := a.Text(v)
	if v.Kind() > value.String && strings.Contains(text, `\`) {
		text = a.Text(withoutEscapes(a, a.AsData(v)))
	}
	return value.AppendSized(append(key, 1), text)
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
