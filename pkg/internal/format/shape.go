package format

import (
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/text/message"
	"github.com/evmap/evmap/pkg/mapping"
)

// Shape is an object whose keys the mapping fixes, or else a hole. Holes are
// numbered in the order in which they are written.
type Shape struct {
	Key    string
	Pos    mapping.Pos
	Object bool
	Fields []*Shape // of an object

	// Type is what the hole is known to hold besides null.
	Type value.Type
	// Column describes what the hole is a plain copy of, if the input is typed.
	Column *Column
	// Items are the shapes of the items of a list that the mapping builds. They
	// have no holes of their own, and are there for their keys to be checked.
	Items []*Shape
}

// Leaf is a hole with the keys that lead to it.
type Leaf struct {
	Keys  []string
	Shape *Shape
}

// Leaves returns the holes in order.
func (s *Shape) Leaves() []Leaf {
	if !s.Object {
		return []Leaf{{Shape: s}}
	}
	var leaves []Leaf
	for _, field := range s.Fields {
		for _, leaf := range field.Leaves() {
			leaves = append(leaves, Leaf{append([]string{field.Key}, leaf.Keys...), leaf.Shape})
		}
	}
	return leaves
}

// Assemble returns the value that the shape describes, taking its holes from
// the front of holes. It also returns the holes that are left.
func (s *Shape) Assemble(a *value.Arena, holes []value.Value) (value.Value, []value.Value) {
	if !s.Object {
		return holes[0].Present(), holes[1:]
	}
	mark := a.Mark()
	for _, field := range s.Fields {
		var v value.Value
		v, holes = field.Assemble(a, holes)
		a.Push(field.Key, v)
	}
	return a.Object(mark), holes
}

// Disassemble is the reverse of Assemble: it appends the holes of v, which must have this shape.
func (s *Shape) Disassemble(a *value.Arena, holes []value.Value, v value.Value) []value.Value {
	if !s.Object {
		return append(holes, v)
	}
	for i, member := range a.Members(v) {
		holes = s.Fields[i].Disassemble(a, holes, member.Value)
	}
	return holes
}

// Columns returns the name of each hole of an object in a format without
// nesting, where nested keys are joined by dots.
func (s *Shape) Columns() ([]string, error) {
	var names []string
	var faults mapping.Diagnostics
	taken := map[string]bool{}
	for _, leaf := range s.Leaves() {
		name := strings.Join(leaf.Keys, ".")
		if taken[name] {
			faults.Addf(leaf.Shape.Pos, sameJoinedKeys, message.Quote(name))
		}
		taken[name] = true
		names = append(names, name)
	}
	return names, faults.Err()
}
