package typed

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"

	"github.com/evmap/evmap/pkg/internal/data/number"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
)

// Tag begins each value on its way from a worker to a [Cursor].
type Tag byte

// The tags, and what follows each.
const (
	NullTag Tag = iota
	FalseTag
	TrueTag
	NumberTag // text
	StringTag // text
	DatedTag  // text, which its input has as a date or a time
	BytesTag  // text, which is base64
	ListTag   // a count, and that many values
	ObjectTag // text, which is [Keys], and a value for each of those
	UsualTag  // a value for each of [Type.UsualKeys]; only an event is such
	RowTag    // a value for each field of the Record
	WordTag   // a word, which is an integer or the bits of a float, as the type says; see [Format.TakesWords]
	ScaledTag // a word, which is a [Scaled]; likewise
)

// A record is its length in this many bytes, and then a body.
const lengthSize = 4

var errTooLarge = errors.New("the event gives more than 1 GiB, which is too much for one record")

// BeginRecord appends the header of a record, whose body is to be appended next.
func BeginRecord(dst []byte) []byte { return append(dst, 0, 0, 0, 0) }

// EndRecord ends the record that begins at dst[start].
func EndRecord(dst []byte, start int) ([]byte, error) {
	length := len(dst) - start - lengthSize
	if length > 1<<30 {
		return dst, errTooLarge
	}
	binary.LittleEndian.PutUint32(dst[start:], uint32(length))
	return dst, nil
}

// encoder makes each event a record of one object.
type encoder struct {
	*Events
	arena *value.Arena
	start int // of the record
}

func (e *encoder) Leeway() format.Leeway { return e.leeway }

func (e *encoder) Append(dst []byte, record *format.Record) ([]byte, error) {
	e.start = len(dst)
	dst = BeginRecord(dst)
	if e.holes == nil {
		return EndRecord(e.appendEvent(dst, record.Holes[0]), e.start)
	}
	values := record.Holes[:len(e.holes)]
	for i := range values {
		h, v := &e.holes[i], &values[i]
		for range h.rows {
			dst = append(dst, byte(RowTag))
		}
		switch {
		case v.Kind() == value.Number && h.mostPlaces >= 0:
			if n, ok := scaledIn(&e.arena.Input, v.Raw()); ok && n.places() <= h.mostPlaces {
				dst = appendWord(dst, ScaledTag, uint64(n))
				continue
			}
		case v.Kind() == value.String && h.takesText && !v.Has(unplain):
			dst = e.appendText(dst, StringTag, v.Raw())
			continue
		}
		longer, fits := e.appendHole(dst, h, v)
		if !fits {
			return dst, e.misfit(h, v)
		}
		dst = longer
	}
	return EndRecord(dst, e.start)
}

// unplain are the flags of a string that is more than its text.
const unplain = value.Escaped | value.Binary | value.Dated

// appendHole appends any value, and reports whether it is of the hole's type.
func (e *encoder) appendHole(dst []byte, h *hole, v *value.Value) (_ []byte, fits bool) {
	if h.sure == value.AnyType || v.IsNull() || v.Kind() == h.kind {
		return e.appendValue(dst, v), true
	}
	word, fits := wordOf(v, h.sure)
	if e.format.TakesWords {
		return appendWord(dst, WordTag, word), fits
	}
	return e.appendValue(dst, v), fits
}

func (e *encoder) misfit(h *hole, v *value.Value) error {
	return fmt.Errorf("%s: %s is not of the field's type, %s", h.path, e.arena.Describe(*v), h.sure)
}

func appendWord(dst []byte, tag Tag, word uint64) []byte {
	return binary.LittleEndian.AppendUint64(append(dst, byte(tag)), word)
}

// wordOf fails for a value that is no number of the type. The mapping takes any whole constant for an integer.
func wordOf(v *value.Value, t value.Type) (word uint64, fits bool) {
	digits := v.Raw()
	isNumber := v.Kind() == value.Number
	switch {
	case t == value.DoubleType && isNumber:
		f, fits := number.Float(digits, 64)
		return math.Float64bits(f), fits
	case t == value.DoubleType && number.IsNonFinite(digits):
		return math.Float64bits(NearestFloat(digits, 64)), true
	case t == value.FloatType && (isNumber || number.IsNonFinite(digits)):
		return uint64(math.Float32bits(float32(NearestFloat(digits, 32)))), true
	case !isNumber:
		return 0, false
	}
	n, ok := Integer(digits)
	return uint64(n), ok && (t == value.IntType || t == value.Int32Type && fitsInt32(n))
}

func fitsInt32(n int64) bool { return math.MinInt32 <= n && n <= math.MaxInt32 }

func (e *encoder) appendEvent(dst []byte, event value.Value) []byte {
	switch {
	case event.Kind() != value.Object:
		return e.appendObject(dst, []value.Member{{Key: format.ScalarColumn, Value: event}})
	case !e.promise.isRow:
		return e.appendObject(dst, e.arena.Members(event))
	}
	return e.appendValues(append(dst, byte(RowTag)), e.arena.Members(event))
}

func (e *encoder) appendValue(dst []byte, v *value.Value) []byte {
	switch v.Kind() {
	case value.Number:
		return e.appendText(dst, NumberTag, v.Raw())
	case value.String:
		if v.Has(value.Escaped) {
			return e.appendText(dst, StringTag, e.arena.Text(*v))
		}
		if v.Has(value.Binary) {
			return e.appendText(dst, BytesTag, v.Raw())
		}
		if v.Has(value.Dated) {
			return e.appendText(dst, DatedTag, v.Raw())
		}
		return e.appendText(dst, StringTag, v.Raw())
	case value.Bool:
		if v.IsTrue() {
			return append(dst, byte(TrueTag))
		}
		return append(dst, byte(FalseTag))
	case value.List:
		items := e.arena.Members(*v)
		return e.appendValues(binary.AppendUvarint(append(dst, byte(ListTag)), uint64(len(items))), items)
	case value.Object:
		return e.appendObject(dst, e.arena.Members(*v))
	}
	return append(dst, byte(NullTag))
}

func (e *encoder) appendText(dst []byte, tag Tag, text string) []byte {
	if len(text) < 0x80 {
		dst = append(dst, byte(tag), byte(len(text)))
		return e.arena.Input.Append(dst, text)
	}
	return value.AppendSized(append(dst, byte(tag)), text)
}

func (e *encoder) appendObject(dst []byte, fields []value.Member) []byte {
	dst, start := value.BeginSized(append(dst, byte(ObjectTag)))
	for i := range fields {
		dst = value.AppendSized(dst, fields[i].Key)
	}
	return e.appendValues(value.EndSized(dst, start), fields)
}

func (e *encoder) appendValues(dst []byte, members []value.Member) []byte {
	for i := range members {
		v := &members[i].Value
		switch {
		case v.Kind() == value.Number && e.format.TakesWords:
			if n, ok := scaledIn(&e.arena.Input, v.Raw()); ok {
				dst = appendWord(dst, ScaledTag, uint64(n))
				continue
			}
		case v.Kind() == value.String && !v.Has(unplain) && e.arena.Input.Has(v.Raw()):
			dst = e.appendText(dst, StringTag, v.Raw())
			continue
		}
		dst = e.appendValue(dst, v)
		e.arena.CheckText(len(dst) - e.start) // many members can share one value
	}
	e.arena.CheckText(len(dst) - e.start)
	return dst
}
