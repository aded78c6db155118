package expr

import (
	"slices"

	"github.com/evmap/evmap/pkg/internal/data/path"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
	"github.com/evmap/evmap/pkg/mapping"
)

// Grouping is a group, as the expressions after it see it. Its events have waited, and
// what was around them is gone, so each $parent, $root or $ID is read beforehand.
type Grouping struct {
	// Carried are what has to be in Frame.Carried, for the first event of the group.
	Carried []func() value.Value
	// IsRead says that some expression has $group in it.
	IsRead bool
	// NeedsList says that one takes it from Frame.Group, and not from Rows.
	NeedsList bool
	// Rows, if set, is the quicker way through its events.
	Rows *Rows

	scopes, steps int // how many came before it
}

// Group says that the events are grouped from here on. The result is complete once the mapping is compiled.
func (c *Compiler) Group() *Grouping {
	g := &Grouping{scopes: len(c.scopes), steps: len(c.StepIDs)}
	c.groups = append(c.groups, g)
	c.Fields = nil
	c.FromReader = false
	return g
}

// Field returns what some names lead to in the event, if they lead anywhere.
func (c *Compiler) Field(keys []string) Expr {
	n := &syntax.Node{Kind: syntax.PathNode, Name: syntax.Here}
	for _, key := range keys {
		n.Steps = append(n.Steps, syntax.Step{Key: key})
	}
	c.optional++
	defer func() { c.optional-- }()
	return c.path(n, several)
}

// groupsSince returns the groups that stand between a path and the $parent, $root or $ID that it starts at.
// For a $parent it also returns how far up that was before the first of them.
func (c *Compiler) groupsSince(n *syntax.Node) (groups []*Grouping, up int) {
	id := slices.Index(c.StepIDs, n.Name)
	up = n.Up
	scopes := len(c.scopes)
	first := len(c.groups)
	for ; first > 0; first-- {
		g := c.groups[first-1]
		added, certain := countAncestors(c.scopes[g.scopes:scopes])
		switch {
		case n.Name == "root", id >= 0 && id < g.steps:
		case n.Name == "parent" && certain && up >= added:
			up -= added
			scopes = g.scopes
		default:
			return c.groups[first:], up
		}
	}
	return c.groups, up
}

func countAncestors(scopes []*scope) (count int, certain bool) {
	for _, s := range scopes {
		if s.ancestors == varying {
			return 0, false
		}
		count += s.ancestors
	}
	return count, true
}

// carried returns a function that gives, after the groups, what keys lead to in the value that read gave before them.
func (c *Compiler) carried(groups []*Grouping, read func() value.Value, keys []string) func() value.Value {
	f, whole := c.Frame, read
	read = func() value.Value { return path.Get(f.Arena, whole(), keys) }
	for _, g := range groups {
		index := len(g.Carried)
		g.Carried = append(g.Carried, read)
		read = func() value.Value { return f.Carried[index] }
	}
	return read
}

func (c *Compiler) groupVariable(n *syntax.Node) Expr {
	if len(c.groups) == 0 {
		return c.faultf(n, "$group is the events of a group, and only exists after group")
	}
	f := c.Frame
	c.readGroup().NeedsList = true
	return Expr{Type: value.ListType, Eval: c.masking(-1, func() value.Value { return f.Group })}
}

// readGroup returns the latest group, whose events are read.
func (c *Compiler) readGroup() *Grouping {
	g := c.groups[len(c.groups)-1]
	g.IsRead = true
	c.Needs.Context = true
	return g
}

// UsedFields returns the paths in an event that the steps after a group can read, of
// its first event or of any in $group. It errs on the side of more, up to all of it.
func (c *Compiler) UsedFields(steps []mapping.Step) (paths [][]string, all bool) {
	u := usage{compiler: c, looped: map[*syntax.Node]bool{}}
	syntax.VisitSteps(steps, func(tree *syntax.Node, isEach bool) {
		u.looped[tree] = isEach
		syntax.Walk(tree, func(n *syntax.Node) bool {
			u.note(n, isEach && n == tree)
			return true
		})
	})
	slices.SortFunc(u.paths, slices.Compare)
	u.paths = slices.CompactFunc(u.paths, slices.Equal)
	for i := 1; i < len(u.paths); i++ {
		// In a row, a.b is not a part of a.
		earlier, later := u.paths[i-1], u.paths[i]
		u.all = u.all || len(earlier) < len(later) && slices.Equal(earlier, later[:len(earlier)])
	}
	return u.paths, u.all
}

type usage struct {
	compiler *Compiler
	paths    [][]string
	all      bool
	looped   map[*syntax.Node]bool // lists whose items are only read by the paths inside a loop, if at all
}

func (u *usage) note(n *syntax.Node, isEach bool) {
	if n.Kind == syntax.CallNode {
		u.noteCall(n)
	}
	if n.Kind != syntax.PathNode || n.Args != nil {
		return
	}
	steps := n.Steps
	switch n.Name {
	case syntax.Here, syntax.Event, "parent":
	case "group":
		first := slices.IndexFunc(steps, isName)
		if first < 0 {
			picks := slices.ContainsFunc(steps, func(s syntax.Step) bool { return s.Kind == syntax.IndexStep })
			u.all = u.all || picks || !u.looped[n]
			return
		}
		steps = steps[first:]
	default:
		return
	}
	keys, _ := leadingKeys(steps)
	if isEach && len(keys) > 1 || len(keys) == 0 { // under each, any of the names may be that of a list
		u.all = true
	}
	u.paths = append(u.paths, keys)
}

func (u *usage) noteCall(n *syntax.Node) {
	function := u.compiler.function(n.Name)
	switch {
	case function == nil:
	case function.hasSubject && len(n.Args) < 2 || n.IsCall("xpathAround"):
		u.all = true
	case len(n.Args) > 0 && (n.IsCall("map") || n.IsCall("length")):
		u.looped[n.Args[0]] = true
	}
}
