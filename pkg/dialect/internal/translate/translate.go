// Package translate holds what several dialects have in common: Java's types,
// regular expressions and path languages, and templates with {{names}}.
package translate

import (
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
	"github.com/evmap/evmap/pkg/mapping"
)

// Type is the type of a stream's attribute.
type Type string

// The types. An attribute of type Any keeps whatever value it is given.
const (
	Any    Type = ""
	String Type = "string"
	Bool   Type = "bool"
	Int    Type = "int"
	Long   Type = "long"
	Float  Type = "float"
	Double Type = "double"
)

// TypeNames lists the types for a message.
const TypeNames = "string, int, long, float, double or bool"

// ParseType reads the name of a type, in any case.
func ParseType(name string) (Type, bool) {
	t := Type(strings.ToLower(strings.TrimSpace(name)))
	if t == "boolean" {
		t = Bool
	}
	if t == String || t == Bool || t.IsNumber() {
		return t, true
	}
	return Any, false
}

func numberTypes() []Type { return []Type{Int, Long, Float, Double} }

// IsNumber reports whether t is one of the four types of number.
func (t Type) IsNumber() bool { return slices.Contains(numberTypes(), t) }

// Wider returns the type of arithmetic on two numbers.
func Wider(a, b Type) Type {
	if slices.Index(numberTypes(), a) > slices.Index(numberTypes(), b) {
		return a
	}
	return b
}

// Function returns the name of evmap's function for the type, which must not be Any.
func (t Type) Function() string {
	switch t {
	case Int:
		return "int32"
	case Long:
		return "int"
	}
	return string(t)
}

// Convert returns the expression that gives x as this type. x must bind as tightly as a call does.
func (t Type) Convert(x string) string {
	if t == Any {
		return x
	}
	return x + " | " + t.Function()
}

// ConvertXML is Convert for what may be an XML element. As a string, one with children is its markup.
func (t Type) ConvertXML(x string) string {
	if t == String {
		return x + " | markup"
	}
	return t.Convert(x)
}

// Call returns the expression that calls a function.
func Call(function string, args ...string) string {
	return function + "(" + strings.Join(args, ", ") + ")"
}

// CallWith returns the expression that calls a function with x and then texts.
func CallWith(function, x string, texts ...string) string {
	args := []string{x}
	for _, text := range texts {
		args = append(args, syntax.Literal(text))
	}
	return Call(function, args...)
}

// Missing returns the expression that rejects an event for the lack of what.
func Missing(what string) string { return Call("fail", lackOf(what)) }

func lackOf(what string) string { return syntax.Literal(what + isMissing) }

const isMissing = " is missing"

// namedOnce takes a field's name out of its own message, which begins with that name anyway.
func namedOnce(name, expression string) string {
	tree, err := syntax.Parse(mapping.Expr{Text: expression})
	if err != nil {
		return expression // the compiler reports it
	}
	var edits []syntax.Edit
	syntax.Walk(tree, func(n *syntax.Node) bool {
		if !n.IsCall("fail") || len(n.Args) != 1 {
			return true
		}
		if text, _ := n.Args[0].Text(); text == name+isMissing {
			edits = append(edits, syntax.Edit{Span: n.Args[0].Span(), Text: lackOf("the value")})
		}
		return true
	})
	return syntax.Splice(expression, edits...)
}

// Field returns a field whose value is that of an expression.
func Field(key, expression string, pos mapping.Pos) mapping.Field {
	return mapping.Field{Key: key, Value: mapping.Placeholder(namedOnce(key, expression), pos), Pos: pos}
}

// Constant returns a field whose value is fixed text.
func Constant(key, text string, pos mapping.Pos) mapping.Field {
	return mapping.Field{Key: key, Value: &mapping.Node{Value: value.NewString(text), Pos: pos}, Pos: pos}
}

// Object returns the node for an object.
func Object(pos mapping.Pos, fields ...mapping.Field) *mapping.Node {
	return &mapping.Node{Kind: mapping.Object, Fields: fields, Pos: pos}
}

// Under returns the object whose only field is node.
func Under(key string, node *mapping.Node) *mapping.Node {
	return Object(node.Pos, mapping.Field{Key: key, Value: node, Pos: node.Pos})
}

// Map returns the step that builds node.
func Map(node *mapping.Node) mapping.Step { return mapping.Step{Map: node, Pos: node.Pos} }

// Settings pairs keys with their values.
func Settings(pos mapping.Pos, pairs ...string) mapping.Settings {
	var settings mapping.Settings
	for pair := range slices.Chunk(pairs, 2) {
		settings = append(settings, mapping.Setting{Key: pair[0], Value: pair[1], Pos: pos})
	}
	return settings
}

// TextPairs returns the input settings for the default text format, which is name:value with commas between.
func TextPairs(pos mapping.Pos) mapping.Settings {
	return Settings(pos, "format", "kv", "assign", ":", "delimiter", ",", "bare-keys", "false", "repeated", "first")
}

// Locate returns the position of part, which a parser has cut out of source. If
// it had to be decoded instead, its place is not known and outer stands in.
func Locate(source *mapping.Source, part string, outer mapping.Pos) mapping.Pos {
	if offset, inside := value.Offset(source.Text, part); inside && part != "" {
		return source.At(offset)
	}
	return outer
}
