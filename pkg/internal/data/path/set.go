// Package path describes the parts of an input that a mapping reads, in the
// two forms that a reader can act on in its single pass: a [Set] of fields to
// pick, and a [Pattern] that locates events inside a document.
package path

import (
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
)

// Use says how a mapping reads a path.
type Use uint8

const (
	// Required is set unless every use of the path provides for its absence.
	Required Use = 1 << iota
	// Many is set if the path is followed by an index, [*] or a filter, and so
	// needs every XML element of that name.
	Many
)

// Set is a tree of the plain paths that a mapping reads. Each has a slot, which
// a reader fills for every event. Once built, a Set is only read.
type Set struct {
	Root  Node
	Paths []*Node // by slot
}

// Node is one name of one or more paths.
type Node struct {
	Keys     []string // the whole path down to this name
	Slot     int      // where the value goes, or NoSlot
	Use      Use
	Children []*Node
	Below    []int // the slots of all descendants

	table []entry // Children by hash, with open addressing; its length is a power of two
}

type entry struct {
	name string
	node *Node
}

// NoSlot is the Slot of a node that paths only pass through.
const NoSlot = -1

// NewSet returns an empty set.
func NewSet() *Set { return &Set{Root: Node{Slot: NoSlot}} }

// Add returns the slot of a path, adding it if it is new. No keys means the whole value.
func (s *Set) Add(keys []string, use Use) int {
	node := &s.Root
	var ancestors []*Node
	for i, key := range keys {
		child := node.Child(key)
		if child == nil {
			child = &Node{Keys: slices.Clone(keys[:i+1]), Slot: NoSlot}
			node.adopt(child)
		}
		ancestors = append(ancestors, node)
		node = child
	}
	if node.Slot == NoSlot {
		node.Slot = len(s.Paths)
		s.Paths = append(s.Paths, node)
		for _, ancestor := range ancestors {
			ancestor.Below = append(ancestor.Below, node.Slot)
		}
	}
	node.Use |= use
	return node.Slot
}

// Slot returns the slot of a path, or NoSlot.
func (s *Set) Slot(keys []string) int {
	node := &s.Root
	for _, key := range keys {
		node = node.Child(key)
		if node == nil {
			return NoSlot
		}
	}
	return node.Slot
}

// Name returns the last name of the node's path.
func (n *Node) Name() string { return n.Keys[len(n.Keys)-1] }

// Dotted returns the path as the name of a CSV column or key-value key.
func (n *Node) Dotted() string { return strings.Join(n.Keys, ".") }

// Child returns the node for a name below n, or nil.
func (n *Node) Child(name string) *Node {
	table := n.table
	if len(table) == 0 {
		return nil
	}
	for i := hash(name); ; i++ {
		e := &table[i&uint(len(table)-1)]
		if e.node == nil || e.name == name {
			return e.node
		}
	}
}

func (n *Node) adopt(child *Node) {
	n.Children = append(n.Children, child)
	added := n.Children[len(n.Children)-1:]
	// A sparse table makes the usual lookup, of a name that is not wanted, end at once.
	if len(n.table) < 8*len(n.Children) {
		n.table = make([]entry, max(64, 2*len(n.table)))
		added = n.Children
	}
	mask := uint(len(n.table) - 1)
	for _, node := range added {
		i := hash(node.Name())
		for n.table[i&mask].node != nil {
			i++
		}
		n.table[i&mask] = entry{node.Name(), node}
	}
}

// hash looks at the start of a name and at its end, where numbered columns differ.
func hash(name string) uint {
	h := uint32(len(name))
	if n := len(name); n >= 4 {
		tail := name[n-4:]
		h += uint32(tail[0]) | uint32(tail[1])<<8 | uint32(tail[2])<<16 | uint32(tail[3])<<24
		h += uint32(name[0]) << 4
	} else if n > 0 {
		h += uint32(name[0])<<8 | uint32(name[n/2])<<16 | uint32(name[n-1])<<24
	}
	return uint(uint64(h) * 0x9e3779b97f4a7c15 >> 40)
}

// Fill puts the parts of v that the paths from n on name into their slots,
// which must be empty.
func (n *Node) Fill(a *value.Arena, v value.Value, slots []value.Value) {
	if n.Slot != NoSlot {
		slots[n.Slot] = v
	}
	if len(n.Children) == 0 {
		return
	}
	v = a.Open(v)
	for _, child := range n.Children {
		if field := a.Get(v, child.Name()); field.Kind() != value.Missing {
			child.Fill(a, field, slots)
		}
	}
}

// Assemble is the reverse of Fill: it returns an object that has only what is in the slots.
func (n *Node) Assemble(a *value.Arena, slots []value.Value) value.Value {
	if n.Slot != NoSlot {
		return slots[n.Slot]
	}
	fields := a.NewMembers(len(n.Children))
	for _, child := range n.Children {
		if field := child.Assemble(a, slots); field.Kind() != value.Missing {
			fields = value.AddMember(fields, child.Name(), field)
		}
	}
	return a.ObjectOf(fields)
}
