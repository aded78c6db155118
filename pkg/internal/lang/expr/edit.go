package expr

import (
	"fmt"
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/path"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
	"github.com/evmap/evmap/pkg/mapping"
)

// edit returns a changed copy of an event that has been settled.
type edit func(value.Value) value.Value

// editor changes what a path leads to. It copies only the composites on the way.
type editor struct {
	*Frame
	*history
	steps   []syntax.Step
	filters []func(value.Value) bool // by step
	// change returns the new value for an old one, or Missing to remove it.
	change func(old value.Value) value.Value
	adds   bool
	xml    bool // the event was an element
}

func (c *Compiler) set(assignment mapping.Assignment, h *history) edit {
	f, field := c.Frame, assignment.Path.Text
	c.inSet = true
	e, _ := c.Node(assignment.Value, field)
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
	if n != nil && (n.Kind != syntax.PathNode || n.Args != nil || n.Name != syntax.Here && n.Name != syntax.Event || len(n.Steps) == 0) {
		c.faultf(n, "expected the path of a field of the event")
		n = nil
	}
	if n == nil {
		return func(v value.Value) value.Value { return v }
	}
	c.event()
	adds = adds && n.Steps[len(n.Steps)-1].Kind == syntax.KeyStep
	e := &editor{Frame: c.Frame, history: h, steps: n.Steps, filters: make([]func(value.Value) bool, len(n.Steps)), change: change, adds: adds}
	for i, s := range n.Steps {
		if s.Kind == syntax.FilterStep {
			e.filters[i] = c.predicate(s.Filter)
		}
		if h.edits > 0 && (s.Kind == syntax.FilterStep || s.Kind == syntax.IndexStep) {
			h.originals = map[*value.Node]value.Value{}
		}
	}
	h.edits++
	var w *watch
	if c.PathCheck != nil && (!adds || len(n.Steps) > 1) {
		w = c.newWatch(n)
		if last := len(n.Steps) - 1; adds {
			w.advice = fmt.Sprintf("; to make the object too, write %s: {%s: …}", syntax.Spell(n.Steps[:last]), syntax.Spell(n.Steps[last:]))
		}
	}
	return func(v value.Value) value.Value {
		e.xml = v.Has(value.FromXML)
		edited, changed := e.apply(v, 0)
		if w != nil {
			if w.matched = w.matched || changed; !w.matched {
				c.probe(w, e.Event, n.Steps, 0, true)
			}
		}
		if adds && e.Err == nil && v.Kind() != value.Object && !changed {
			e.misfit(v, "is not an object, so it cannot be given a field")
			e.Blame(source.Text, source.Pos)
		}
		return edited
	}
}

// apply edits what steps[i:] lead to in v.
func (e *editor) apply(v value.Value, i int) (value.Value, bool) {
	if i == len(e.steps) {
		return e.replace(v), true
	}
	v = e.Arena.Open(v)
	switch s, isList := e.steps[i], v.Kind() == value.List; {
	case s.Kind == syntax.KeyStep && !isList:
		return e.applyToField(v, i)
	case s.Kind == syntax.DeepStep:
		return e.applyAtAnyDepth(v, i)
	case s.Kind == syntax.KeyStep: // to every item, so that nothing stays unmasked because it was repeated
		return e.rewrite(v, func(_ int, m value.Member) (value.Value, bool) { return e.apply(m.Value, i) })
	case isList || s.Kind == syntax.ValuesStep:
		originals := e.Arena.Members(v)
		if isList {
			originals = e.Arena.Members(e.before(v))
		}
		return e.rewrite(v, func(n int, m value.Member) (value.Value, bool) {
			return e.applyToItem(m.Value, originals[n].Value, i, n, len(originals))
		})
	case v.IsNull() || s.Kind == syntax.IndexStep && !e.xml:
		return v, false
	}
	return e.applyToItem(v, e.before(v), i, 0, 1)
}

// applyToItem edits item n of count, if step i selects it.
func (e *editor) applyToItem(item, original value.Value, i, n, count int) (value.Value, bool) {
	switch s := e.steps[i]; {
	case s.Kind == syntax.IndexStep && n != s.Index && n != count+s.Index, s.Kind == syntax.FilterStep && !e.filters[i](original):
		return item, false
	}
	return e.apply(item, i+1)
}

// replace changes a value. An element that has attributes and text keeps the attributes.
func (e *editor) replace(old value.Value) value.Value {
	if !e.xml || old.Kind() != value.Object {
		return e.change(old)
	}
	members := e.Arena.Members(old)
	last := len(members) - 1
	if last < 0 || members[last].Key != value.TextKey || slices.ContainsFunc(members[:last], isChild) {
		return e.change(old)
	}
	v := e.change(members[last].Value)
	if v.Kind() == value.Missing || v.Kind() > value.String {
		return v
	}
	return e.with(old, last, value.TextKey, v)
}

func isChild(m value.Member) bool { return !strings.HasPrefix(m.Key, "@") }

func (e *editor) applyToField(v value.Value, i int) (value.Value, bool) {
	key, next := e.steps[i].Key, i+1
	if e.xml && v.Kind() <= value.String && !v.IsNull() && (strings.HasPrefix(key, "@") || key == value.TextKey) {
		v = e.with(value.Value{}.With(value.FromXML), 0, value.TextKey, v) // an element that had no attributes
	}
	if v.Kind() != value.Object {
		return v, false
	}
	members := e.Arena.Members(v)
	at := slices.IndexFunc(members, func(m value.Member) bool { return m.Key == key })
	if keys, _ := leadingKeys(e.steps[i:]); at < 0 && v.Has(value.Flat) {
		key, next = strings.Join(keys, "."), i+len(keys)
		at = path.Column(members, key)
	}
	if at < 0 && v.Has(value.FromXML) {
		if edited, changed := e.rewrite(v, func(_ int, m value.Member) (value.Value, bool) {
			if !e.names(v, m.Key, key) {
				return m.Value, false
			}
			return e.applyUnderName(m.Value, next)
		}); changed {
			return edited, true
		}
	}
	if at < 0 {
		if !e.adds || next < len(e.steps) {
			return v, false
		}
		return e.with(v, len(members), key, e.change(value.Value{})), true
	}
	field, changed := e.applyUnderName(members[at].Value, next)
	if !changed {
		return v, false
	}
	return e.with(v, at, members[at].Key, field), true
}

// applyUnderName is apply, except that each of the XML elements that share a name is replaced by itself.
func (e *editor) applyUnderName(v value.Value, i int) (value.Value, bool) {
	if !e.xml || i < len(e.steps) || v.Kind() != value.List {
		return e.apply(v, i)
	}
	edited, _ := e.rewrite(v, func(_ int, m value.Member) (value.Value, bool) { return e.replace(m.Value), true })
	if !slices.ContainsFunc(e.Arena.Members(edited), func(m value.Member) bool { return m.Value.Kind() != value.Missing }) {
		return value.Value{}, true
	}
	return edited, true
}

// names reports whether name stands for the field key of holder.
func (e *editor) names(holder value.Value, key, name string) bool {
	return namesField(holder, key, name) || holder.Has(value.Flat) && path.Fold(key) == path.Fold(name)
}

func (e *editor) applyAtAnyDepth(v value.Value, i int) (value.Value, bool) {
	name := e.steps[i].Key
	// JSON text cannot have the key without spelling it, unless it has escapes.
	if text := v.Raw(); v.Kind() < value.List || text != "" && !strings.Contains(text, name) && !strings.Contains(text, `\`) {
		return v, false
	}
	return e.rewrite(v, func(_ int, m value.Member) (value.Value, bool) {
		if v.Kind() != value.Object || !e.names(v, m.Key, name) {
			return e.applyAtAnyDepth(m.Value, i)
		}
		if i+1 == len(e.steps) {
			return e.applyUnderName(m.Value, i+1)
		}
		inner, changedInside := e.applyAtAnyDepth(m.Value, i)
		edited, changed := e.apply(inner, i+1)
		return edited, changed || changedInside
	})
}

// rewrite returns v with each member replaced by what edit gives for it.
func (e *editor) rewrite(v value.Value, edit func(n int, m value.Member) (value.Value, bool)) (value.Value, bool) {
	a := e.Arena
	mark, touched := a.Mark(), false
	for n, m := range a.Members(v) {
		edited, changed := edit(n, m)
		if touched = touched || changed; !changed {
			edited = m.Value
		}
		if edited.Kind() != value.Missing || e.originals != nil && v.Kind() == value.List {
			a.Push(m.Key, edited)
		}
	}
	if !touched {
		a.Discard(mark)
		return v, false
	}
	return e.copyOf(v, mark), true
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
	return e.copyOf(object, mark)
}

// copyOf returns the members pushed since mark as the edited copy of v.
func (e *editor) copyOf(v value.Value, mark int) value.Value {
	edited := like(e.Arena, v, mark)
	if e.originals != nil {
		e.originals[edited.Node()] = e.before(v)
	}
	return edited
}

// like returns the members pushed since mark as a list or object of the sort that v is.
func like(a *value.Arena, v value.Value, mark int) value.Value {
	flags := v.Flags() & (value.Flat | value.FromXML)
	if v.Kind() == value.List {
		return a.List(mark).With(flags)
	}
	return a.Object(mark).With(flags)
}
