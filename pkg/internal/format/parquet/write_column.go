package parquet

import (
	"encoding/binary"

	meta "github.com/parquet-go/parquet-go/format"

	"github.com/evmap/evmap/pkg/internal/flow"
	"github.com/evmap/evmap/pkg/internal/format/typed"
)

// columnBuffer is the values of one column in a row group.
type columnBuffer struct {
	*typed.Type
	path     []string
	physical meta.Type
	size     int // of each value, or 0 if each has its length before it
	deepest  nestingLevels

	// An entry is a value, or else a null or an empty list somewhere on the path. Each has its levels.
	definitions []byte
	repetitions []byte // unless the path has no list
	values      []byte // in the plain encoding, but with a byte for each bool

	distinct int // how many values its latest dictionary had, which the next is made ready for
}

// nestingLevels count the fields on a path that may be absent, and those of them that repeat.
type nestingLevels struct{ definition, repetition byte }

// addEntries adds that many with the same levels, and returns their definitions.
func (c *columnBuffer) addEntries(count int, levels nestingLevels) []byte {
	if c.deepest.repetition > 0 {
		c.repetitions = appendRepeated(c.repetitions, levels.repetition, count)
	}
	c.definitions = appendRepeated(c.definitions, levels.definition, count)
	return c.definitions[len(c.definitions)-count:]
}

// appendRepeated appends a word at a time.
func appendRepeated(dst []byte, level byte, count int) []byte {
	end := len(dst) + count
	for len(dst) < end {
		dst = binary.LittleEndian.AppendUint64(dst, uint64(level)*0x01010101_01010101)
	}
	return dst[:end]
}

func (c *columnBuffer) addText(text string) {
	c.values = binary.LittleEndian.AppendUint32(c.values, uint32(len(text)))
	c.values = append(c.values, text...)
}

func (c *columnBuffer) addInteger(n int64) {
	if c.size == 4 {
		c.values = binary.LittleEndian.AppendUint32(c.values, uint32(n))
	} else {
		c.values = binary.LittleEndian.AppendUint64(c.values, uint64(n))
	}
}

// cut returns the first value in a part of c.values, without its length, and the others.
func (c *columnBuffer) cut(values []byte) (first, rest []byte) {
	if c.size > 0 {
		return values[:c.size], values[c.size:]
	}
	end := 4 + int(binary.LittleEndian.Uint32(values))
	return values[4:end], values[end:]
}

// expect makes room for that many times what the column has. Growing by steps would leave much garbage.
func (c *columnBuffer) expect(times int, slab *flow.Slab) {
	for _, part := range []*[]byte{&c.definitions, &c.repetitions, &c.values} {
		if need := times * len(*part); need > cap(*part) {
			*part = append(slab.Cut(need+need/8), *part...)
		}
	}
}

func (c *columnBuffer) reset() {
	c.definitions = c.definitions[:0]
	c.repetitions = c.repetitions[:0]
	c.values = c.values[:0]
}
