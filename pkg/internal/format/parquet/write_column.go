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
	// unlisted is how many values follow those in definitions. Only a column outside any list has such.
	unlisted int
}

// nestingLevels count the fields on a path that may be absent, and those of them that repeat.
type nestingLevels struct{ definition, repetition byte }

func (c *columnBuffer) addEntry(definition, repetition byte) {
	if c.unlisted > 0 {
		c.list()
	}
	c.definitions = append(c.definitions, definition)
	if c.deepest.repetition > 0 {
		c.repetitions = append(c.repetitions, repetition)
	}
}

// list gives the unlisted values their entries.
func (c *columnBuffer) list() {
	for start := len(c.definitions); c.unlisted > 0; {
		listed := c.definitions[start:]
		if len(listed) == 0 {
			listed = []byte{c.deepest.definition}
		}
		count := min(len(listed), c.unlisted)
		c.definitions = append(c.definitions, listed[:count]...)
		c.unlisted -= count
	}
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
	c.list()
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
