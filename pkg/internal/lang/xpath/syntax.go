package xpath

import (
	"iter"
	"slices"
)

// Kind says what an [Expr] is.
type Kind uint8

// The kinds of expression, and the fields that each uses.
const (
	Literal   Kind = iota // Text, or Number if its Type is Number
	Call                  // Text is the function, and Args are its arguments
	Operation             // Text is the operator, and Args are its one or two operands
	Path                  // Steps, from the root if Absolute, or else from Args[0], or else from the context
	Filter                // Args[0], and Predicates
)

// Type is what an expression gives. XPath 1.0 without variables fixes it before any evaluation.
type Type uint8

// The four types of XPath.
const (
	NodeSet Type = iota
	Boolean
	Number
	String
)

// Span is a part of a query, in bytes.
type Span struct{ Start, End int }

// In returns the part of the query.
func (s Span) In(query string) string { return query[s.Start:s.End] }

// Expr is a node of the syntax tree.
type Expr struct {
	Span
	Kind       Kind
	Type       Type
	Text       string
	Number     float64
	Args       []*Expr
	Absolute   bool
	Steps      []Step
	Predicates []*Expr
}

// Step is one step of a path. Its span leaves out the slashes before it.
type Step struct {
	Span
	Deep       bool // after //
	Axis       Axis
	Test       Test
	Predicates []*Expr
}

// Axis is the direction of a step.
type Axis uint8

// The axes, in the order of axisNames.
const (
	Child Axis = iota
	Attribute
	Namespace
	Self
	Descendant
	DescendantOrSelf
	Parent
	Ancestor
	AncestorOrSelf
	FollowingSibling
	PrecedingSibling
	Following
	Preceding
)

func axisNames() []string {
	return []string{
		"child", "attribute", "namespace", "self", "descendant", "descendant-or-self",
		"parent", "ancestor", "ancestor-or-self",
		"following-sibling", "preceding-sibling", "following", "preceding",
	}
}

// Descends reports whether the axis stays at or inside the node that it starts from.
func (a Axis) Descends() bool { return a <= DescendantOrSelf }

func (a Axis) climbs() bool { return a == Parent || a == Ancestor || a == AncestorOrSelf }

func (a Axis) isSideways() bool { return a >= FollowingSibling }

// IsSiblings reports whether the axis has the nodes before or after one in the same parent.
func (a Axis) IsSiblings() bool { return a == FollowingSibling || a == PrecedingSibling }

// isReverse reports whether positions count against document order.
func (a Axis) isReverse() bool { return a.climbs() || a == PrecedingSibling || a == Preceding }

// TestKind says what a [Test] asks for.
type TestKind uint8

// The node tests.
const (
	NameTest        TestKind = iota // a name, * or prefix:*
	NodeTest                        // node()
	TextTest                        // text()
	CommentTest                     // comment()
	InstructionTest                 // processing-instruction(), with or without a target
)

// Test is the node test of a step.
type Test struct {
	Kind TestKind
	Name string // as it is written, with its prefix; or the target of an instruction, * for any
}

// IsDot reports whether the step is ".", and so goes nowhere.
func (s Step) IsDot() bool {
	return s.Axis == Self && s.Test.Kind == NodeTest && !s.Deep && len(s.Predicates) == 0
}

// IsLocation reports whether e is only a row of steps, from the root or from the context.
func (e *Expr) IsLocation() bool { return e.Kind == Path && len(e.Args) == 0 }

// All returns e and every expression inside it, the outer ones first.
func (e *Expr) All() iter.Seq[*Expr] {
	return func(yield func(*Expr) bool) { visit([]*Expr{e}, yield) }
}

// HasStep reports whether e has a step that is wanted, at any depth.
func (e *Expr) HasStep(isWanted func(Step) bool) bool {
	for inner := range e.All() {
		if slices.ContainsFunc(inner.Steps, isWanted) {
			return true
		}
	}
	return false
}

func visit(exprs []*Expr, yield func(*Expr) bool) bool {
	for _, e := range exprs {
		if !yield(e) || !visit(e.Args, yield) || !visit(e.Predicates, yield) {
			return false
		}
		for _, step := range e.Steps {
			if !visit(step.Predicates, yield) {
				return false
			}
		}
	}
	return true
}
