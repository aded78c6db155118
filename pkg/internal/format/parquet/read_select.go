package parquet

import (
	"github.com/evmap/evmap/pkg/internal/data/path"
	"github.com/evmap/evmap/pkg/internal/format"
)

// selection is the part of a schema that a mapping needs.
type selection struct {
	fields []*field // by column; nil for one that is not read
	leaves []*leaf  // by slot

	flat, nested []int // the columns that are read
}

func selectFields(fields []*field, wanted []int, demand format.Demand) *selection {
	s := &selection{fields: make([]*field, len(fields))}
	for _, i := range wanted {
		var paths *path.Node
		if !demand.WantsWhole() {
			paths = demand.Fields.Root.Child(fields[i].name)
		}
		s.fields[i] = s.add(fields[i], paths)
		if fields[i].form == scalarForm {
			s.flat = append(s.flat, i)
		} else {
			s.nested = append(s.nested, i)
		}
	}
	return s
}

// add returns a copy of f with only what the paths lead to, or with everything if they are nil.
func (s *selection) add(f *field, paths *path.Node) *field {
	kept := *f
	kept.children = nil
	kept.from = len(s.leaves)
	if f.form == scalarForm {
		s.leaves = append(s.leaves, f.leaf)
	}
	isPicked := f.isPickedBy(paths)
	for _, child := range f.children {
		if !isPicked {
			kept.children = append(kept.children, s.add(child, nil))
		} else if below := paths.Child(child.name); below != nil {
			kept.children = append(kept.children, s.add(child, below))
		}
	}
	kept.to = len(s.leaves)
	return &kept
}

// isPickedBy reports whether paths only pass through f, to fields that it has.
// If one of them leads nowhere, all are read, so that the nearest can be suggested.
func (f *field) isPickedBy(paths *path.Node) bool {
	if f.form != objectForm || paths == nil || paths.Slot != path.NoSlot {
		return false
	}
	for _, next := range paths.Children {
		if f.child(next.Name()) == nil {
			return false
		}
	}
	return len(paths.Children) > 0
}
