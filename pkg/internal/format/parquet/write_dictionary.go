package parquet

import (
	"bytes"
	"encoding/binary"
	"hash/maphash"
	"math/bits"
	"slices"

	meta "github.com/parquet-go/parquet-go/format"
)

// dictionaryBuilder finds the distinct values of one column after another. It has
// a hash table of its own, since that of the library slows every start of the program.
type dictionaryBuilder struct {
	distinct []byte  // in the plain encoding, by first appearance
	starts   []int32 // of each in distinct, and then its end
	indexes  []int32 // of each of the column's values

	// A value's slot is the first from its hash on that is 0, or has one more than its index. Half stay 0.
	slots      []int32
	seed       maphash.Seed
	multiplier uint64 // hashes a word
}

// largestDictionary is a size in bytes, as other writers have it.
const largestDictionary = 1 << 20

func (d *dictionaryBuilder) count() int { return len(d.starts) - 1 }

// build reports whether the column takes less room with a dictionary. If not, it gives up as soon as that shows.
func (d *dictionaryBuilder) build(c *columnBuffer) bool {
	const trial = 4096 // values, among which there have to be some repeats
	if c.physical == meta.Boolean || len(c.values) == 0 {
		return false
	}
	d.reset(c)
	for values := c.values; len(values) > 0; {
		values = d.add(c, values, trial)
		failsTrial := len(d.indexes) == trial && d.count() > trial-trial/16
		if failsTrial || len(d.distinct) > largestDictionary {
			return false
		}
	}
	indexesSize := len(d.indexes) * bits.Len(uint(d.count())) / 8
	return len(d.distinct)+indexesSize < len(c.values)*3/4 // since plain values compress better
}

func (d *dictionaryBuilder) reset(c *columnBuffer) {
	if d.slots == nil {
		d.seed = maphash.MakeSeed()
		d.multiplier = maphash.String(d.seed, "") | 1
	}
	d.slots = d.slots[:0]
	d.distinct = slices.Grow(d.distinct[:0], min(len(c.values), largestDictionary))
	d.starts = append(d.starts[:0], 0)
	d.indexes = slices.Grow(d.indexes[:0], len(c.definitions))
}

// add takes up to that many values, and returns the others.
func (d *dictionaryBuilder) add(c *columnBuffer, values []byte, most int) []byte {
	d.makeRoom(min(most, len(c.definitions)))
	for ; most > 0 && len(values) > 0 && len(d.distinct) <= largestDictionary; most-- {
		size := c.size
		if size == 0 {
			size = 4 + int(binary.LittleEndian.Uint32(values))
		}
		plain := values[:size]
		slot := d.slotOf(plain)
		if *slot == 0 {
			d.distinct = append(d.distinct, plain...)
			d.starts = append(d.starts, int32(len(d.distinct)))
			*slot = int32(d.count())
		}
		d.indexes = append(d.indexes, *slot-1)
		values = values[size:]
	}
	return values
}

// makeRoom is for that many more distinct values. The table is kept small, so that it stays in the cache.
func (d *dictionaryBuilder) makeRoom(more int) {
	if 2*(d.count()+more) <= len(d.slots) {
		return
	}
	size := 2 << bits.Len(uint(d.count()+more))
	d.slots = slices.Grow(d.slots[:0], size)[:size]
	clear(d.slots)
	for i := range d.count() {
		*d.slotOf(d.distinct[d.starts[i]:d.starts[i+1]]) = int32(i + 1)
	}
}

// slotOf returns the slot that has a value in the plain encoding, or else is to have it.
func (d *dictionaryBuilder) slotOf(plain []byte) *int32 {
	last := uint64(len(d.slots) - 1)
	if len(plain) == 8 {
		word := binary.LittleEndian.Uint64(plain)
		high, low := bits.Mul64(word, d.multiplier)
		for at := high ^ low>>32; ; at++ {
			slot := &d.slots[at&last]
			if *slot == 0 || d.hasWord(*slot-1, word) {
				return slot
			}
		}
	}
	for at := maphash.Bytes(d.seed, plain); ; at++ {
		slot := &d.slots[at&last]
		if *slot == 0 || bytes.Equal(plain, d.distinct[d.starts[*slot-1]:d.starts[*slot]]) {
			return slot
		}
	}
}

// hasWord reports whether a value begins with a word. A text has its length there, and so is no more than that.
func (d *dictionaryBuilder) hasWord(index int32, word uint64) bool {
	value := d.distinct[d.starts[index]:]
	return len(value) >= 8 && binary.LittleEndian.Uint64(value) == word
}
