package avro

import (
	"encoding/base64"
	"encoding/binary"
	"encoding/hex"
	"math"
	"strings"
	"time"

	"github.com/evmap/evmap/pkg/internal/data/number"
	"github.com/evmap/evmap/pkg/internal/data/timestamp"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/typed"
)

// appendScalar appends v if it is of t's kind, and t holds it.
func (e *datumEncoder) appendScalar(dst []byte, t *target, v value.Value) (_ []byte, fits bool) {
	switch {
	case v.IsNull():
		return dst, t.kind == toNull
	case t.kind == toJSON:
		e.scratch = e.arena.AppendJSON(e.scratch[:0], v)
		return appendSized(dst, value.View(e.scratch)), true
	case v.Kind() == value.Number:
		return e.appendNumber(dst, t, v.Raw())
	case v.Has(value.Binary):
		if t.kind != toBytes {
			return dst, false
		}
		return e.appendBase64(dst, t, v.Raw())
	case v.Kind() == value.String:
		return appendText(dst, t, e.textOf(v))
	case v.IsTrue():
		return append(dst, 1), t.kind == toBool
	}
	return append(dst, 0), v.Kind() == value.Bool && t.kind == toBool
}

func (e *datumEncoder) textOf(v value.Value) string {
	if v.Has(value.Escaped) {
		return e.arena.Text(v)
	}
	return v.Raw()
}

// appendConverted appends a scalar that is not of t's kind, but is spelt as one that is.
func (e *datumEncoder) appendConverted(dst []byte, t *target, v value.Value) (_ []byte, fits bool) {
	if v.IsNull() || v.Kind() == value.List || v.Kind() == value.Object {
		return dst, false
	}
	text := e.textOf(v)
	switch {
	case t.kind == toString:
		return appendSized(dst, text), true
	case t.kind == toTime && value.IsNumber(text): // of its units
		return appendInteger(dst, t, text)
	case t.kind == toFloat && number.IsNonFinite(text):
		return appendFloat(dst, t, text), true
	case v.Kind() != value.String:
		return dst, false
	case t.kind == toBytes:
		return e.appendBase64(dst, t, text)
	}
	return e.appendScalar(dst, t, value.Infer(text, value.Inferred))
}

func appendSized(dst []byte, text string) []byte {
	return append(binary.AppendVarint(dst, int64(len(text))), text...)
}

func (e *datumEncoder) appendNumber(dst []byte, t *target, digits string) (_ []byte, fits bool) {
	switch t.kind {
	case toInteger:
		return appendInteger(dst, t, digits)
	case toFloat:
		return appendFloat(dst, t, digits), typed.FitsFloat(digits, t.bits)
	case toDecimal:
		return e.appendDecimal(dst, t, digits)
	}
	return dst, false
}

func appendInteger(dst []byte, t *target, digits string) (_ []byte, fits bool) {
	n, fits := typed.Integer(digits)
	return binary.AppendVarint(dst, n), fits && (t.bits == 64 || n == int64(int32(n)))
}

func appendFloat(dst []byte, t *target, digits string) []byte {
	f := typed.NearestFloat(digits, t.bits)
	if t.bits == 32 {
		return binary.LittleEndian.AppendUint32(dst, math.Float32bits(float32(f)))
	}
	return binary.LittleEndian.AppendUint64(dst, math.Float64bits(f))
}

func (e *datumEncoder) appendDecimal(dst []byte, t *target, digits string) (_ []byte, fits bool) {
	if t.size >= 0 {
		return typed.AppendDecimal(dst, digits, t.precision, t.scale, t.size)
	}
	e.scratch, fits = typed.AppendDecimal(e.scratch[:0], digits, t.precision, t.scale, typed.DecimalSize(t.precision))
	data := e.scratch
	for len(data) > 1 && int8(data[0]) == int8(data[1])>>7 { // it only repeats the sign
		data = data[1:]
	}
	return appendSized(dst, value.View(data)), fits
}

func (e *datumEncoder) appendBase64(dst []byte, t *target, text string) (_ []byte, fits bool) {
	var err error
	e.scratch, err = base64.StdEncoding.Strict().AppendDecode(e.scratch[:0], value.Bytes(text))
	if t.size >= 0 {
		return append(dst, e.scratch...), err == nil && len(e.scratch) == t.size
	}
	return appendSized(dst, value.View(e.scratch)), err == nil
}

func appendText(dst []byte, t *target, text string) (_ []byte, fits bool) {
	switch t.kind {
	case toString:
		return appendSized(dst, text), true
	case toEnum:
		place, known := t.places[text]
		return binary.AppendVarint(dst, int64(place)), known
	case toUUID:
		return appendUUID(dst, t, text)
	case toTime:
		count, fits := countOfTime(t.clock, text)
		return binary.AppendVarint(dst, count), fits
	}
	return dst, false
}

func countOfTime(clock typed.Clock, text string) (int64, bool) {
	if clock.Calendar == format.LocalTime {
		text = strings.TrimSuffix(text, "Z") // with which such a time is read
	}
	if t, ok := clock.Parse(text); ok {
		return clock.Count(t)
	}
	if clock.Calendar != format.Instant || hasDigitsPastNanos(text) {
		return 0, false
	}
	t, err := timestamp.Parse(text, time.UTC)
	if err != nil {
		return 0, false
	}
	return clock.Count(t)
}

func hasDigitsPastNanos(text string) bool {
	fraction := text[strings.LastIndexAny(text, ".,")+1:]
	return len(fraction)-len(strings.TrimLeft(fraction, "0123456789")) > len("999999999")
}

func appendUUID(dst []byte, t *target, text string) (_ []byte, fits bool) {
	const pattern = "00000000-0000-0000-0000-000000000000"
	if len(text) != len(pattern) {
		return dst, false
	}
	out, at := dst, 0
	for group := range strings.SplitSeq(pattern, "-") {
		var err error
		out, err = hex.AppendDecode(out, value.Bytes(text[at:at+len(group)]))
		if err != nil || at > 0 && text[at-1] != '-' {
			return dst, false
		}
		at += len(group) + len("-")
	}
	if t.size < 0 {
		return appendSized(dst, text), true
	}
	return out, true
}
