package parquet

import (
	"bytes"
	"encoding/binary"
	"hash/maphash"
	"math/bits"
	"slices"

	meta "github.com/parquet-go/parquet-go/format"
	"github.com/parquet-go/parquet-go/hashprobe"
)

// dictionaryBuilder finds the distinct values of one column after another.
type dictionaryBuilder struct {
	distinct []byte  // in the plain encoding, by first appearance
	starts   []int32 // of each in distinct, and then its end
	indexes  []int32 // of each of the column's values

	table *hashprobe.Uint64Table
	seed  maphash.Seed
	keys  []uint64
}

const (
	// dictionaryBatch is how many values are looked up together.
	dictionaryBatch = 4096
	// largestDictionary is a size in bytes, as other writers have it.
	largestDictionary = 1 << 20
)

func (d *dictionaryBuilder) count() int { return len(d.starts) - 1 }

// build reports whether the column takes less room with a dictionary. If not, it gives up as soon as that shows.
func (d *dictionaryBuilder) build(c *columnBuffer) bool {
	if c.physical == meta.Boolean || len(c.values) == 0 {
		return false
	}
	d.reset(c)
	for rest := c.values; len(rest) > 0; {
		batch := rest
		rest = d.takeKeys(c, batch)
		if !d.lookUp(c, batch) || d.isHopeless() {
			return false
		}
	}
	indexesSize := len(d.indexes) * bits.Len(uint(d.count())) / 8
	return len(d.distinct)+indexesSize < len(c.values)*3/4 // since plain values compress better
}

func (d *dictionaryBuilder) reset(c *columnBuffer) {
	values := len(c.definitions) // at most
	const load, slack = 0.75, 16
	if d.table == nil || d.table.Cap() > slack*(values+dictionaryBatch) { // which would take too long to empty
		d.table = hashprobe.NewUint64Table(0, load)
		d.seed = maphash.MakeSeed()
	}
	d.table.Reset()
	d.distinct = slices.Grow(d.distinct[:0], min(len(c.values), largestDictionary+largestDictionary/4))
	d.starts = append(d.starts[:0], 0)
	d.indexes = slices.Grow(d.indexes[:0], values)
}

// isHopeless reports whether the dictionary is too large, or a whole batch has gone by with next to no repeats.
func (d *dictionaryBuilder) isHopeless() bool {
	seen := len(d.indexes)
	return len(d.distinct) > largestDictionary || seen >= dictionaryBatch && d.count() > seen-seen/16
}

// takeKeys finds the keys of a batch of values, and returns the others. A number is its own key.
func (d *dictionaryBuilder) takeKeys(c *columnBuffer, values []byte) []byte {
	keys := d.keys[:0]
	for len(values) > 0 && len(keys) < dictionaryBatch {
		var v []byte
		v, values = c.cut(values)
		switch c.size {
		case 8:
			keys = append(keys, binary.LittleEndian.Uint64(v))
		case 4:
			keys = append(keys, uint64(binary.LittleEndian.Uint32(v)))
		default:
			keys = append(keys, maphash.Bytes(d.seed, v))
		}
	}
	d.keys = keys
	return values
}

// lookUp gives each value of the batch its index. It fails if two values have one hash.
func (d *dictionaryBuilder) lookUp(c *columnBuffer, values []byte) bool {
	done := len(d.indexes)
	d.indexes = append(d.indexes, make([]int32, len(d.keys))...)
	indexes := d.indexes[done:]
	d.table.Probe(d.keys, indexes)
	isHashed := c.size != 8 && c.size != 4
	for _, index := range indexes {
		_, rest := c.cut(values)
		plain := values[:len(values)-len(rest)]
		values = rest
		if int(index) == d.count() {
			d.distinct = append(d.distinct, plain...)
			d.starts = append(d.starts, int32(len(d.distinct)))
		} else if isHashed && !bytes.Equal(plain, d.distinct[d.starts[index]:d.starts[index+1]]) {
			return false
		}
	}
	return true
}
