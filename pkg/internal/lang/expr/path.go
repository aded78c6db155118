package expr

import (
	"slices"
	"strconv"

	"github.com/evmap/evmap/pkg/internal/data/path"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
	"github.com/evmap/evmap/pkg/internal/text/message"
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
func (c *Compiler) path(n *syntax.Node, plural plurality) Expr {
	start, steps := c.origin(n, true)
	f := c.Frame
	eval := start.Eval
	if len(steps) == 0 && n.Args != nil {
		return start
	}
	if len(steps) > 0 {
		eval = c.follow(start.Eval, steps)
	}
	if c.PathCheck != nil && c.optional == 0 && len(steps) > 0 {
		eval = c.watch(n, start.Eval, steps, eval)
	}
	e := Expr{Eval: eval, Type: start.Type}
	if len(steps) > 0 {
		e.Type = value.AnyType
	}
	switch {
	case slices.ContainsFunc(steps, fansOut):
		if last := len(steps) - 1; steps[last].Kind != syntax.IndexStep || steps[last-1].Kind != syntax.FilterStep {
			e.Type = value.ListType
		}
	case len(n.Steps) == 0 && (n.Name == syntax.Event || n.Name == syntax.Here) && c.filters == 0:
		e.Eval = func() value.Value { return whole(eval()) }
	case start.Slot > 0 && len(steps) == 0 && plural == single:
		slot := start.Slot - 1
		e.Slot, e.Eval = start.Slot, func() value.Value {
			if v := &f.Slots[slot]; v.Kind() < value.Repeated {
				return *v
			}
			return f.singular(f.Slots[slot])
		}
	case len(n.Steps) > 0 && plural == single:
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
	name := syntax.Key(v.Raw())
	return f.failf("there are several %s; write %s[0] for the first or %s[*] for all", message.Quote(v.Raw()), name, name)
}

func fansOut(s syntax.Step) bool {
	return s.Kind != syntax.KeyStep && s.Kind != syntax.IndexStep && s.Kind != syntax.KeyOrIndexStep
}

// leadingKeys returns the plain names that steps begin with.
func leadingKeys(steps []syntax.Step) (keys []string, use path.Use) {
	for _, s := range steps {
		if s.Kind != syntax.KeyStep {
			return keys, path.Many
		}
		keys = append(keys, s.Key)
	}
	return keys, 0
}

// origin compiles where a path starts, and returns the steps that are left. If
// pick is set, the reader may be asked to take the first of them.
func (c *Compiler) origin(n *syntax.Node, pick bool) (Expr, []syntax.Step) {
	f := c.Frame
	from := func(eval func() value.Value) (Expr, []syntax.Step) { return Expr{Eval: eval}, n.Steps }
	keys, use := leadingKeys(n.Steps)
	switch {
	case n.Args != nil:
		return c.compile(n.Args[0]), n.Steps
	case c.filters > 0 && (n.Name == syntax.Here || n.Name == syntax.Event && len(n.Steps) == 0):
		return from(func() value.Value { return f.item })
	case n.Name == "root" || n.Name == syntax.Event && c.inEach && c.filters > 0 && c.Root != nil:
		if c.Needs.Root = true; c.Root != nil {
			c.Root.Add(keys, use)
		}
		return from(func() value.Value { return f.Root })
	case n.Name == "parent":
		c.wantParent(n.Up+1, keys, use)
		return from(func() value.Value {
			if i := len(f.Ancestors) - 1 - n.Up; i >= 0 {
				return f.Ancestors[i]
			}
			return value.Value{}
		})
	case n.Name != syntax.Here && n.Name != syntax.Event:
		return c.variable(n), n.Steps
	case c.Fields != nil && len(keys) > 0 && !c.inNested():
		if c.optional == 0 {
			use |= path.Required
		}
		if slot := c.Fields.Add(keys, use); pick && c.PathCheck == nil {
			return Expr{Slot: slot + 1, Eval: func() value.Value { return f.Slots[slot] }}, n.Steps[len(keys):]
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

func (c *Compiler) variable(n *syntax.Node) Expr {
	f, a := c.Frame, c.Frame.Arena
	count := func(read func() int64) Expr {
		return Expr{Type: value.IntType, Eval: func() value.Value {
			return value.NewNumber(a.Keep(strconv.AppendInt(a.Buffer(), read(), 10)))
		}}
	}
	switch id := slices.Index(c.StepIDs, n.Name); {
	case n.Name == "file":
		return Expr{Type: value.StringType, Eval: func() value.Value { return value.NewString(f.File) }}
	case n.Name == "line":
		return count(func() int64 { return f.Line() })
	case n.Name == "index" && c.inNested():
		return count(func() int64 { return int64(f.position) })
	case n.Name == "index":
		c.Needs.Index = true
		return count(func() int64 { return f.Index })
	case n.Name == "value" && c.inSet:
		return Expr{Eval: func() value.Value { return f.Replaced }}
	case n.Name == "value":
		return c.faultf(n, "$value is the value being replaced, and only exists in set")
	case id >= 0:
		return Expr{Eval: func() value.Value { return f.Steps[id] }}
	}
	return c.faultf(n, "$%s is neither a variable nor the id of an earlier step%s", n.Name, message.Hint(n.Name, append(Variables(), c.StepIDs...)))
}

// Variables returns the names that can follow a $ in every mapping.
func Variables() []string { return []string{"parent", "root", "file", "line", "index", "value"} }

// follow compiles steps from the value that start gives.
func (c *Compiler) follow(start func() value.Value, steps []syntax.Step) func() value.Value {
	a := c.Frame.Arena
	if keys, _ := leadingKeys(steps); len(keys) > 0 {
		from := start
		start, steps = func() value.Value { return path.Get(a, from(), keys) }, steps[len(keys):]
	}
	if len(steps) == 0 {
		return start
	}
	if !fansOut(steps[0]) {
		s := steps[0]
		return c.follow(func() value.Value { return pick(s, a, start()) }, steps[1:])
	}
	// An index after a filter picks from the matches; any other step applies to each of them.
	end := len(steps)
	for i := len(steps) - 1; i > 0; i-- {
		if steps[i].Kind == syntax.IndexStep && steps[i-1].Kind == syntax.FilterStep {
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
func pick(s syntax.Step, a *value.Arena, v value.Value) value.Value {
	switch kind := v.Kind(); {
	case s.Kind == syntax.KeyStep || s.Kind == syntax.KeyOrIndexStep && kind != value.List && kind != value.Repeated:
		return a.Get(v, s.Key)
	case kind == value.Ambiguous || kind == value.Element && (s.Index == 0 || s.Index == -1):
		return v
	case kind == value.List || kind == value.Repeated:
		items := a.Members(v)
		if i := s.Index; i >= 0 && i < len(items) {
			return items[i].Value
		} else if i < 0 && -i <= len(items) {
			return items[len(items)+i].Value
		}
	}
	return value.Value{}
}
