package value

import "weak"

// filledSlabs are the slabs of nodes that an arena has moved on from. It holds
// those of full size weakly, so that what an event no longer uses can be collected.
type filledSlabs struct {
	small [][]Node
	full  []weak.Pointer[[slabSize]Node]
}

func (f *filledSlabs) add(slab []Node) {
	switch {
	case len(slab) == slabSize:
		f.full = append(f.full, weak.Make((*[slabSize]Node)(slab)))
	case len(slab) > 0:
		f.small = append(f.small, slab)
	}
}

// empty clears every node that is still there.
func (f *filledSlabs) empty() {
	for _, slab := range f.small {
		clear(slab)
	}
	for _, pointer := range f.full {
		if slab := pointer.Value(); slab != nil {
			clear(slab[:])
		}
	}
}
