package parquet

import (
	"encoding/binary"
	"fmt"
	"math"
	"time"
	"unicode/utf8"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format/json"
	"github.com/evmap/evmap/pkg/internal/format/logical"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// converter makes values of entries.
type converter struct {
	arena   *value.Arena
	failure error // why a row with one of them is rejected
	parser  json.Parser
}

func (c *converter) begin(arena *value.Arena) {
	c.arena = arena
	c.failure = nil
}

// scalar returns the value of an entry.
func (c *converter) scalar(s *segment, entry int) value.Value {
	switch {
	case s.definitions[entry] < s.leaf.definition:
		return value.NewNull()
	case s.leaf.isWord():
		return s.leaf.fromWord(c.arena, s.words[entry])
	}
	start, end := s.spanOf(entry)
	data := s.data[start:end]
	if !s.leaf.isText() {
		return c.fromBytes(s.leaf, data)
	}
	text := value.New(value.String, value.View(data), s.marks.Flags(start, end))
	switch {
	case !s.isUTF8 && !utf8.Valid(data):
		c.reject(s.leaf, logical.ErrNotUTF8)
	case s.leaf.meaning == asJSON:
		return c.parse(s.leaf, text)
	}
	return text
}

func (s *scalar) fromWord(a *value.Arena, word uint64) value.Value {
	switch s.meaning {
	case asBool:
		return value.NewBool(word != 0)
	case asUint32:
		return logical.Unsigned(a, uint64(uint32(word)))
	case asUint64:
		return logical.Unsigned(a, word)
	case asFloat:
		return logical.Float(a, float64(math.Float32frombits(uint32(word))), 32)
	case asDouble:
		return logical.Float(a, math.Float64frombits(word), 64)
	case asDecimal:
		return logical.Decimal(a, int64(word), s.column.Scale)
	case asDate:
		return logical.Date(a, int32(word))
	case asTimeOfDay:
		return logical.TimeOfDay(a, int64(word), s.unit)
	case asInstant:
		return logical.Instant(a, int64(word), s.unit)
	}
	return logical.Int(a, int64(word))
}

func (c *converter) fromBytes(l *leaf, data []byte) value.Value {
	switch l.meaning {
	case asWideDecimal:
		v, err := logical.WideDecimal(c.arena, data, l.column.Scale)
		if err != nil {
			c.reject(l, err)
		}
		return v
	case asInt96:
		return logical.InstantAt(c.arena, timeOfInt96(data))
	case asHalf:
		return logical.Half(c.arena, binary.LittleEndian.Uint16(data))
	case asUUID:
		return logical.UUID(c.arena, data)
	case asEncoded:
		return value.NewString(value.View(data))
	case asInterval:
		return logical.Interval(c.arena, data)
	}
	return c.arena.NewBytes(data)
}

// timeOfInt96 reads the nanoseconds of a day, and its Julian number.
func timeOfInt96(data []byte) time.Time {
	const julianDayOf1970, day = 2_440_588, 24 * time.Hour
	nanos := int64(binary.LittleEndian.Uint64(data))
	julianDay := int64(int32(binary.LittleEndian.Uint32(data[8:])))
	days := julianDay - julianDayOf1970
	if julianDay < 0 {
		// Spark's microseconds overflow for its last years, and overflow back here.
		return time.UnixMicro(days*day.Microseconds() + nanos/1000)
	}
	return time.Unix(days*int64(day/time.Second), nanos)
}

func (c *converter) parse(l *leaf, text value.Value) value.Value {
	v, err := c.parser.Parse(text.Raw())
	if err != nil {
		c.reject(l, err)
		return text
	}
	return v
}

func (c *converter) reject(l *leaf, why error) {
	if c.failure == nil {
		c.failure = fmt.Errorf("%s: %w", message.Printable(l.path), why)
	}
}
