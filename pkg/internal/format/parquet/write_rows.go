package parquet

import (
	"encoding/binary"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format/typed"
	"github.com/evmap/evmap/pkg/internal/text/bytescan"
)

// addRows is addEvents for flat rows. It takes as many as stay in the cache, a column at a time, so that the loop
// for the usual values is tight. Between columns, s.places has where the next value of each row begins in the chunk.
func (s *shredder) addRows(chunk typed.Chunk) (count, size int) {
	const cached = 16 << 10
	s.places = s.places[:0]
	for size < min(len(chunk), cached) {
		body, recordSize := chunk[size:].First()
		if typed.Tag(body[0]) != typed.RowTag {
			break
		}
		size += recordSize
		s.places = append(s.places, size-len(body)+1)
	}
	for _, f := range s.event.fields {
		for places := f.column.addUsual(chunk, s.places); len(places) > 0; {
			s.cursor.Reset(chunk[places[0]:])
			s.add(f, 0)
			places[0] += s.cursor.Offset()
			places = f.column.addUsual(chunk, places[1:])
		}
	}
	return len(s.places), size
}

// addUsual takes the values at some places as long as they need no conversion, and returns the other places.
func (c *columnBuffer) addUsual(chunk []byte, places []int) []int {
	taken := 0
	switch {
	case c.size == 8:
		c.values, taken = appendWords(c.values, chunk, places)
	case c.Kind == typed.String:
		c.values, taken = appendShortTexts(c.values, chunk, places)
	}
	c.unlisted += taken
	return places[taken:]
}

func appendWords(dst, chunk []byte, places []int) (_ []byte, taken int) {
	for i, at := range places {
		if typed.Tag(chunk[at]) != typed.WordTag {
			return dst, i
		}
		places[i] = at + 1 + 8
		dst = binary.LittleEndian.AppendUint64(dst, binary.LittleEndian.Uint64(chunk[at+1:at+1+8]))
	}
	return dst, len(places)
}

func appendShortTexts(dst, chunk []byte, places []int) (_ []byte, taken int) {
	text := value.View(chunk)
	block := bytescan.NewBlock(text)
	for i, at := range places {
		if typed.Tag(text[at]) != typed.StringTag || text[at+1] >= 0x80 {
			return dst, i
		}
		length := int(text[at+1])
		places[i] = at + 2 + length
		dst = binary.LittleEndian.AppendUint32(dst, uint32(length))
		dst = block.Append(dst, text[at+2:at+2+length])
	}
	return dst, len(places)
}
