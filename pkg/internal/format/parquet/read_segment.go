package parquet

import (
	"encoding/binary"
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
	data  []byte // values, each followed by a gap of NULs, so that no two make up a character

	isUTF8 bool
	marks  logical.Marks

	holders atomic.Int32
	spares  chan<- *segment
}

// entrySize is about what an entry takes in a segment, and as text.
const entrySize = 8

// gapSize lets the gap after a value take the place of the length of the next.
const gapSize = lengthSize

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
	s.data = binary.LittleEndian.AppendUint32(s.data, 0)
	s.words = append(s.words, uint64(len(s.data)))
}

// addArrays adds up to count values that each follow their length, as far as they
// are whole and there is room, and returns their size. It copies them all at once.
func (s *segment) addArrays(data []byte, count int) (used int) {
	words, start := s.words, len(s.data)
	for ; count > 0 && start+used < s.room && used+lengthSize <= len(data); count-- {
		end := used + lengthSize + int(binary.LittleEndian.Uint32(data[used:]))
		if end > len(data) {
			break
		}
		used = end
		words = append(words, uint64(start+used))
	}
	if used == 0 {
		return 0
	}
	all := append(s.data, data[lengthSize:used]...)
	all = binary.LittleEndian.AppendUint32(all, 0)
	for _, end := range words[len(s.words):] {
		binary.LittleEndian.PutUint32(all[end-gapSize:], 0)
	}
	s.words = words
	s.data = all
	return used
}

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
	return s.offsetOf(entry), int(s.words[entry]) - gapSize
}

func (s *segment) release() {
	const largestSpare = 1 << 20
	if s.holders.Add(-1) > 0 {
		return
	}
	value.Poison(s.data)
	if s.size() > largestSpare {
		return
	}
	select {
	case s.spares <- s:
	default:
	}
}
