package expr

import (
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/path"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
)

// visitor is given each value that a path leads to.
type visitor func(value.Value)

// trail is kept by a walk for each or $each, in which a list under a name stands
// for its items, and whatever holds a name becomes an ancestor.
type trail struct {
	empty      bool // a list was empty or a filter passed nothing, so no match is no fault
	count      int  // of the matches
	countsNull bool // in the place of a list, since events go missing by it
}

// walker compiles steps into a visitor that passes on to visit what they lead to.
func (c *Compiler) walker(steps []syntax.Step, t *trail, visit visitor) visitor {
	var column flatColumn
	for i, s := range slices.Backward(steps) {
		if t != nil && isName(s) && (i+1 == len(steps) || isName(steps[i+1])) {
			visit = c.items(t, visit)
		}
		column = column.from(s, visit)
		visit = c.stepper(s, t, column, visit)
	}
	return visit
}

// flatColumn is the plain names from a step on, which in a flat row may be the name of one column.
type flatColumn struct {
	keys  []string
	visit visitor // takes the steps after them
}

// from returns the column that begins one step earlier, after which comes next.
func (c flatColumn) from(s syntax.Step, next visitor) flatColumn {
	switch {
	case s.Kind != syntax.KeyStep:
		return flatColumn{}
	case c.keys == nil:
		return flatColumn{[]string{s.Key}, next}
	}
	return flatColumn{slices.Concat([]string{s.Key}, c.keys), c.visit}
}

func (c *Compiler) stepper(s syntax.Step, t *trail, column flatColumn, visit visitor) visitor {
	switch s.Kind {
	case syntax.WholeStep:
		return visit
	case syntax.ItemsStep:
		return c.items(t, visit)
	case syntax.FilterStep:
		return c.items(t, c.filter(s.Filter, t, visit))
	case syntax.MembersStep:
		return c.members(t, visit)
	case syntax.KeyStep, syntax.DeepStep, syntax.ValuesStep:
		d := &descent{Frame: c.Frame, step: s, column: column, visit: visit, keepsAncestors: t != nil}
		return d.search
	}
	a := c.Frame.Arena
	return func(v value.Value) {
		if picked := pick(s, a, v); picked.Kind() != value.Missing {
			visit(picked)
		}
	}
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
		case value.Null:
			if t != nil && t.countsNull {
				f.Arena.Changes[value.NullEach]++
			}
			t.visitAll(nil, visit)
		case value.List, value.Repeated:
			t.visitAll(f.Arena.Members(v), visit)
		case value.Ambiguous:
			f.singular(v)
		default:
			visit(v)
		}
	}
}

// members visits the items of a list or the values of an object.
func (c *Compiler) members(t *trail, visit visitor) visitor {
	a := c.Frame.Arena
	return func(v value.Value) { t.visitAll(a.Members(a.AsData(v)), visit) }
}

func (t *trail) visitAll(members []value.Member, visit visitor) {
	if t != nil && len(members) == 0 {
		t.empty = true
	}
	for i := range members {
		visit(members[i].Value)
	}
}

// perItem calls compile for an expression whose paths start at the item of a filter or a map.
func (c *Compiler) perItem(compile func()) {
	defer c.enterLoop(item)()
	c.filters++
	compile()
	c.filters--
}

// predicate compiles a filter's condition.
func (c *Compiler) predicate(condition *syntax.Node) func(value.Value) bool {
	f := c.Frame
	c.condition = condition
	var passes func() truth
	c.perItem(func() { passes = c.truth(condition) })
	return func(v value.Value) bool {
		outer := f.item
		f.item = v
		result := passes()
		f.item = outer
		return result == yes
	}
}

func (c *Compiler) filter(condition *syntax.Node, t *trail, visit visitor) visitor {
	a, passes := c.Frame.Arena, c.predicate(condition)
	return func(v value.Value) {
		v = a.Open(v)
		if passes(v) {
			visit(v)
		} else if t != nil {
			t.empty = true
		}
	}
}

// descent is a step that goes to a name: .name, .* or ..name.
type descent struct {
	*Frame
	step           syntax.Step
	column         flatColumn
	visit          visitor
	keepsAncestors bool
}

// search visits what the step finds in holder, which is meanwhile the last of the ancestors.
func (d *descent) search(holder value.Value) {
	holder = d.Arena.Open(holder)
	// On the way down, a list stands for its items, and so holds nothing itself.
	isAncestor := d.keepsAncestors && (holder.Kind() != value.List || d.step.Kind != syntax.DeepStep)
	if isAncestor {
		d.Ancestors = append(d.Ancestors, holder)
	}
	switch {
	case d.step.Kind == syntax.KeyStep:
		d.searchKey(holder)
	case holder.Kind() == value.Element:
		d.searchElement(holder)
	default:
		for _, m := range d.Arena.Members(holder) {
			d.member(m.Value, holder.Kind() != value.List && namesField(holder, m.Key, d.step.Key))
		}
	}
	if isAncestor {
		d.Ancestors = d.Ancestors[:len(d.Ancestors)-1]
	}
}

func (d *descent) searchKey(holder value.Value) {
	if v := d.Arena.Get(holder, d.step.Key); v.Kind() != value.Missing {
		d.visit(v)
		return
	}
	if !holder.Has(value.Flat) {
		return
	}
	if cell := path.Get(d.Arena, holder, d.column.keys); cell.Kind() != value.Missing {
		d.column.visit(cell)
	}
}

func (d *descent) searchElement(holder value.Value) {
	key := d.step.Key
	isChild := key != value.TextKey && !strings.HasPrefix(key, "@")
	if !isChild && holder.Node().Name != "" {
		if own := d.Arena.Get(holder, key); own.Kind() == value.Repeated {
			new(trail).visitAll(d.Arena.Members(own), d.visit)
		} else if own.Kind() != value.Missing {
			d.visit(own)
		}
	}
	members := holder.Node().Members
	name := namedIn(members, key)
	for i := range members {
		if m := &members[i]; m.IsChild() {
			d.member(m.Value, name.matches(m.Key))
		}
	}
}

func (d *descent) member(v value.Value, hasName bool) {
	if hasName || d.step.Kind == syntax.ValuesStep {
		d.visit(v)
	}
	if d.step.Kind == syntax.DeepStep && v.Kind() >= value.List {
		d.search(v)
	}
}

// namesField reports whether name, at any depth, stands for the field key of an object.
func namesField(holder value.Value, key, name string) bool {
	switch {
	case key == name:
		return true
	case holder.Has(value.Flat):
		return strings.HasSuffix(key, name) && key[len(key)-len(name)-1] == '.'
	}
	return holder.Has(value.FromXML) && value.IsPrefixed(key, name)
}
