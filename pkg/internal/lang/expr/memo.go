package expr

import (
	"cmp"
	"slices"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
)

// A loop is a filter, a map, an each or $each, or a set that reaches many
// fields. What an expression in a loop reads from outside it is computed once,
// and remembered for as long as its sources are the same values.

// sources is a set of the values that expressions start from. The lower one changes more often.
type sources uint8

const (
	anything sources = 1 << iota // the clock, chance or a count
	item                         // of a filter or a map
	replaced                     // $value
	event                        // $
	ancestors
	outer    // $root and the results of steps
	streamed // the $parent and $root that the reader gives, which outlast an event
)

// enterLoop says what changes with each round of the loop being compiled, until the result is called.
func (c *Compiler) enterLoop(variable sources) (leave func()) {
	outside := c.loop
	c.loop = variable
	return func() { c.loop = outside }
}

// reading is what an expression starts from.
type reading struct {
	sources sources
	values  []func() value.Value // those of them that can change within an event
}

func (r *reading) add(source sources, get func() value.Value) {
	r.sources |= source
	if get != nil {
		r.values = append(r.values, get)
	}
}

// findSources adds what n reads. ownsItem says that n is inside a filter or map of the expression being searched.
func (c *Compiler) findSources(n *syntax.Node, ownsItem bool, r *reading) {
	var function *Function
	switch {
	case n.Kind == syntax.PathNode && n.Args == nil:
		c.findOrigin(n, ownsItem, r)
	case n.Kind == syntax.CallNode:
		function = c.function(n.Name)
	}
	if function != nil && function.isVolatile {
		r.add(anything, nil)
	}
	if function != nil && function.hasSubject && len(n.Args) < 2 {
		c.findOrigin(&syntax.Node{Name: syntax.Here}, ownsItem, r)
	}
	for i, arg := range n.Args {
		c.findSources(arg, ownsItem || function != nil && function.loops && i > 0, r)
	}
	for _, s := range n.Steps {
		if s.Filter != nil {
			c.findSources(s.Filter, true, r)
		}
	}
}

func (c *Compiler) findOrigin(n *syntax.Node, ownsItem bool, r *reading) {
	f := c.Frame
	if groups, _ := c.groupsSince(n); len(groups) > 0 || n.Name == "group" && !slices.Contains(c.StepIDs, n.Name) {
		r.add(outer, func() value.Value { return f.Group })
		return
	}
	switch c.originOf(n, ownsItem || c.filters > 0) {
	case fromItem:
		if !ownsItem {
			r.add(item, nil)
		}
	case fromEvent:
		r.add(event, func() value.Value { return f.Event })
	case fromRoot:
		if c.Root != nil {
			r.add(streamed, nil)
		} else {
			r.add(outer, func() value.Value { return f.Root })
		}
	case fromParent:
		if c.isStreamedParent(n.Up + 1) {
			r.add(streamed, nil)
		} else {
			r.add(ancestors, func() value.Value { return f.ancestor(n.Up) })
		}
	case fromVariable:
		if id := slices.Index(c.StepIDs, n.Name); id >= 0 {
			r.add(outer, func() value.Value { return f.Steps[id] })
		} else if n.Name == "value" {
			r.add(replaced, func() value.Value { return f.Replaced })
		} else {
			r.add(anything, nil)
		}
	}
}

// hoisted compiles n so that a loop does not compute it again. prepare readies its value for much use.
func (c *Compiler) hoisted(n *syntax.Node, prepare func(value.Value) value.Value) (Expr, bool) {
	if n.Kind == syntax.LiteralNode {
		return Expr{}, false
	}
	var r reading
	c.findSources(n, false, &r)
	variable := cmp.Or(c.loop, event)
	if r.sources == 0 || r.sources&(anything|item|variable) != 0 {
		return Expr{}, false
	}
	if r.sources&event != 0 && c.inNested() {
		c.wantEvent() // which tells one item from the next
	}
	defer c.enterLoop(r.sources & -r.sources)()
	e := c.compileHere(n)
	m := &memo{frame: c.Frame, reading: r, keys: make([]value.Value, len(r.values))}
	m.compute = func() value.Value { return prepare(e.Eval()) }
	return Expr{Type: e.Type, neverReturns: e.neverReturns, memo: m, Eval: m.eval}, true
}

// memo is the latest result of an expression, and what that was computed from.
type memo struct {
	reading
	frame   *Frame
	compute func() value.Value
	arena   value.Arena // for a result that outlasts the event

	results int           // how many there have been
	age     uint64        // the frame's scope or Generation
	keys    []value.Value // by reading.values
	result  value.Value
	err     error
	excess  *value.LimitError // that computing it has met, and so would meet again
	changes value.Changes     // that computing it has counted
}

func (m *memo) eval() value.Value {
	f := m.frame
	if f.Err != nil {
		return value.Value{}
	}
	if !m.isCurrent() {
		m.refresh()
	}
	if m.excess != nil {
		f.Arena.Exceed(m.excess)
	}
	if m.changes != (value.Changes{}) { // as if it had been computed, so that counts do not depend on the blocks
		for i, count := range m.changes {
			f.Arena.Changes[i] += count
		}
	}
	f.Err = m.err
	return m.result
}

func (m *memo) now() uint64 {
	if m.sources == streamed {
		return m.frame.scope.number
	}
	return m.frame.Generation
}

func (m *memo) isCurrent() bool {
	for i, get := range m.values {
		if !value.Same(m.keys[i], get()) {
			return false
		}
	}
	return m.results > 0 && m.age == m.now()
}

func (m *memo) refresh() {
	f, a := m.frame, m.frame.Arena
	counted := a.Changes
	if m.sources == streamed {
		// Closures know the arena by its address, so the two trade their contents.
		m.arena.Reset()
		m.arena.Limits = a.Limits
		*a, m.arena = m.arena, *a
		defer func() { *a, m.arena = m.arena, *a }()
	} else {
		defer func() { a.Changes = counted }()
	}
	a.Changes = value.Changes{}
	for i, get := range m.values {
		m.keys[i] = get()
	}
	m.excess = a.Within(func() { m.result = m.compute() })
	m.changes = a.Changes
	m.err = f.Err
	m.results++
	m.age = m.now()
}
