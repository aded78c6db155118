package expr

import (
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

// path compiles a path.
func (c *Compiler) path(n *syntax.Node, plural plurality) Expr {
	if cell, ok := c.tableCell(n); ok {
		return cell
	}
	start, steps := c.origin(n, true)
	if len(steps) == 0 && n.Args != nil {
		return start
	}
	if keys := onlyKeys(steps); keys != nil && start.isEvent && plural == single && c.PathCheck == nil {
		return c.Frame.singleField(keys)
	}
	return c.pathFrom(n, start, steps, plural)
}

// pathFrom compiles the steps of n that are left after its origin.
func (c *Compiler) pathFrom(n *syntax.Node, start Expr, steps []syntax.Step, plural plurality) Expr {
	e := Expr{Eval: start.Eval, Type: start.Type}
	if len(steps) > 0 {
		e = Expr{Eval: c.watch(n, start.Eval, steps, c.follow(start.Eval, steps))}
	}
	f, eval := c.Frame, e.Eval
	switch {
	case givesList(steps):
		e.Type = value.ListType
	case len(n.Steps) == 0 && isEventPath(n) && c.filters == 0:
		e.Eval = func() value.Value { return whole(eval()) }
	case len(n.Steps) == 0:
	case start.Slot > 0 && len(steps) == 0 && plural == several:
		e.Slot = start.Slot
	case plural == several:
	case start.Slot > 0 && len(steps) == 0:
		e = f.singleSlot(start.Slot - 1)
	default:
		e.Eval = func() value.Value { return f.single(eval()) }
	}
	return e
}

func (f *Frame) singleSlot(slot int) Expr {
	return Expr{Slot: slot + 1, Eval: func() value.Value {
		if v := &f.Slots[slot]; v.Kind() < value.Repeated {
			return *v
		}
		return f.singular(f.Slots[slot])
	}}
}

// singleField is a path of plain names from the event, in one call.
func (f *Frame) singleField(keys []string) Expr {
	return Expr{Eval: func() value.Value {
		f.Event = f.Arena.Open(f.Event)
		return f.single(path.Get(f.Arena, f.Event, keys))
	}}
}

// givesList reports whether steps fan out after the last index that picks from a filter's matches.
func givesList(steps []syntax.Step) bool {
	isList := false
	for i, s := range steps {
		isList = fansOut(s) || isList && !picksMatch(steps, i)
	}
	return isList
}

// picksMatch reports whether step i is an index after a filter.
func picksMatch(steps []syntax.Step, i int) bool {
	return i > 0 && steps[i].Kind == syntax.IndexStep && steps[i-1].Kind == syntax.FilterStep
}

// whole marks an element as an object even if it has no children.
func whole(v value.Value) value.Value {
	if v.Kind() == value.Element {
		return v.With(value.Whole)
	}
	return v
}

// single returns v where one value is expected.
func (f *Frame) single(v value.Value) value.Value {
	if v.Kind() >= value.Repeated {
		v = f.singular(v)
	}
	return v
}

// singular is single for Repeated or Ambiguous.
func (f *Frame) singular(v value.Value) value.Value {
	if v.Kind() == value.Repeated && v.Has(value.Listed) {
		return f.Arena.ListOf(f.Arena.Members(v))
	}
	name := syntax.Key(v.Raw())
	return f.failf("there are several %s; write %s[0] for the first or %s[*] for all",
		message.Quote(v.Raw()), name, name)
}

func fansOut(s syntax.Step) bool {
	return s.Kind != syntax.KeyStep && s.Kind != syntax.IndexStep && s.Kind != syntax.KeyOrIndexStep
}

// onlyKeys returns the plain names that steps are, or nil if there is any other step.
func onlyKeys(steps []syntax.Step) []string {
	if keys, _ := leadingKeys(steps); len(keys) == len(steps) {
		return keys
	}
	return nil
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

// follow compiles steps from the value that start gives.
func (c *Compiler) follow(start func() value.Value, steps []syntax.Step) func() value.Value {
	if len(steps) == 0 {
		return start
	}
	f, a := c.Frame, c.Frame.Arena
	if keys, _ := leadingKeys(steps); len(keys) > 0 {
		return c.follow(func() value.Value { return path.Get(a, start(), keys) }, steps[len(keys):])
	}
	if s := steps[0]; !fansOut(s) {
		return c.follow(func() value.Value { return pick(s, a, start()) }, steps[1:])
	}
	// An index after a filter picks from the matches; any other step applies to each of them.
	end := 1
	for end < len(steps) && !picksMatch(steps, end) {
		end++
	}
	walk := c.walker(steps[:end], nil, func(v value.Value) { a.Push("", f.single(v)) })
	return c.follow(func() value.Value {
		from := start()
		mark := a.Mark()
		walk(from)
		return a.List(mark)
	}, steps[end:])
}

// pick takes a step that gives one value.
func pick(s syntax.Step, a *value.Arena, v value.Value) value.Value {
	isList := v.Kind() == value.List || v.Kind() == value.Repeated
	if s.Kind == syntax.KeyStep || s.Kind == syntax.KeyOrIndexStep && !isList {
		return a.Get(v, s.Key)
	}
	return itemAt(a, v, s.Index)
}

// itemAt returns an item of a list, counting from the end if index is negative. An element is its own only item.
func itemAt(a *value.Arena, v value.Value, index int) value.Value {
	switch v.Kind() {
	case value.Ambiguous:
		return v
	case value.Element:
		if index == 0 || index == -1 {
			return v
		}
	case value.List, value.Repeated:
		items := a.Members(v)
		if index < 0 {
			index += len(items)
		}
		if index >= 0 && index < len(items) {
			return items[index].Value
		}
	}
	return value.Value{}
}
