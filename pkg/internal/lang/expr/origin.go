package expr

import (
	"slices"
	"strconv"

	"github.com/evmap/evmap/pkg/internal/data/path"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// scope is the inside of an each or $each.
type scope struct {
	nested     bool // $each
	ancestors  int  // how many its path adds, or varying
	streamed   bool // the reader gives the one before those
	usesParent bool

	rows      *Rows // if it is a $each over those
	usesEvent bool  // and not only its slots
}

// varying is the number of ancestors that a path with ..name adds, which is one or more.
const varying = -1

// originKind says where a path starts.
type originKind uint8

const (
	fromEvent originKind = iota
	fromItem
	fromRoot
	fromParent
	fromVariable
)

// originOf returns where a path starts that does not start at an expression.
func (c *Compiler) originOf(n *syntax.Node, inFilter bool) originKind {
	switch {
	case inFilter && (n.Name == syntax.Here || n.Name == syntax.Event && len(n.Steps) == 0):
		return fromItem
	case n.Name == "root", n.Name == syntax.Event && inFilter && c.inStreamedEach():
		return fromRoot
	case n.Name == "parent":
		return fromParent
	case n.Name == syntax.Here || n.Name == syntax.Event:
		return fromEvent
	}
	return fromVariable
}

// origin compiles where a path starts, and returns the steps that are left. If
// picks is set, the reader may be asked to take the first of them.
func (c *Compiler) origin(n *syntax.Node, picks bool) (Expr, []syntax.Step) {
	if n.Args != nil {
		return c.compile(n.Args[0]), n.Steps
	}
	f := c.Frame
	switch c.originOf(n, c.filters > 0) {
	case fromItem:
		return Expr{Eval: func() value.Value { return f.item }}, n.Steps
	case fromRoot, fromParent:
		return c.context(n, picks)
	case fromVariable:
		if slices.Contains(c.StepIDs, n.Name) {
			return c.context(n, picks)
		}
		return c.variable(n), n.Steps
	}
	if c.Front != nil {
		return c.frontOrField(n, picks)
	}
	return c.field(n, picks)
}

// field is origin for a path that starts at the event.
func (c *Compiler) field(n *syntax.Node, picks bool) (Expr, []syntax.Step) {
	f := c.Frame
	keys, use := leadingKeys(n.Steps)
	if c.optional == 0 {
		use |= path.Required
	}
	if slot := c.slotOf(keys, use); slot != path.NoSlot && picks && c.PathCheck == nil {
		return Expr{Slot: slot + 1, Eval: func() value.Value { return f.Slots[slot] }}, n.Steps[len(keys):]
	}
	return Expr{Eval: c.event(), isEvent: true}, n.Steps
}

// slotOf returns the slot that has a field of the event, if there is one. The reader is asked to fill it.
func (c *Compiler) slotOf(keys []string, use path.Use) int {
	switch {
	case len(keys) == 0:
	case c.inNested():
		if rows := c.scopes[len(c.scopes)-1].rows; rows != nil {
			return rows.Fields.Slot(keys)
		}
	case c.Fields != nil:
		return c.Fields.Add(keys, use)
	}
	return path.NoSlot
}

// context is origin for $root, $parent and the result of a step.
func (c *Compiler) context(n *syntax.Node, picks bool) (Expr, []syntax.Step) {
	f := c.Frame
	c.Needs.Context = true
	keys, use := leadingKeys(n.Steps)
	groups, up := c.groupsSince(n)
	id := slices.Index(c.StepIDs, n.Name)
	read := func() value.Value { return f.Steps[id] }
	switch n.Name {
	case "root", syntax.Event: // in the filter of a streamed each, $ is the document
		c.Needs.Root = true
		if c.Root != nil {
			c.Root.Add(keys, use)
		}
		read = func() value.Value { return f.Root }
	case "parent":
		c.wantParent(n.Up+1, keys, use)
		read = func() value.Value { return f.ancestor(up) }
	}
	read = c.masking(id, read)
	if len(groups) == 0 {
		return Expr{Eval: read}, n.Steps
	}
	if !picks || c.PathCheck != nil {
		keys = nil
	}
	return Expr{Eval: c.carried(groups, read, keys)}, n.Steps[len(keys):]
}

// inStreamedEach reports whether the path being compiled is one that the reader follows, whose event is the document.
func (c *Compiler) inStreamedEach() bool { return c.inEach && c.scopes[len(c.scopes)-1].streamed }

func (c *Compiler) inNested() bool { return len(c.scopes) > 0 && c.scopes[len(c.scopes)-1].nested }

// event returns the closure for $.
func (c *Compiler) event() func() value.Value {
	f := c.Frame
	c.wantEvent()
	return func() value.Value {
		f.Event = f.Arena.Open(f.Event)
		return f.Event
	}
}

// wantEvent notes that Frame.Event is read.
func (c *Compiler) wantEvent() {
	if c.inNested() {
		c.scopes[len(c.scopes)-1].usesEvent = true
	} else if c.FromReader {
		c.Needs.Event = true
	}
}

// ancestor returns $parent, or what is that many levels above it.
func (f *Frame) ancestor(up int) value.Value {
	if i := len(f.Ancestors) - 1 - up; i >= 0 {
		return f.Ancestors[i]
	}
	return value.Value{}
}

// wantParent notes the use of the ancestor that is the given distance up.
func (c *Compiler) wantParent(distance int, keys []string, use path.Use) {
	if c.isStreamedParent(distance) {
		c.Parent.Add(keys, use)
	}
	certain := true
	for _, s := range slices.Backward(c.scopes) {
		s.usesParent = true
		certain = certain && s.ancestors != varying
		distance -= max(s.ancestors, -s.ancestors)
		if distance <= 0 {
			return
		}
		if s.streamed {
			c.Needs.Ancestors = c.Needs.Ancestors || distance > 1 || !certain
			return
		}
	}
}

// isStreamedParent reports whether the ancestor that is the given distance up is the one that the reader gives.
func (c *Compiler) isStreamedParent(distance int) bool {
	for _, s := range slices.Backward(c.scopes) {
		distance -= s.ancestors
		if s.ancestors == varying || distance <= 0 {
			return false
		}
		if s.streamed {
			return distance == 1
		}
	}
	return false
}

func (c *Compiler) variable(n *syntax.Node) Expr {
	f, a := c.Frame, c.Frame.Arena
	count := func(read func() int64) Expr {
		return Expr{Type: value.IntType, Eval: func() value.Value {
			return value.NewNumber(a.Keep(strconv.AppendInt(a.Buffer(), read(), 10)))
		}}
	}
	switch {
	case n.Name == "group":
		return c.groupVariable(n)
	case n.Name == "file":
		return Expr{Type: value.StringType, Eval: func() value.Value { return value.NewString(f.File) }}
	case n.Name == "sheet":
		return Expr{Type: value.StringType, Eval: f.sheet}
	case n.Name == "line":
		return count(func() int64 { return f.Line() })
	case n.Name == "index" && c.inNested():
		return count(func() int64 { return int64(f.position) })
	case n.Name == "index":
		c.Needs.Index = true
		return count(func() int64 { return f.Index })
	case n.Name == "value" && c.inSet:
		c.readsValue = true
		return Expr{Eval: func() value.Value { return f.Replaced }}
	case n.Name == "value":
		return c.faultf(n, "$value is the value being replaced, and only exists in set")
	}
	hint := message.Hint(n.Name, slices.Concat(Variables(), []string{"group", "sheet"}, c.StepIDs))
	return c.faultf(n, "$%s is neither a variable nor the id of an earlier step%s", n.Name, hint)
}

// Variables returns the names that can follow a $ in every mapping.
func Variables() []string { return []string{"parent", "root", "file", "line", "index", "value"} }
