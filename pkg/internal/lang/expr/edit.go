package expr

import (
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/path"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
	"github.com/evmap/evmap/pkg/mapping"
)

// edit returns a changed copy of an event, which is an element or else data.
type edit func(value.Value) value.Value

// Edits compiles a step's set and drop into a function that gives the edited event.
func (c *Compiler) Edits(step *mapping.Step) func() value.Value {
	sets := history{related: namesIn(step)}
	var drops history
	for _, assignment := range step.Set {
		sets.add(c.set(assignment, &sets))
	}
	for _, source := range step.Drop {
		drops.add(c.edit(source, &drops, false, func(value.Value) value.Value { return value.Value{} }))
	}
	f, a := c.Frame, c.Frame.Arena
	return func() value.Value {
		event := f.Event
		switch event.Kind() {
		case value.Missing: // stands for an empty list
			event = a.ObjectOf(nil)
		case value.Element:
		default:
			event = a.AsData(event)
		}
		return drops.run(a, sets.run(a, event))
	}
}

func (c *Compiler) set(assignment mapping.Assignment, h *history) edit {
	f, field := c.Frame, assignment.Path.Text
	c.inSet = true
	c.readsValue = false
	leave := c.enterLoop(replaced)
	e, _ := c.Whole(assignment.Value, field)
	leave()
	c.inSet = false
	return c.edit(assignment.Path, h, true, func(old value.Value) value.Value {
		f.Replaced = old
		v := f.Arena.AsData(e.Eval())
		if f.Err != nil {
			f.Blame(field, assignment.Value.Pos)
		}
		return v.Present()
	})
}

func (c *Compiler) edit(source mapping.Expr, h *history, adds bool, change func(value.Value) value.Value) edit {
	n := c.parse(source)
	if n != nil && (!isEventPath(n) || len(n.Steps) == 0) {
		c.faultf(n, "expected the path of a field of the event")
		n = nil
	}
	if n == nil {
		return func(v value.Value) value.Value { return v }
	}
	c.event()
	e := c.newEditor(n.Steps, h, change)
	e.readsValue = adds && c.readsValue
	e.sets = adds
	e.adds = adds && n.Steps[len(n.Steps)-1].Kind == syntax.KeyStep
	note := c.watchEdit(n, e)
	return func(v value.Value) value.Value {
		edited, changed := e.apply(v, 0)
		note(changed)
		if e.adds && !changed && e.Err == nil && v.Kind() != value.Object && v.Kind() != value.Element {
			e.misfit(v, "is not an object, so it cannot be given a field")
			e.Blame(source.Text, source.Pos)
		}
		return edited
	}
}

// isEventPath reports whether n is a path that starts at the event.
func isEventPath(n *syntax.Node) bool {
	return n.Kind == syntax.PathNode && n.Args == nil && (n.Name == syntax.Here || n.Name == syntax.Event)
}

// editor changes what a path leads to. It copies only what is on the way. Its
// methods take the index of the step to go on with, and report whether they have changed anything.
type editor struct {
	*Frame
	*history
	steps   []syntax.Step
	filters []func(value.Value) bool // by step
	// change returns the new data for the old, or Missing to remove it.
	change     func(old value.Value) value.Value
	sets       bool // as opposed to drops
	readsValue bool // the new data depends on the old
	adds       bool // a field that is not there
	// adding, if set, is told of each field that is added.
	adding func(holder value.Value, key string)
}

func (c *Compiler) newEditor(steps []syntax.Step, h *history, change func(value.Value) value.Value) *editor {
	e := &editor{Frame: c.Frame, history: h, steps: steps, change: change}
	e.filters = make([]func(value.Value) bool, len(steps))
	for i, s := range steps {
		if s.Kind == syntax.FilterStep {
			e.filters[i] = c.predicate(s.Filter)
		}
		if s.Kind == syntax.FilterStep || s.Kind == syntax.IndexStep {
			h.keepOriginals()
		}
	}
	return e
}

func (e *editor) apply(v value.Value, i int) (value.Value, bool) {
	if element, ok := value.ElementOf(v); ok && v.Kind() > value.String {
		return e.applyToXML(v, element, i)
	}
	if i == len(e.steps) {
		return e.change(v), true
	}
	v = e.Arena.Open(v)
	switch s, isList := e.steps[i], v.Kind() == value.List; {
	case s.Kind == syntax.DeepStep:
		return e.applyAtAnyDepth(v, i)
	case s.Kind == syntax.KeyStep && !isList:
		return e.applyToField(v, i)
	case s.Kind == syntax.KeyStep: // to every item, so that nothing stays unmasked because it was repeated
		return e.rewrite(v, func(_ int, m value.Member) (value.Value, bool) { return e.apply(m.Value, i) })
	case isList || s.Kind == syntax.ValuesStep:
		return e.applyToMembers(v, i)
	case v.IsNull() || s.Kind == syntax.IndexStep || !e.selects(i, e.before(v), 0, 1):
		return v, false
	}
	return e.apply(v, i+1)
}

func (e *editor) applyToMembers(v value.Value, i int) (value.Value, bool) {
	originals := e.Arena.Members(v)
	if v.Kind() == value.List {
		originals = e.Arena.Members(e.before(v))
	}
	return e.rewrite(v, func(n int, m value.Member) (value.Value, bool) {
		if !e.selects(i, originals[n].Value, n, len(originals)) {
			return m.Value, false
		}
		return e.apply(m.Value, i+1)
	})
}

// selects reports whether step i takes item n of count.
func (e *editor) selects(i int, item value.Value, n, count int) bool {
	switch s := e.steps[i]; s.Kind {
	case syntax.IndexStep:
		return n == s.Index || n == count+s.Index
	case syntax.FilterStep:
		return e.filters[i](item)
	}
	return true
}

func (e *editor) applyToField(v value.Value, i int) (value.Value, bool) {
	if v.Kind() != value.Object {
		e.noteObstacle(v, i)
		return v, false
	}
	key, next := e.steps[i].Key, i+1
	members := e.Arena.Members(v)
	at := slices.IndexFunc(members, func(m value.Member) bool { return m.Key == key })
	if at < 0 && v.Has(value.Flat) {
		keys, _ := leadingKeys(e.steps[i:])
		key, next = strings.Join(keys, "."), i+len(keys)
		at = path.Column(members, key)
	}
	if at < 0 {
		if !e.makesWay(v, key, next) {
			return v, false
		}
		return e.with(v, len(members), key, e.newField(next)), true
	}
	field, changed := e.apply(members[at].Value, next)
	if !changed {
		return v, false
	}
	return e.with(v, at, members[at].Key, field), true
}

// canAdd reports whether steps[i:] can be made where there is nothing, since they are all names.
func (e *editor) canAdd(i int) bool {
	return e.adds && !slices.ContainsFunc(e.steps[i:], func(s syntax.Step) bool { return s.Kind != syntax.KeyStep })
}

// makesWay reports whether holder is given a field that it lacks, which the steps from next on go into.
func (e *editor) makesWay(holder value.Value, key string, next int) bool {
	if !e.canAdd(next) {
		return false
	}
	if e.adding != nil {
		e.adding(holder, key)
	}
	return true
}

// noteObstacle counts a value that is no object, and so keeps step i from adding a field.
func (e *editor) noteObstacle(v value.Value, i int) {
	if i > 0 && v.Kind() != value.Missing && e.canAdd(i) {
		e.Arena.Changes[value.NullSet]++
	}
}

// newField returns the new value inside the objects that steps[i:] name.
func (e *editor) newField(i int) value.Value {
	if i == len(e.steps) {
		return e.change(value.Value{})
	}
	inner := e.newField(i + 1)
	mark := e.Arena.Mark()
	e.Arena.Push(e.steps[i].Key, inner)
	return e.Arena.Object(mark)
}

func (e *editor) applyAtAnyDepth(v value.Value, i int) (value.Value, bool) {
	name := e.steps[i].Key
	if v.Kind() < value.List || cannotHave(v.Raw(), name) {
		return v, false
	}
	return e.rewrite(v, func(_ int, m value.Member) (value.Value, bool) {
		if v.Kind() != value.Object || !isNamedAtAnyDepth(v, m, name) {
			return e.apply(m.Value, i)
		}
		if i+1 == len(e.steps) {
			return e.apply(m.Value, i+1)
		}
		inner, changedInside := e.apply(m.Value, i)
		edited, changed := e.apply(inner, i+1)
		return edited, changed || changedInside
	})
}

func isNamedAtAnyDepth(object value.Value, field value.Member, name string) bool {
	if !object.Has(value.Flat) {
		return field.Key == name
	}
	if field.Value.Has(value.Renamed) && path.Fold(originalName(field.Key)) == path.Fold(name) {
		return true
	}
	return namesField(object, path.Fold(field.Key), path.Fold(name))
}

// cannotHave reports whether JSON text lacks a key: it would have to spell it, unless it has escapes.
func cannotHave(text, key string) bool {
	return text != "" && !strings.Contains(text, key) && !strings.Contains(text, `\`)
}

// rewrite returns v with each member replaced by what edit gives for it.
func (e *editor) rewrite(v value.Value, edit func(n int, m value.Member) (value.Value, bool)) (value.Value, bool) {
	a := e.Arena
	mark, touched := a.Mark(), false
	for n, m := range a.Members(v) {
		if edited, changed := edit(n, m); changed {
			m.Value = edited
			touched = true
		}
		if m.Value.Kind() != value.Missing || e.leavesGaps() && v.Kind() == value.List {
			a.Push(m.Key, m.Value)
		}
	}
	if !touched {
		a.Discard(mark)
		return v, false
	}
	return e.record(like(a, v, mark), v), true
}

// with returns an object with field in place of its member at, which may be one past the last.
func (e *editor) with(object value.Value, at int, key string, field value.Value) value.Value {
	a := e.Arena
	members, mark := a.Members(object), a.Mark()
	a.PushAll(members[:at])
	if field.Kind() != value.Missing {
		a.Push(key, field)
	}
	a.PushAll(members[min(at+1, len(members)):])
	return e.record(like(a, object, mark), object)
}

// like returns the members pushed since mark as a list, object or element of the sort that v is.
func like(a *value.Arena, v value.Value, mark int) value.Value {
	switch v.Kind() {
	case value.Element:
		return a.WithContent(v, a.Take(mark))
	case value.List:
		return a.List(mark)
	}
	return a.Object(mark).With(v.Flags() & value.Flat)
}
