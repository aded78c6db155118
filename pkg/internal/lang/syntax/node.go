// Package syntax parses expressions, paths and templates into trees that know their place in the text.
//
// [Parse] gives the tree. [Walk] and [Reads] answer questions about it, and [Splice] rewrites parts of its text
// and leaves the rest as it was written. [Key], [Path], [Spell] and [Literal] go the other way, from names to text.
// The package knows no functions and no variables: whether they exist is for the compiler to say.
package syntax

import "github.com/evmap/evmap/pkg/internal/data/value"

// Span is the part Start:End of an expression's text, in bytes.
type Span struct{ Start, End int }

// In returns the span's part of the text that it was parsed from.
func (s Span) In(text string) string { return text[s.Start:s.End] }

// NodeKind says which of a Node's fields describe it.
type NodeKind uint8

// The kinds of node.
const (
	LiteralNode  NodeKind = iota // Value
	PathNode                     // Steps, from Args[0] if there is one, and else from the variable Name
	CallNode                     // the function Name, with Args; in x | f and x.f(), x is the first
	OperatorNode                 // the operator Name, with one to three Args
	ListNode                     // Args
	ObjectNode                   // Args, under Keys
)

// The variables that have no name in the text.
const (
	Here  = "." // where a path without a variable starts: the event, or the item of a loop
	Event = ""  // $
)

// Node is a parsed expression.
//
// An operator's Name is its sign or word, with these exceptions: && is "and", || is "or", ! is "not", the minus
// before an operand is "negate", and c ? a : b is "?". The form a not in b is a "not" around an "in" of the same span.
//
// Parentheses make no node, and belong to the span of what they hold. A path in parentheses is the exception:
// it becomes Args[0] of another path, whose steps then apply to its result as a whole.
type Node struct {
	Kind     NodeKind
	Name     string
	Value    value.Value
	Args     []*Node
	Keys     []string
	KeySpans []Span // of Keys, with their quotes
	Steps    []Step
	Up       int // how many more times $parent follows $parent

	At         int // where a fault in the node is shown
	Start, End int // its span, which holds the spans of all its parts

	piped bool // written x | f, outside parentheses
}

// Span returns the node's place in the text.
func (n *Node) Span() Span { return Span{n.Start, n.End} }

// IsCall reports whether n is a call of the function.
func (n *Node) IsCall(function string) bool { return n.Kind == CallNode && n.Name == function }

// Text returns the text of a string literal, and false for any other node.
func (n *Node) Text() (string, bool) {
	if n.Kind != LiteralNode || n.Value.Kind() != value.String {
		return "", false
	}
	return n.Value.Raw(), true
}

// StepKind says which of a Step's fields describe it.
type StepKind uint8

// The kinds of step. The last three come from other path languages, and the parser never gives them.
const (
	KeyStep        StepKind = iota // .name or ['name']: Key
	IndexStep                      // [0]: Index
	ItemsStep                      // [*]
	FilterStep                     // [qty > 1]: Filter
	DeepStep                       // ..name: Key
	ValuesStep                     // .*
	KeyOrIndexStep                 // GJSON's .0: Key and Index
	MembersStep                    // JSONPath's [*]
	WholeStep                      // stays where it is, and keeps each from taking a list apart
)

// Step is one step of a path.
type Step struct {
	Kind   StepKind
	Key    string
	Index  int
	Filter *Node

	Start, End int // its span, with its dots or brackets
}

// Span returns the step's place in the text.
func (s Step) Span() Span { return Span{s.Start, s.End} }
