package parquet

import (
	"errors"
	"math"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/logical"
)

// variantDecoder decodes the variant encoding, in which Spark and others keep values of any shape.
// After its first error all that it reads is empty.
type variantDecoder struct {
	arena       *value.Arena
	nameOffsets numbers
	names       []byte
	err         error
}

// numbers are unsigned numbers of one width, each with its lowest byte first.
type numbers struct {
	data  []byte
	width int
}

func (n numbers) count() int { return len(n.data) / n.width }

func (n numbers) at(i int) int { return int(unsigned(n.data[i*n.width:][:n.width])) }

func unsigned(data []byte) (n uint64) {
	for i, b := range data {
		n |= uint64(b) << (8 * i)
	}
	return n
}

func (d *variantDecoder) fail() {
	if d.err == nil {
		d.err = errors.New("the bytes are no variant")
	}
}

// cut returns the first bytes of data, and the rest.
func (d *variantDecoder) cut(data []byte, length int) (first, rest []byte) {
	if uint(length) > uint(len(data)) {
		d.fail()
		return nil, nil
	}
	return data[:length], data[length:]
}

func (d *variantDecoder) cutNumber(data []byte, width int) (int, []byte) {
	first, rest := d.cut(data, width)
	return int(unsigned(first)), rest
}

func (d *variantDecoder) cutNumbers(data []byte, count, width int) (numbers, []byte) {
	first, rest := d.cut(data, count*width)
	return numbers{first, width}, rest
}

// readNames reads the metadata, which has the keys of all objects in the value.
func (d *variantDecoder) readNames(data []byte) {
	const version = 1
	header, data := d.cutNumber(data, 1)
	if header&0xf != version {
		d.fail()
	}
	width := 1 + header>>6
	count, data := d.cutNumber(data, width)
	d.nameOffsets, d.names = d.cutNumbers(data, count+1, width)
}

func (d *variantDecoder) name(id int) string {
	if id+1 >= d.nameOffsets.count() {
		d.fail()
		return ""
	}
	upToEnd, _ := d.cut(d.names, d.nameOffsets.at(id+1))
	_, name := d.cut(upToEnd, d.nameOffsets.at(id))
	return d.text(name).Raw()
}

func (d *variantDecoder) text(data []byte) value.Value {
	d.arena.SpendText(len(data)) // any number of values can share it
	if d.err == nil && !utf8.Valid(data) {
		d.err = logical.ErrNotUTF8
	}
	return value.NewString(value.View(data))
}

// value decodes the value that data begins with.
func (d *variantDecoder) value(data []byte, depth int) value.Value {
	const primitive, shortString, object = 0, 1, 2
	first, data := d.cutNumber(data, 1)
	if depth >= format.MaxDepth {
		d.fail()
	}
	switch basic, header := first&3, first>>2; {
	case d.err != nil:
		return value.NewNull()
	case basic == primitive:
		return d.primitive(variantType(header), data)
	case basic == shortString:
		text, _ := d.cut(data, header)
		return d.text(text)
	case basic == object:
		return d.object(header, data, depth)
	default:
		return d.array(header, data, depth)
	}
}

func (d *variantDecoder) object(header int, data []byte, depth int) value.Value {
	count, data := d.cutNumber(data, 1+3*(header>>4&1))
	ids, data := d.cutNumbers(data, count, 1+header>>2&3)
	offsets, values := d.cutNumbers(data, count+1, 1+header&3)
	mark := d.arena.Mark()
	for i := 0; i < count && d.err == nil; i++ {
		_, member := d.cut(values, offsets.at(i))
		d.arena.Push(d.name(ids.at(i)), d.value(member, depth+1))
	}
	return d.arena.UniqueObject(mark)
}

func (d *variantDecoder) array(header int, data []byte, depth int) value.Value {
	count, data := d.cutNumber(data, 1+3*(header>>2&1))
	offsets, values := d.cutNumbers(data, count+1, 1+header&3)
	mark := d.arena.Mark()
	for i := 0; i < count && d.err == nil; i++ {
		_, item := d.cut(values, offsets.at(i))
		d.arena.Push("", d.value(item, depth+1))
	}
	return d.arena.List(mark)
}

// variantType is the type of a value that has no parts.
type variantType uint8

const (
	variantNull variantType = iota
	variantTrue
	variantFalse
	variantInt8
	variantInt16
	variantInt32
	variantInt64
	variantDouble
	variantDecimal4
	variantDecimal8
	variantDecimal16
	variantDate
	variantMicros
	variantLocalMicros
	variantFloat
	variantBinary
	variantString
	variantTimeOfDay
	variantNanos
	variantLocalNanos
	variantUUID
)

// size returns the size of the type's values, or else of the length that they begin with.
func (t variantType) size() int {
	switch t {
	case variantNull, variantTrue, variantFalse:
		return 0
	case variantInt8:
		return 1
	case variantInt16:
		return 2
	case variantInt32, variantDate, variantFloat, variantBinary, variantString:
		return 4
	case variantDecimal4, variantDecimal8, variantDecimal16:
		return 1 + 4<<(t-variantDecimal4) // the scale comes first
	case variantUUID:
		return logical.UUIDSize
	}
	return 8
}

func (d *variantDecoder) primitive(t variantType, data []byte) value.Value {
	if t > variantUUID || t.size() > len(data) {
		d.fail()
		return value.NewNull()
	}
	raw, rest := d.cut(data, t.size())
	switch t {
	case variantNull:
		return value.NewNull()
	case variantTrue, variantFalse:
		return value.NewBool(t == variantTrue)
	case variantDecimal4, variantDecimal8, variantDecimal16:
		var room [16]byte
		units := append(room[:0], raw[1:]...)
		slices.Reverse(units)
		v, _ := logical.WideDecimal(d.arena, units, int(raw[0])) // it is not too wide
		return v
	case variantBinary:
		data, _ = d.cut(rest, int(unsigned(raw)))
		return d.arena.NewBytes(data)
	case variantString:
		data, _ = d.cut(rest, int(unsigned(raw)))
		return d.text(data)
	case variantUUID:
		return logical.UUID(d.arena, raw)
	}
	unused := 64 - 8*len(raw)
	return t.fromWord(d.arena, int64(unsigned(raw))<<unused>>unused)
}

func (t variantType) fromWord(a *value.Arena, word int64) value.Value {
	switch t {
	case variantFloat:
		return logical.Float(a, float64(math.Float32frombits(uint32(word))), 32)
	case variantDouble:
		return logical.Float(a, math.Float64frombits(uint64(word)), 64)
	case variantDate:
		return logical.Date(a, int32(word))
	case variantTimeOfDay:
		return logical.TimeOfDay(a, word, time.Microsecond)
	case variantMicros, variantLocalMicros:
		return logical.Instant(a, word, time.Microsecond)
	case variantNanos, variantLocalNanos:
		return logical.Instant(a, word, time.Nanosecond)
	}
	return logical.Int(a, word)
}
