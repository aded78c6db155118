package parquet

import (
	"cmp"
	"encoding/binary"
	"errors"

	meta "github.com/parquet-go/parquet-go/format"

	"github.com/evmap/evmap/pkg/internal/format/unpack"
)

// oldDictionary is the encoding that older files name for both a dictionary and its indexes.
const oldDictionary meta.Encoding = 2

// dictionary is the values that the pages of a chunk refer to by index, in their plain encoding.
type dictionary struct {
	*scalar
	count   int
	longest int // the length of its longest value
	data    []byte
	offsets []uint32 // of values that differ in length: where each has its length, and then the end
}

func (d *dictionary) load(of *scalar, data []byte, count int) error {
	d.scalar = of
	d.data = data
	d.count = count
	d.longest = of.width
	switch {
	case of.physical == meta.Boolean && 0 <= count && count <= 8*len(data):
		return nil
	case count < 0 || count*cmp.Or(of.width, lengthSize) > len(data):
		return unpack.ErrShort
	case of.width > 0:
		return nil
	}
	d.offsets = resized(d.offsets, count+1)[:1]
	for end := 0; len(d.offsets) <= count; {
		if end+lengthSize > len(data) {
			return unpack.ErrShort
		}
		length := int(binary.LittleEndian.Uint32(data[end:]))
		d.longest = max(d.longest, length)
		end += lengthSize + length
		if end > len(data) {
			return unpack.ErrShort
		}
		d.offsets = append(d.offsets, uint32(end))
	}
	return nil
}

type indexes struct {
	runs  runReader
	pages *pageReader
}

func newIndexes(p *pageReader) (*indexes, error) {
	width, err := p.body.Take(1)
	if err != nil {
		return nil, err
	}
	x := &indexes{pages: p}
	x.runs.begin(&p.body, int(width[0]))
	return x, nil
}

func (x *indexes) add(s *segment, count int) error {
	d, err := x.pages.currentDictionary()
	if err != nil {
		return err
	}
	indexes, err := x.runs.take(min(count, 1+s.room/(1+d.longest)))
	for _, index := range indexes {
		switch i := int(uint32(index)); {
		case i >= d.count:
			return errors.New("a value is not in the dictionary")
		case d.physical == meta.ByteArray:
			s.addBytes(d.data[d.offsets[i]+lengthSize : d.offsets[i+1]])
		case d.physical == meta.Boolean:
			s.addWord(uint64(d.data[i/8] >> (i % 8) & 1))
		case d.isWord():
			s.addWord(wordOf(d.data[i*d.width:][:d.width]))
		default:
			s.addBytes(d.data[i*d.width:][:d.width])
		}
	}
	return err
}
