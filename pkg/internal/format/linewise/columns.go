package linewise

import (
	"slices"

	"github.com/evmap/evmap/pkg/internal/data/path"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
)

// Columns makes events of rows, which have a value for each of some names. One that is Missing is no field.
type Columns struct {
	names  []string
	whole  bool
	flags  value.Flags // of a whole event
	picks  []pick
	nested []nestedPick
}

// pick is a column that is wanted as it is.
type pick struct{ column, slot int }

// nestedPick is a column into which paths lead.
type nestedPick struct {
	column int
	node   *path.Node
}

// NewColumns returns the columns of some names, which must differ.
func NewColumns(demand format.Demand, names ...string) *Columns {
	c := &Columns{names: names, whole: demand.Whole}
	for column, name := range names {
		switch node := demand.Fields.Root.Child(name); {
		case node == nil:
		case len(node.Children) == 0:
			c.picks = append(c.picks, pick{column, node.Slot})
		default:
			c.nested = append(c.nested, nestedPick{column, node})
		}
	}
	return c
}

// NewFlatColumns is [NewColumns] for names that are whole paths, and are found as those of a CSV header are.
func NewFlatColumns(demand format.Demand, names ...string) *Columns {
	c := &Columns{names: names, whole: demand.Whole, flags: value.Flat}
	members := make([]value.Member, len(names))
	for i, name := range names {
		members[i].Key = name
	}
	for slot, node := range demand.Fields.Paths {
		if column := path.Column(members, node.Dotted()); column >= 0 {
			c.picks = append(c.picks, pick{column, slot})
		}
	}
	return c
}

// Wants reports whether anything reads a column. The value of one that is not wanted can be anything.
func (c *Columns) Wants(column int) bool {
	return c.needsAllOf(column) || c.inside(column) != nil
}

// Only returns the node whose children are all that is read of a column, or nil if any part of it may be.
func (c *Columns) Only(column int) *path.Node {
	if c.needsAllOf(column) {
		return nil
	}
	if node := c.inside(column); node != nil {
		return node
	}
	return &path.Node{}
}

func (c *Columns) needsAllOf(column int) bool {
	if node := c.inside(column); node != nil && node.Slot != path.NoSlot {
		return true
	}
	return c.whole || slices.ContainsFunc(c.picks, func(p pick) bool { return p.column == column })
}

func (c *Columns) inside(column int) *path.Node {
	for _, p := range c.nested {
		if p.column == column {
			return p.node
		}
	}
	return nil
}

// Fill puts what is wanted of a row into an event.
func (c *Columns) Fill(arena *value.Arena, row []value.Value, event *format.Event) {
	for _, p := range c.picks {
		event.Slots[p.slot] = row[p.column]
	}
	for _, p := range c.nested {
		p.node.Fill(arena, row[p.column], event.Slots)
	}
	if !c.whole {
		return
	}
	mark := arena.Mark()
	for column, name := range c.names {
		if row[column].Kind() != value.Missing {
			arena.Push(name, row[column])
		}
	}
	event.Value = arena.Object(mark).With(c.flags)
}

// Part returns text as a string, or null if it is empty or the dash that stands for nothing.
func Part(text string) value.Value {
	if text == "" || text == "-" {
		return value.NewNull()
	}
	return value.NewString(text)
}

// MergeRepeats leaves one of the members since mark for each key, in the place of the first.
// merge gives the value of a key that has several.
func MergeRepeats(arena *value.Arena, mark int, merge func(values []value.Member) value.Value) {
	if _, repeated := arena.RepeatedKey(mark); !repeated {
		return
	}
	pairs := arena.Take(mark)
	byKey := map[string][]value.Member{}
	for _, pair := range pairs {
		byKey[pair.Key] = append(byKey[pair.Key], value.Member{Value: pair.Value})
	}
	for _, pair := range pairs {
		switch values := byKey[pair.Key]; {
		case len(values) == 1:
			arena.Push(pair.Key, pair.Value)
		case len(values) > 1:
			arena.Push(pair.Key, merge(values))
			delete(byKey, pair.Key)
		}
	}
}

// Object returns the members since mark as an object, in which a repeated key has the list of its values.
func Object(arena *value.Arena, mark int) value.Value {
	MergeRepeats(arena, mark, arena.ListOf)
	return arena.Object(mark)
}
