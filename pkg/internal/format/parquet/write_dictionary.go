package parquet

import (
	"bytes"
	"encoding/binary"
	"hash/maphash"
	"math/bits"
	"slices"

	"github.com/parquet-go/bitpack/unsafecast"
	meta "github.com/parquet-go/parquet-go/format"
)

// dictionaryBuilder finds the distinct values of one column after another. It has
// a hash table of its own, since that of the library slows every start of the program.
type dictionaryBuilder struct {
	distinct []byte   // in the plain encoding, by first appearance
	hashes   []uint32 // of each in distinct
	starts   []int32  // of each in distinct, and then its end; unless they are words
	indexes  []int32  // of each of the column's values

	// A value's slot is the first from its hash on that is 0, or has one more than its index. Half stay 0.
	slots      []int32
	seed       maphash.Seed
	multiplier uint64 // hashes a word
}

// largestDictionary is a size in bytes, as other writers have it.
const largestDictionary = 1 << 20

func (d *dictionaryBuilder) count() int { return len(d.hashes) }

// build reports whether the column takes less room with a dictionary. If not, it gives up as soon as that shows.
func (d *dictionaryBuilder) build(c *columnBuffer) bool {
	const trial = 4096 // values, among which there have to be some repeats
	if c.physical == meta.Boolean || len(c.values) == 0 {
		return false
	}
	d.reset(c)
	for values := c.values; len(values) > 0; {
		d.makeRoom(max(d.count(), c.distinct) + min(trial, len(c.definitions)))
		if c.size == 8 {
			values = d.addWords(values, trial)
		} else {
			values = d.add(c, values, trial)
		}
		failsTrial := len(d.indexes) == trial && d.count() > trial-trial/16
		if failsTrial || len(d.distinct) > largestDictionary {
			return false
		}
	}
	c.distinct = d.count()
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
	d.hashes = d.hashes[:0]
	d.starts = append(d.starts[:0], 0)
	d.indexes = slices.Grow(d.indexes[:0], len(c.definitions))
}

// add takes up to that many values, and returns the others.
func (d *dictionaryBuilder) add(c *columnBuffer, values []byte, most int) []byte {
	slots, last := d.slots, uint32(len(d.slots)-1)
	for ; most > 0 && len(values) > 0 && len(d.distinct) <= largestDictionary; most-- {
		size := c.size
		if size == 0 {
			size = 4 + int(binary.LittleEndian.Uint32(values))
		}
		plain := values[:size]
		values = values[size:]
		hash := uint32(maphash.Bytes(d.seed, plain))
		at := hash & last
		for slots[at] != 0 && !d.has(slots[at]-1, hash, plain) {
			at = (at + 1) & last
		}
		if slots[at] == 0 {
			d.distinct = append(d.distinct, plain...)
			d.starts = append(d.starts, int32(len(d.distinct)))
			d.hashes = append(d.hashes, hash)
			slots[at] = int32(d.count())
		}
		d.indexes = append(d.indexes, slots[at]-1)
	}
	return values
}

func (d *dictionaryBuilder) has(index int32, hash uint32, plain []byte) bool {
	return d.hashes[index] == hash && bytes.Equal(plain, d.distinct[d.starts[index]:d.starts[index+1]])
}

// addWords is add for values of eight bytes, which take no call to hash or compare.
func (d *dictionaryBuilder) addWords(values []byte, most int) []byte {
	words := unsafecast.Slice[uint64](values)
	words = words[:min(most, len(words))]
	slots, last := d.slots, uint32(len(d.slots)-1)
	indexes := d.indexes[len(d.indexes):][:len(words)]
	for i, word := range words {
		high, low := bits.Mul64(word, d.multiplier)
		hash := uint32(high ^ low>>32)
		at := hash & last
		for slots[at] != 0 && binary.LittleEndian.Uint64(d.distinct[8*(slots[at]-1):]) != word {
			at = (at + 1) & last
		}
		if slots[at] == 0 {
			d.distinct = binary.LittleEndian.AppendUint64(d.distinct, word)
			d.hashes = append(d.hashes, hash)
			slots[at] = int32(d.count())
		}
		indexes[i] = slots[at] - 1
	}
	d.indexes = d.indexes[:len(d.indexes)+len(words)]
	return values[8*len(words):]
}

// makeRoom is for that many distinct values. The table is kept small, so that it stays in the cache.
func (d *dictionaryBuilder) makeRoom(count int) {
	if 2*count <= len(d.slots) {
		return
	}
	size := 2 << bits.Len(uint(count))
	d.slots = slices.Grow(d.slots[:0], size)[:size]
	clear(d.slots)
	last := uint32(size - 1)
	for i, hash := range d.hashes {
		at := hash & last
		for d.slots[at] != 0 {
			at = (at + 1) & last
		}
		d.slots[at] = int32(i + 1)
	}
}
