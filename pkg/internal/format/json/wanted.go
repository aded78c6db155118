package json

import (
	"math/bits"

	"github.com/evmap/evmap/pkg/internal/data/path"
)

// wanted is a [path.Node] in the form that the parser looks keys up in. Once made, it is only read.
type wanted struct {
	print keyPrint
	slot  int   // or path.NoSlot
	below []int // the slots of all descendants
	name  string

	buckets []*wanted // the children, by the hash of their prints; its length is a power of two
	next    *wanted   // in the same bucket
}

// wantedOf returns nil for a nil set.
func wantedOf(set *path.Set) *wanted {
	if set == nil {
		return nil
	}
	return newWanted(&set.Root)
}

func newWanted(node *path.Node) *wanted {
	w := &wanted{slot: node.Slot, below: node.Below}
	// A sparse table makes the usual lookup, of a key that is not wanted, end at once.
	w.buckets = make([]*wanted, 1<<bits.Len(uint(16*len(node.Children))))
	for _, node := range node.Children {
		child := newWanted(node)
		child.name = node.Name()
		child.print = printOf(child.name)
		bucket := w.bucket(child.print)
		child.next = *bucket
		*bucket = child
	}
	return w
}

func (w *wanted) bucket(key keyPrint) **wanted {
	return &w.buckets[int(key.hash()>>40)&(len(w.buckets)-1)]
}

// find returns the first child that has a print, or nil. Only a short key is sure to be its name.
func (w *wanted) find(key keyPrint) *wanted {
	child := *w.bucket(key)
	for child != nil && child.print != key {
		child = child.next
	}
	return child
}

// orLater returns the first from w on in its bucket that has a name, or nil. w may be nil.
func (w *wanted) orLater(name string) *wanted {
	for w != nil && w.name != name {
		w = w.next
	}
	return w
}

// child returns what is wanted under a key, or nil. w may be nil.
func (w *wanted) child(key string) *wanted {
	if w == nil {
		return nil
	}
	return w.find(printOf(key)).orLater(key)
}
