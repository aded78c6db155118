package expr

import (
	"slices"

	"github.com/evmap/evmap/pkg/internal/data/path"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
)

// Rows are the events of a group that keeps only some of their fields. A $each
// reads them one at a time into slots, as a reader would, and needs no list of them.
type Rows struct {
	Fields *path.Set
	// All returns the events of the group in the frame, packed.
	All func() string
	// Next fills the slots from the one at an offset, and returns where it ends.
	Next func(slots []value.Value, packed string, at int) int
}

// rowsOf returns the rows that the path of a $each stands for, or nil.
func (c *Compiler) rowsOf(n *syntax.Node) *Rows {
	isGroup := n.Kind == syntax.PathNode && n.Name == "group" && !slices.Contains(c.StepIDs, n.Name)
	if !isGroup || len(n.Steps) > 0 || len(c.groups) == 0 || len(c.masks) > 0 {
		return nil
	}
	return c.groups[len(c.groups)-1].Rows
}

// eachRow is [Compiler.matches] for rows. It only makes an event of the slots if the scope uses that.
func (c *Compiler) eachRow(s *scope) func(visit func(value.Value)) {
	c.readGroup()
	f, rows := c.Frame, s.rows
	slots := make([]value.Value, len(rows.Fields.Paths))
	holder := func() value.Value { return value.Value{} }
	if s.usesParent {
		holder = c.event()
	}
	return func(visit func(value.Value)) {
		packed := rows.All()
		outerSlots, outer := f.Slots, len(f.Ancestors)
		f.Ancestors = append(f.Ancestors, holder())
		f.Slots = slots
		for at := 0; at < len(packed) && f.Err == nil; {
			at = rows.Next(slots, packed, at)
			var event value.Value
			if s.usesEvent {
				event = rows.Fields.Root.Assemble(f.Arena, slots)
			}
			visit(event)
		}
		f.Slots = outerSlots
		f.Ancestors = f.Ancestors[:outer]
	}
}
