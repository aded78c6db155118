package expr

import (
	"github.com/evmap/evmap/pkg/internal/data/number"
	"github.com/evmap/evmap/pkg/internal/data/path"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
	"github.com/evmap/evmap/pkg/mapping"
)

// Expr is a compiled expression.
type Expr struct {
	Eval func() value.Value
	// Type is what Eval is known to give besides null, as in format.Shape.
	Type value.Type

	// Slot is one more than the slot that Eval gives as it is unless it holds
	// elements, and 0 if there is none. Reading it directly saves the call.
	Slot int
	// Preferred is like Slot, for a slot that Eval only gives if it is not missing.
	Preferred int
	// Cast is like Slot, for a slot that Eval converts.
	Cast Cast

	memo         *memo // that Eval comes from, if it does
	constant     bool
	isEvent      bool                    // Eval gives Frame.Event
	optional     bool                    // gives Missing if it is to be left out
	neverReturns bool                    // always fails
	number       *operand                // Eval without the round trip through text
	appendJSON   func(dst []byte) []byte // appends the list or object that Eval would build
}

// Needs is what the expressions compiled so far ask of their input.
type Needs struct {
	Event     bool // Frame.Event, as it came from the reader
	Root      bool // Frame.Root
	Index     bool // Frame.Index
	Context   bool // any of $parent, $root, $group and the results of steps
	Outside   bool // the comments and instructions around an XML document's root element
	Ancestors bool // more than the one $parent that a streaming reader gives
}

// Compiler compiles the expressions of one mapping after another. Its exported
// fields describe the place of the next expression, and may be changed between calls.
type Compiler struct {
	Frame  *Frame
	Faults mapping.Diagnostics
	Needs  Needs

	// Fields, while it is set, takes the plain paths of the event, which are then read from Frame.Slots.
	Fields *path.Set
	// Root and Parent, if set, take the paths of those variables.
	Root, Parent *path.Set
	// FromReader says that the event is still the one that the reader gave.
	FromReader bool
	// IsOutput says that nothing but a writer is given the values of nodes.
	IsOutput bool
	// Front, while it is set, gives a value whose fields hide those of the event.
	Front func() value.Value

	// Functions is filled when it is first needed. Compilers may share it, since making it takes a while.
	Functions []Function

	World      World
	Notation   number.Notation
	Namespaces map[string]string
	Tables     map[string]Table
	LookedUp   []string // the names of the tables that have been used
	StepIDs    []string // by index of Frame.Steps

	// PathCheck, if set, is told how each path fares.
	PathCheck *PathCheck

	source     mapping.Expr
	scopes     []*scope     // of each and $each, innermost last
	optional   int          // inside how many functions that provide for absence
	filters    int          // inside how many filters
	inEach     bool         // compiling the path of a step's each
	eachCall   *syntax.Node // the call that is the whole path of the latest each or $each
	condition  *syntax.Node // of the latest filter
	compared   *syntax.Node // the right side of the latest comparison
	groups     []*Grouping  // of the mapping
	masks      []maskInForce
	usesXPath  bool
	drawers    int  // the calls of a repeatable uuid
	readsValue bool // the latest value of a set has $value in it
	inSet      bool
	loop       sources // what changes in the innermost loop, if that is not the event
	matchers   map[string]*matcher
	xmlViews   xmlViews
}

// Expression compiles one expression. On a fault it adds to c.Faults.
func (c *Compiler) Expression(source mapping.Expr) Expr {
	n := c.parse(source)
	if n == nil {
		return constant(value.Value{})
	}
	return c.compile(n)
}

// Condition compiles an expression that must give a bool or null. Null is false.
func (c *Compiler) Condition(source mapping.Expr) func() bool {
	n := c.parse(source)
	if n == nil {
		return func() bool { return false }
	}
	truth := c.truth(n)
	return func() bool { return truth() == yes }
}

func (c *Compiler) parse(source mapping.Expr) *syntax.Node {
	c.source = source
	n, err := syntax.Parse(source)
	if err != nil {
		c.Faults.Add(source.Pos, err)
		return nil
	}
	return n
}

// faultf reports a fault in n, and returns an expression to go on with.
func (c *Compiler) faultf(n *syntax.Node, format string, args ...any) Expr {
	c.Faults.Addf(c.source.Pos.Within(c.source.Text, n.At), format, args...)
	return Expr{Eval: func() value.Value { return value.Value{} }}
}

func (c *Compiler) textOf(n *syntax.Node) string { return c.source.Text[n.Start:n.End] }

func constant(v value.Value) Expr {
	e := Expr{Eval: func() value.Value { return v }, constant: true}
	if !v.IsNull() {
		e.Type = v.Type()
	}
	return e
}

func (c *Compiler) compile(n *syntax.Node) Expr {
	if e, ok := c.hoisted(n, c.Frame.Arena.Open); ok {
		return e
	}
	return c.compileHere(n)
}

// holder is compile for a value in which keys are looked up.
func (c *Compiler) holder(n *syntax.Node) Expr {
	if e, ok := c.hoisted(n, c.Frame.Arena.Indexed); ok {
		return e
	}
	return c.compileHere(n)
}

// compileHere compiles n to be computed each time.
func (c *Compiler) compileHere(n *syntax.Node) Expr {
	switch n.Kind {
	case syntax.PathNode:
		return c.path(n, single)
	case syntax.CallNode:
		return c.call(n)
	case syntax.OperatorNode:
		return c.operator(n)
	case syntax.ListNode, syntax.ObjectNode:
		return c.composite(n)
	}
	return constant(n.Value)
}

func (c *Compiler) composite(n *syntax.Node) Expr {
	items, keys := make([]Expr, len(n.Args)), n.Keys
	for i, arg := range n.Args {
		items[i] = c.compile(arg)
	}
	return c.build(n.Kind == syntax.ObjectNode, keys, items, nil)
}

// build returns the expression that makes a list of items, or an object of them under keys.
// blame, unless it is nil, is told which of them has failed.
func (c *Compiler) build(object bool, keys []string, items []Expr, blame func(item int)) Expr {
	f, a := c.Frame, c.Frame.Arena
	isConstant := true
	for _, item := range items {
		isConstant = isConstant && item.constant
	}
	e := Expr{Type: value.ListType}
	if object {
		e.Type = value.ObjectType
	} else {
		keys = make([]string, len(items))
	}
	e.Eval = func() value.Value {
		members := a.NewMembers(len(items))
		for i := range items {
			failed := f.Err != nil
			v := items[i].Eval()
			if f.Err != nil && !failed && blame != nil {
				blame(i)
			}
			if v.Kind() != value.Missing || !items[i].optional {
				members = value.AddMember(members, keys[i], v.Present())
			}
		}
		if object {
			return a.ObjectOf(members)
		}
		return a.ListOf(members)
	}
	if isConstant {
		return constant(e.Eval().Clone())
	}
	return e
}
