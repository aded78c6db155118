package expr

import (
	"slices"
	"strconv"

	"github.com/evmap/evmap/pkg/internal/data/path"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/text/suggest"
)

// plurality says what a path does about several XML elements with the name it ends in.
type plurality uint8

const (
	single  plurality = iota // fails
	several                  // gives them as they are
)

// scope is the inside of an each or $each.
type scope struct {
	nested     bool // $each
	ancestors  int  // how many its path adds; -1 if that varies
	streamed   bool // the reader gives the one before those
	usesParent bool
}

// path compiles a path.
func (c *Compiler) path(n *node, plural plurality) Expr {
	start, steps := c.origin(n, true)
	f := c.Frame
	eval := start.Eval
	if len(steps) == 0 && n.args != nil {
		return start
	}
	if len(steps) > 0 {
		eval = c.follow(start.Eval, steps)
	}
	if c.Audit != nil && c.optional == 0 && len(steps) > 0 {
		eval = c.watch(n, start.Eval, steps, eval)
	}
	e := Expr{Eval: eval, Type: start.Type}
	if len(steps) > 0 {
		e.Type = ""
	}
	switch {
	case slices.ContainsFunc(steps, step.fansOut):
		if last := len(steps) - 1; steps[last].kind != indexStep || steps[last-1].kind != filterStep {
			e.Type = "list"
		}
	case len(n.steps) == 0 && (n.name == event || n.name == here) && c.filters == 0:
		e.Eval = func() value.Value { return whole(eval()) }
	case start.Slot > 0 && len(steps) == 0 && plural == single:
		slot := start.Slot - 1
		e.Slot, e.Eval = start.Slot, func() value.Value {
			if v := &f.Slots[slot]; v.Kind() < value.Repeated {
				return *v
			}
			return f.singular(f.Slots[slot])
		}
	case len(n.steps) > 0 && plural == single:
		e.Eval = func() value.Value {
			v := eval()
			if v.Kind() >= value.Repeated {
				return f.singular(v)
			}
			return v
		}
	}
	return e
}

// whole marks an element as an object even if it has no children.
func whole(v value.Value) value.Value {
	if v.Kind() == value.Element {
		return v.With(value.Whole)
	}
	return v
}

// singular handles Repeated or Ambiguous where one value is expected.
func (f *Frame) singular(v value.Value) value.Value {
	if v.Kind() == value.Repeated && v.Has(value.Listed) {
		return f.Arena.ListOf(f.Arena.Members(v))
	}
	name := Key(v.Raw())
	return f.failf("there are several %s; write %s[0] for the first or %s[*] for all", value.Quote(v.Raw()), name, name)
}

func (s step) fansOut() bool {
	return s.kind != keyStep && s.kind != indexStep && s.kind != keyOrIndexStep
}

// leadingKeys returns the plain names that steps begin with.
func leadingKeys(steps []step) (keys []string, use path.Use) {
	for _, s := range steps {
		if s.kind != keyStep {
			return keys, path.Many
		}
		keys = append(keys, s.key)
	}
	return keys, 0
}

// origin compiles where a path starts, and returns the steps that are left. If
// pick is set, the reader may be asked to take the first of them.
func (c *Compiler) origin(n *node, pick bool) (Expr, []step) {
	f := c.Frame
	from := func(eval func() value.Value) (Expr, []step) { return Expr{Eval: eval}, n.steps }
	keys, use := leadingKeys(n.steps)
	switch {
	case n.args != nil:
		return c.compile(n.args[0]), n.steps
	case c.filters > 0 && (n.name == here || n.name == event && len(n.steps) == 0):
		return from(func() value.Value { return f.item })
	case n.name == "root" || n.name == event && c.inEach && c.filters > 0 && c.Root != nil:
		if c.Needs.Root = true; c.Root != nil {
			c.Root.Add(keys, use)
		}
		return from(func() value.Value { return f.Root })
	case n.name == "parent":
		c.wantParent(n.up+1, keys, use)
		return from(func() value.Value {
			if i := len(f.Ancestors) - 1 - n.up; i >= 0 {
				return f.Ancestors[i]
			}
			return value.Value{}
		})
	case n.name != here && n.name != event:
		return c.variable(n), n.steps
	case c.Fields != nil && len(keys) > 0 && !c.inNested():
		if c.optional == 0 {
			use |= path.Required
		}
		if slot := c.Fields.Add(keys, use); pick && c.Audit == nil {
			return Expr{Slot: slot + 1, Eval: func() value.Value { return f.Slots[slot] }}, n.steps[len(keys):]
		}
	}
	return from(c.event())
}

func (c *Compiler) inNested() bool { return len(c.scopes) > 0 && c.scopes[len(c.scopes)-1].nested }

// event returns the closure for $.
func (c *Compiler) event() func() value.Value {
	f := c.Frame
	c.Needs.Event = c.Needs.Event || c.FromReader && !c.inNested()
	return func() value.Value {
		f.Event = f.Arena.Open(f.Event)
		return f.Event
	}
}

// wantParent notes the use of the ancestor that is the given distance up.
func (c *Compiler) wantParent(distance int, keys []string, use path.Use) {
	for _, s := range slices.Backward(c.scopes) {
		s.usesParent = true
		if distance -= s.ancestors; s.ancestors < 0 || distance <= 0 {
			return
		}
		if s.streamed {
			if c.Needs.Ancestors = c.Needs.Ancestors || distance > 1; distance == 1 {
				c.Parent.Add(keys, use)
			}
			return
		}
	}
}

func (c *Compiler) variable(n *node) Expr {
	f, a := c.Frame, c.Frame.Arena
	count := func(read func() int64) Expr {
		return Expr{Type: "int", Eval: func() value.Value {
			return value.NewNumber(a.Keep(strconv.AppendInt(a.Buffer(), read(), 10)))
		}}
	}
	switch id := slices.Index(c.StepIDs, n.name); {
	case n.name == "file":
		return Expr{Type: "string", Eval: func() value.Value { return value.NewString(f.File) }}
	case n.name == "line":
		return count(func() int64 { return f.Line() })
	case n.name == "index" && c.inNested():
		return count(func() int64 { return int64(f.position) })
	case n.name == "index":
		c.Needs.Index = true
		return count(func() int64 { return f.Index })
	case n.name == "value" && c.inSet:
		return Expr{Eval: func() value.Value { return f.Replaced }}
	case n.name == "value":
		return c.faultf(n, "$value is the value being replaced, and only exists in set")
	case id >= 0:
		return Expr{Eval: func() value.Value { return f.Steps[id] }}
	}
	return c.faultf(n, "$%s is neither a variable nor the id of an earlier step%s", n.name, suggest.Hint(n.name, append(Variables(), c.StepIDs...)))
}

// Variables returns the names that can follow a $ in every mapping.
func Variables() []string { return []string{"parent", "root", "file", "line", "index", "value"} }

// follow compiles steps from the value that start gives.
func (c *Compiler) follow(start func() value.Value, steps []step) func() value.Value {
	a := c.Frame.Arena
	if keys, _ := leadingKeys(steps); len(keys) > 0 {
		from := start
		start, steps = func() value.Value { return path.Get(a, from(), keys) }, steps[len(keys):]
	}
	if len(steps) == 0 {
		return start
	}
	if !steps[0].fansOut() {
		s := steps[0]
		return c.follow(func() value.Value { return s.pick(a, start()) }, steps[1:])
	}
	// An index after a filter picks from the matches; any other step applies to each of them.
	end := len(steps)
	for i := len(steps) - 1; i > 0; i-- {
		if steps[i].kind == indexStep && steps[i-1].kind == filterStep {
			end = i
		}
	}
	f := c.Frame
	walk := c.walker(steps[:end], nil, func(v value.Value) {
		if v.Kind() >= value.Repeated {
			v = f.singular(v)
		}
		a.Push("", v)
	})
	return c.follow(func() value.Value {
		from, mark := start(), a.Mark()
		walk(from)
		return a.List(mark)
	}, steps[end:])
}

// pick takes a step that gives one value.
func (s step) pick(a *value.Arena, v value.Value) value.Value {
	switch kind := v.Kind(); {
	case s.kind == keyStep || s.kind == keyOrIndexStep && kind != value.List && kind != value.Repeated:
		return a.Get(v, s.key)
	case kind == value.Ambiguous || kind == value.Element && (s.index == 0 || s.index == -1):
		return v
	case kind == value.List || kind == value.Repeated:
		items := a.Members(v)
		if i := s.index; i >= 0 && i < len(items) {
			return items[i].Value
		} else if i < 0 && -i <= len(items) {
			return items[len(items)+i].Value
		}
	}
	return value.Value{}
}
