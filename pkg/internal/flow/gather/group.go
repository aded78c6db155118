// Package gather collects records by their keys, in a fixed amount of memory,
// and gives the groups back in the order of their first records.
package gather

import (
	"encoding/binary"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/text/bytescan"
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

	// Around, unless it is zero, has Data as a part.
	Around bytescan.Block

	first uint64 // the number of its first record
}

// Limits bound groups.
type Limits struct {
	Size  int   // past which a group need not be kept whole
	Count int64 // at which a group is full, and its key begins another; 0 for none
}

// As bytes, a group is its key and its data, each after its length, and then twice its size.
// That is one more if a count and a head follow, which the usual record does without.

// BeginRecord appends the start of a record. The caller appends the data, and gives start to [EndRecord].
func BeginRecord(dst []byte, key string) (_ []byte, start int) {
	return value.BeginSized(value.AppendSized(dst, key))
}

// EndRecord appends the rest of a record.
func EndRecord(dst []byte, start int, head string, size int) []byte {
	return appendEnd(value.EndSized(dst, start), head, 1, size)
}

func appendEnd(dst []byte, head string, count int64, size int) []byte {
	if count == 1 && head == "" {
		return binary.AppendUvarint(dst, 2*uint64(size))
	}
	dst = binary.AppendUvarint(dst, 2*uint64(size)+1)
	dst = binary.AppendUvarint(dst, uint64(count))
	return value.AppendSized(dst, head)
}

// read takes the group at an offset of text, and returns where it ends.
func (g *Group) read(text string, at int) int {
	start, at := value.SizedAt(text, at)
	g.Key = text[start:at]
	start, at = value.SizedAt(text, at)
	g.Data = text[start:at]
	size, at := value.NumberAt(text, at)
	g.Size = int(size / 2)
	g.Count = 1
	g.Head = ""
	if size%2 == 1 {
		var count uint64
		count, at = value.NumberAt(text, at)
		g.Count = int64(count)
		start, at = value.SizedAt(text, at)
		g.Head = text[start:at]
	}
	return at
}

// keyAndEnd is read for a caller that only passes the group on.
func keyAndEnd(text string, at int) (key string, end int) {
	start, keyEnd := value.SizedAt(text, at)
	_, end = value.SizedAt(text, keyEnd)
	size, end := value.NumberAt(text, end)
	if size%2 == 1 {
		_, end = value.NumberAt(text, end)
		_, end = value.SizedAt(text, end)
	}
	return text[start:keyEnd], end
}

// readNumbered is read for a group in a stream.
func (g *Group) readNumbered(text string, at int) int {
	g.first, at = value.NumberAt(text, at)
	return g.read(text, at)
}
