package parquet

import (
	"encoding/binary"
	"math"

	meta "github.com/parquet-go/parquet-go/format"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format/typed"
	"github.com/evmap/evmap/pkg/internal/text/bytescan"
)

// addScalars is add for a column.
func (s *shredder) addScalars(c *columnBuffer, places []int, repetition byte) {
	definitions := c.addEntries(len(places), nestingLevels{c.deepest.definition, repetition})
	for i := c.addUsual(s.chunk, places); i < len(places); i += c.addUsual(s.chunk, places[i:]) {
		cursor := s.chunk.At(places[i])
		if tag := cursor.Tag(); tag == typed.NullTag {
			definitions[i]--
		} else {
			s.addScalar(c, &cursor, tag)
		}
		places[i] = cursor.Offset()
		i++
	}
}

// addUsual takes the values at some places as long as a tight loop can, and returns how many.
func (c *columnBuffer) addUsual(chunk []byte, places []int) (taken int) {
	switch {
	case c.Kind == typed.String:
		c.values, taken = appendShortTexts(c.values, chunk, places)
	case c.Kind == typed.Double:
		c.values, taken = appendDoubles(c.values, chunk, places)
	case c.Kind == typed.Bool:
		c.values, taken = appendBools(c.values, chunk, places)
	case c.size == 8 && (c.Kind == typed.Int64 || c.Kind == typed.Decimal):
		c.values, taken = appendUnscaled(c.values, chunk, places, c.Scale)
	}
	return taken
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

func appendDoubles(dst []byte, chunk typed.Chunk, places []int) (_ []byte, taken int) {
	for i, at := range places {
		cursor := chunk.At(at)
		switch cursor.Tag() {
		case typed.ScaledTag:
			dst = binary.LittleEndian.AppendUint64(dst, math.Float64bits(typed.Scaled(cursor.Word()).Double()))
		case typed.WordTag:
			dst = binary.LittleEndian.AppendUint64(dst, cursor.Word())
		default:
			return dst, i
		}
		places[i] = cursor.Offset()
	}
	return dst, len(places)
}

func appendUnscaled(dst []byte, chunk typed.Chunk, places []int, scale int) (_ []byte, taken int) {
	for i, at := range places {
		n, end, ok := chunk.ScaledAt(at)
		unscaled, fits := n.Unscaled(scale)
		if !ok || !fits {
			return dst, i
		}
		places[i] = end
		dst = binary.LittleEndian.AppendUint64(dst, uint64(unscaled))
	}
	return dst, len(places)
}

func appendBools(dst, chunk []byte, places []int) (_ []byte, taken int) {
	for i, at := range places {
		bit := chunk[at] - byte(typed.FalseTag)
		if bit > 1 {
			return dst, i
		}
		places[i] = at + 1
		dst = append(dst, bit)
	}
	return dst, len(places)
}

// addScalar takes the rest of a value that is not null, nor a bool of a column of those.
func (s *shredder) addScalar(c *columnBuffer, cursor *typed.Cursor, tag typed.Tag) {
	switch {
	case tag == typed.WordTag:
		c.addInteger(int64(cursor.Word()))
	case c.Kind == typed.String:
		c.addText(cursor.Text())
	case c.Kind == typed.Bytes || c.Kind == typed.JSON:
		s.arena.Reset()
		s.addBuilt(c, cursor.Value(&s.arena, tag, nil))
	case tag == typed.ScaledTag:
		s.addScaled(c, typed.Scaled(cursor.Word()))
	default:
		s.addSpelt(c, cursor.Text())
	}
}

func (s *shredder) addScaled(c *columnBuffer, n typed.Scaled) {
	unscaled, fits := n.Unscaled(c.Scale)
	switch {
	case !fits || c.Kind == typed.Float:
		s.digits = n.Append(s.digits[:0])
		s.addSpelt(c, value.View(s.digits))
	case c.physical == meta.FixedLenByteArray:
		c.values = typed.AppendBigEndian(c.values, unscaled, c.size)
	default:
		c.addInteger(unscaled)
	}
}

// addSpelt takes the text of a number or a time.
func (s *shredder) addSpelt(c *columnBuffer, text string) {
	switch {
	case c.Kind == typed.Double:
		c.addInteger(int64(math.Float64bits(typed.NearestFloat(text, 64))))
	case c.Kind == typed.Float:
		c.addInteger(int64(math.Float32bits(float32(typed.NearestFloat(text, 32)))))
	case !c.addExact(text):
		s.misfit = c
	}
}

// addExact takes an integer, a decimal or a time, and reports whether it fits.
func (c *columnBuffer) addExact(text string) (fits bool) {
	var n int64
	switch {
	case c.Kind == typed.Time:
		n, fits = c.Clock.Read(text)
	case c.Kind != typed.Decimal:
		n, fits = typed.Integer(text)
	case c.physical != meta.FixedLenByteArray:
		n, fits = typed.Unscaled(text, c.Scale)
	default:
		c.values, fits = typed.AppendDecimal(c.values, text, c.Precision, c.Scale, c.size)
		return fits
	}
	c.addInteger(n)
	return fits
}

// addBuilt takes a value whose length is only known once it is written.
func (s *shredder) addBuilt(c *columnBuffer, v value.Value) {
	c.addText("")
	start := len(c.values)
	if c.Kind == typed.JSON {
		c.values = s.arena.AppendJSON(c.values, v)
	} else {
		c.values = s.arena.AppendBytes(c.values, v)
	}
	binary.LittleEndian.PutUint32(c.values[start-4:], uint32(len(c.values)-start))
}
