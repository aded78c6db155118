package yamledit

import (
	"errors"
	"slices"

	"go.yaml.in/yaml/v4"
)

// Kind says which of a Value's fields describe it.
type Kind uint8

// The kinds of value.
const (
	BareKind   Kind = iota // Text, which is a number, a bool, null or whatever else YAML takes for no string
	StringKind             // Text
	ObjectKind             // Members
	ListKind               // Members, without keys
)

// Value is what some YAML means, however it is spelt.
type Value struct {
	Kind    Kind
	Text    string
	Members []Member
}

// Member is a field of an object, or an item of a list.
type Member struct {
	Key   string
	Value Value
}

// String returns the value that is a text.
func String(text string) Value { return Value{Kind: StringKind, Text: text} }

// Bare returns the number or bool that text spells.
func Bare(text string) Value { return Value{Kind: BareKind, Text: text} }

// Null returns null.
func Null() Value { return Bare("null") }

// Object returns the object of some members.
func Object(members ...Member) Value { return Value{Kind: ObjectKind, Members: members} }

// List returns the list of some items.
func List(items ...Value) Value {
	list := Value{Kind: ListKind}
	for _, item := range items {
		list.Members = append(list.Members, Member{Value: item})
	}
	return list
}

// IsScalar reports whether the value is neither an object nor a list.
func (v Value) IsScalar() bool { return v.Kind == BareKind || v.Kind == StringKind }

// IsNull reports whether the value is null.
func (v Value) IsNull() bool { return v.Equal(Null()) }

// Equal reports whether two values mean the same. The order of keys counts.
func (v Value) Equal(other Value) bool {
	same := func(a, b Member) bool { return a.Key == b.Key && a.Value.Equal(b.Value) }
	return v.Kind == other.Kind && v.Text == other.Text && slices.EqualFunc(v.Members, other.Members, same)
}

// index returns that of the member with a key, or -1.
func (v Value) index(key string) int {
	if v.Kind == ListKind {
		return indexIn(key, len(v.Members))
	}
	return slices.IndexFunc(v.Members, func(m Member) bool { return m.Key == key })
}

// changed returns v with a change made to a copy of the value at a path, which v has.
func (v Value) changed(path Path, change func(*Value)) Value {
	v.Members = slices.Clone(v.Members)
	if len(path) == 0 {
		change(&v)
		return v
	}
	member := &v.Members[v.index(path[0])]
	member.Value = member.Value.changed(path[1:], change)
	return v
}

// expander counts the values that aliases repeat, since a short text can stand for any number of them.
type expander struct{ left int }

func meaningOf(n *yaml.Node) (Value, error) {
	const mostValues = 1_000_000
	e := expander{left: mostValues}
	v := e.value(n, 0)
	if e.left < 0 {
		return Value{}, errors.New("the text has too many parts, counting what aliases repeat")
	}
	return v, nil
}

func (e *expander) value(n *yaml.Node, depth int) Value {
	const deepest = 200
	e.left--
	if depth > deepest {
		e.left = -1
	}
	if e.left < 0 {
		return Value{}
	}
	switch n.Kind {
	case yaml.AliasNode:
		return e.value(n.Alias, depth+1)
	case yaml.SequenceNode:
		list := List()
		for _, item := range n.Content {
			list.Members = append(list.Members, Member{Value: e.value(item, depth+1)})
		}
		return list
	case yaml.MappingNode:
		object := Object()
		for pair := range slices.Chunk(n.Content, 2) {
			object.Members = append(object.Members, Member{pair[0].Value, e.value(pair[1], depth+1)})
		}
		return object
	}
	return scalarOf(n)
}

func scalarOf(n *yaml.Node) Value {
	switch n.ShortTag() {
	case "!!null":
		return Null()
	case "!!str":
		return String(n.Value)
	}
	return Bare(n.Value)
}

// isAbsent reports whether a node is the null that is written as nothing.
func isAbsent(n *yaml.Node) bool {
	return n.Kind == yaml.ScalarNode && n.Value == "" && n.Style == 0 && n.Anchor == ""
}
