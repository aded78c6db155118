package expr

import (
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
)

// visitor is given each value that a path leads to.
type visitor func(value.Value)

// trail is kept by a walk for each or $each, in which a list under a name stands
// for its items, and whatever holds a name becomes an ancestor.
type trail struct {
	empty bool // a list was empty or a filter passed nothing, so no match is no fault
}

// walker compiles steps into a visitor that passes on to visit what they lead to.
func (c *Compiler) walker(steps []syntax.Step, t *trail, visit visitor) visitor {
	for i, s := range slices.Backward(steps) {
		if t != nil && isName(s) {
			if i+1 == len(steps) || isName(steps[i+1]) {
				visit = c.items(t, visit)
			}
			visit = c.descent(s, func(holder, v value.Value, visit visitor) {
				f := c.Frame
				f.Ancestors = append(f.Ancestors, holder)
				visit(v)
				f.Ancestors = f.Ancestors[:len(f.Ancestors)-1]
			}, visit)
			continue
		}
		switch next := visit; s.Kind {
		case syntax.WholeStep:
		case syntax.ItemsStep:
			visit = c.items(t, next)
		case syntax.FilterStep:
			visit = c.items(t, c.filter(s.Filter, t, next))
		case syntax.MembersStep:
			visit = c.members(t, next)
		case syntax.KeyStep, syntax.DeepStep, syntax.ValuesStep:
			visit = c.descent(s, func(_, v value.Value, visit visitor) { visit(v) }, next)
		default:
			visit = func(v value.Value) {
				if v = pick(s, c.Frame.Arena, v); v.Kind() != value.Missing {
					next(v)
				}
			}
		}
	}
	return visit
}

func isName(s syntax.Step) bool {
	return s.Kind == syntax.KeyStep || s.Kind == syntax.DeepStep || s.Kind == syntax.ValuesStep
}

// items visits the items of a list. Null has none, and anything else is its own only item.
func (c *Compiler) items(t *trail, visit visitor) visitor {
	f := c.Frame
	return func(v value.Value) {
		switch v.Kind() {
		case value.Missing:
		case value.Null, value.List, value.Repeated:
			items := f.Arena.Members(v)
			if t != nil && len(items) == 0 {
				t.empty = true
			}
			for i := range items {
				visit(items[i].Value)
			}
		case value.Ambiguous:
			f.singular(v)
		default:
			visit(v)
		}
	}
}

// members visits the items of a list or the values of an object.
func (c *Compiler) members(t *trail, visit visitor) visitor {
	return func(v value.Value) {
		members := c.Frame.Arena.Members(c.Frame.Arena.AsData(v))
		if t != nil && len(members) == 0 {
			t.empty = true
		}
		for i := range members {
			visit(members[i].Value)
		}
	}
}

// predicate compiles a filter's condition.
func (c *Compiler) predicate(condition *syntax.Node) func(value.Value) bool {
	f := c.Frame
	c.filters, c.condition = c.filters+1, condition
	truth := c.truth(condition)
	c.filters--
	return func(v value.Value) bool {
		outer := f.item
		f.item = v
		passes := truth() == yes
		f.item = outer
		return passes
	}
}

func (c *Compiler) filter(condition *syntax.Node, t *trail, visit visitor) visitor {
	passes := c.predicate(condition)
	return func(v value.Value) {
		if v = c.Frame.Arena.Open(v); passes(v) {
			visit(v)
		} else if t != nil {
			t.empty = true
		}
	}
}

// descent compiles a step that goes to a name. It calls found with each value and what holds it.
func (c *Compiler) descent(s syntax.Step, found func(holder, v value.Value, visit visitor), visit visitor) visitor {
	a := c.Frame.Arena
	if s.Kind == syntax.KeyStep {
		return func(holder value.Value) {
			holder = a.Open(holder)
			if v := a.Get(holder, s.Key); v.Kind() != value.Missing {
				found(holder, v, visit)
			}
		}
	}
	var search visitor
	search = func(holder value.Value) {
		holder = a.Open(holder)
		members, own := a.Members(holder), value.Value{}
		if holder.Kind() == value.Element {
			members = holder.Node().Members
		}
		if s.Kind == syntax.DeepStep && holder.Kind() == value.Element && holder.Node().Name != "" {
			// Get knows the rules for prefixes and attributes.
			if own = a.Get(holder, s.Key); own.Kind() != value.Missing && own.Kind() < value.Element {
				found(holder, own, visit)
			}
		}
		matches := a.Members(own)
		for _, m := range members {
			switch {
			case holder.Kind() == value.Element && m.Key == "":
			case len(matches) > 0 && matches[0].Value.Node() == m.Value.Node():
				matches = matches[1:]
				found(holder, m.Value, visit)
			case s.Kind == syntax.ValuesStep, own.Kind() == value.Element && own.Node() == m.Value.Node(),
				own.Kind() == value.Missing && holder.Kind() != value.List && namesField(holder, m.Key, s.Key):
				found(holder, m.Value, visit)
			}
			if s.Kind == syntax.DeepStep && m.Value.Kind() >= value.List {
				search(m.Value)
			}
		}
	}
	return search
}

// namesField reports whether name, at any depth, stands for the field key of holder.
func namesField(holder value.Value, key, name string) bool {
	switch {
	case key == name:
		return true
	case holder.Has(value.Flat):
		return strings.HasSuffix(key, name) && key[len(key)-len(name)-1] == '.'
	}
	return (holder.Kind() == value.Element || holder.Has(value.FromXML)) && value.IsPrefixed(key, name)
}
