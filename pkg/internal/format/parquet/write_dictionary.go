package parquet

import (
	"bytes"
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
	slots []int32
	seed  maphash.Seed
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
		_, rest := c.cut(values)
		d.indexes = append(d.indexes, d.indexOf(values[:len(values)-len(rest)]))
		values = rest
		failsTrial := len(d.indexes) == trial && d.count() > trial-trial/16
		if failsTrial || len(d.distinct) > largestDictionary {
			return false
		}
	}
	indexesSize := len(d.indexes) * bits.Len(uint(d.count())) / 8
	return len(d.distinct)+indexesSize < len(c.values)*3/4 // since plain values compress better
}

func (d *dictionaryBuilder) reset(c *columnBuffer) {
	const smallestValue = 4
	if d.slots == nil {
		d.seed = maphash.MakeSeed()
	}
	values := min(len(c.definitions), len(c.values)/smallestValue) // at most
	size := 2 << bits.Len(uint(min(values, largestDictionary/smallestValue)))
	d.slots = slices.Grow(d.slots[:0], size)[:size]
	clear(d.slots)
	d.distinct = slices.Grow(d.distinct[:0], min(len(c.values), largestDictionary))
	d.starts = append(d.starts[:0], 0)
	d.indexes = slices.Grow(d.indexes[:0], values)
}

// indexOf adds a value in the plain encoding if it is new.
func (d *dictionaryBuilder) indexOf(plain []byte) int32 {
	last := uint64(len(d.slots) - 1)
	for at := maphash.Bytes(d.seed, plain); ; at++ {
		slot := &d.slots[at&last]
		if *slot == 0 {
			d.distinct = append(d.distinct, plain...)
			d.starts = append(d.starts, int32(len(d.distinct)))
			*slot = int32(d.count())
			return *slot - 1
		}
		if bytes.Equal(plain, d.distinct[d.starts[*slot-1]:d.starts[*slot]]) {
			return *slot - 1
		}
	}
}
