package parquet

import (
	"sync"
	"sync/atomic"

	simd "github.com/segmentio/asm/utf8"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format/logical"
)

// segment is some whole rows of a leaf, decoded but not yet made into values.
// Its reader fills it; from then on it is only read, until its last holder lets go.
type segment struct {
	leaf *leaf
	room int   // the size at which it ends with the next row, round or not
	err  error // why there are no more rows

	rows        int
	starts      []int32 // of a repeated leaf: the first entry of each row, and then the end
	repetitions []uint8 // by entry, of a repeated leaf
	definitions []uint8 // by entry
	// words has for each entry its value, or else where that ends in data, which is where the next begins.
	words []uint64
	data  []byte // values, each followed by a NUL, so that no two make up a character

	isUTF8 bool
	marks  logical.Marks

	holders atomic.Int32
	pool    *sync.Pool
}

// entrySize is about what an entry takes in a segment, and as text.
const entrySize = 8

func (s *segment) reset() {
	s.rows = 0
	s.starts = s.starts[:0]
	s.repetitions = s.repetitions[:0]
	s.definitions = s.definitions[:0]
	s.words = s.words[:0]
	s.data = s.data[:0]
	s.holders.Store(1)
}

// addBytes adds the value of the next entry.
func (s *segment) addBytes(data []byte) {
	s.data = append(s.data, data...)
	s.data = append(s.data, 0)
	s.words = append(s.words, uint64(len(s.data)))
}

// hasRoom reports whether another value may be added without a look at the size of the segment.
func (s *segment) hasRoom() bool { return len(s.data) < s.room }

func (s *segment) addWord(word uint64) { s.words = append(s.words, word) }

func (s *segment) addNull() { s.addWord(uint64(len(s.data))) }

// finish looks at all text at once, which is quicker than value by value.
func (s *segment) finish() {
	if s.leaf.repetition > 0 {
		s.starts = append(s.starts, int32(len(s.words)))
	}
	if s.leaf.isText() {
		s.isUTF8 = simd.Valid(s.data)
		s.marks.Mark(s.data)
	}
}

func (s *segment) size() int { return len(s.words)*entrySize + len(s.data) }

// sizeOf returns the size of the rows from first up to end.
func (s *segment) sizeOf(first, end int) int {
	from, to := s.entryOf(first), s.entryOf(end)
	size := (to - from) * entrySize
	if !s.leaf.isWord() {
		size += s.offsetOf(to) - s.offsetOf(from)
	}
	return size
}

// entryOf returns the first entry of a row.
func (s *segment) entryOf(row int) int {
	if len(s.starts) == 0 {
		return row
	}
	return int(s.starts[row])
}

// offsetOf returns where the value of an entry begins in data.
func (s *segment) offsetOf(entry int) int {
	if entry == 0 {
		return 0
	}
	return int(s.words[entry-1])
}

// spanOf returns where the value of an entry that is not null stands in data.
func (s *segment) spanOf(entry int) (start, end int) {
	return s.offsetOf(entry), int(s.words[entry]) - 1
}

func (s *segment) release() {
	if s.holders.Add(-1) == 0 {
		value.Poison(s.data)
		s.pool.Put(s)
	}
}
