// Package gather collects records by their keys, in a fixed amount of memory,
// and gives the groups back in the order of their first records.
package gather

import (
	"encoding/binary"

	"github.com/evmap/evmap/pkg/internal/data/value"
)

// Group is records that have one key. A record is a group of one.
// The memory of a group that has been given out never changes.
type Group struct {
	Key   string
	Head  string // that of the first record
	Data  string // that of all records, in order
	Count int64
	// Size is what the records count towards the limit. A group that is past
	// it may come in several parts, one after the other, each of which says so.
	Size int

	first uint64 // the number of its first record
}

// Limits bound groups.
type Limits struct {
	Size  int   // past which a group need not be kept whole
	Count int64 // at which a group is full, and its key begins another; 0 for none
}

// AppendFront appends a record as bytes, but for its data, which the caller has to append.
func (g *Group) AppendFront(dst []byte, dataLength int) []byte {
	dst = value.AppendSized(dst, g.Key)
	dst = value.AppendSized(dst, g.Head)
	dst = binary.AppendUvarint(dst, uint64(g.Count))
	dst = binary.AppendUvarint(dst, uint64(g.Size))
	return binary.AppendUvarint(dst, uint64(dataLength))
}

// read takes a record from the start of text, and returns the rest.
func (g *Group) read(text string) string {
	g.Key, text = value.CutSized(text)
	g.Head, text = value.CutSized(text)
	count, text := value.CutNumber(text)
	size, text := value.CutNumber(text)
	g.Count = int64(count)
	g.Size = int(size)
	g.Data, text = value.CutSized(text)
	return text
}

// readNumbered is read for a group in a stream.
func (g *Group) readNumbered(text string) string {
	g.first, text = value.CutNumber(text)
	return g.read(text)
}
