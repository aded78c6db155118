package database

import (
	"encoding/hex"
	stdjson "encoding/json"
	"fmt"
	"math"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format/logical"
)

// convert returns a cell that is no text as a value.
func (b *batch) convert(arena *value.Arena, column *Column, c cell) value.Value {
	switch c.form {
	case boolForm:
		return value.NewBool(c.bits != 0)
	case intForm:
		return intValue(arena, column, int64(c.bits))
	case float32Form, float64Form, pointedForm:
		return floatValue(arena, c.form, math.Float64frombits(c.bits))
	case bytesForm:
		return arena.NewBytes(c.in(b.blobs))
	case hexForm:
		data, _ := hex.AppendDecode(arena.Buffer(), c.in(b.blobs)) // the server has written it
		return arena.NewBytes(value.Bytes(arena.Keep(data)))
	}
	return value.NewNull()
}

func (b *batch) stringValue(c cell) value.Value {
	var flags value.Flags
	if start := int(c.bits); b.marks.Next(start) == start+int(c.length) {
		flags = logical.PlainText
	}
	return value.New(value.String, value.View(c.in(b.text)), flags)
}

func intValue(arena *value.Arena, column *Column, n int64) value.Value {
	if column.class == boolean && (n == 0 || n == 1) {
		return value.NewBool(n == 1)
	}
	return logical.Int(arena, n)
}

func floatValue(arena *value.Arena, how form, f float64) value.Value {
	if how == float32Form {
		return logical.Float(arena, f, 32)
	}
	v := logical.Float(arena, f, 64)
	if how != pointedForm || !logical.IsFinite(f) || !isInteger(v.Raw()) {
		return v
	}
	digits := append(arena.Buffer(), v.Raw()...)
	return value.NewNumber(arena.Keep(append(digits, ".0"...)))
}

// printedValue returns a cell as its column's type, or as a string if it is not
// of that type, as NaN is not. Even with an error, the value shows the cell.
func (b *batch) printedValue(arena *value.Arena, column *Column, c cell) (value.Value, error) {
	text := value.View(c.in(b.text))
	switch column.class {
	case integer, decimal, floating:
		if !column.affinity && value.IsNumber(text) {
			return value.NewNumber(text), nil
		}
	case instant:
		return instantValue(arena, column, text).With(value.Dated), nil
	case document, array:
		v, err := b.parser.Parse(text)
		if item := column.itemClass(); err == nil && (item == binary || item == instant) {
			return respellItems(arena, item, v), nil
		}
		if err == nil {
			return v, nil
		}
		if stdjson.Valid(value.Bytes(text)) { // but past the parser's limits
			return value.NewString(text), fmt.Errorf("%s: %w", column.Name, err)
		}
	}
	return b.stringValue(c), nil
}

// itemClass returns the class of what is in an array, at any depth, or else the storage's own.
func (s *storage) itemClass() class {
	if s.class == array {
		return s.item.itemClass()
	}
	return s.class
}

// respellItems gives the bytes or the times of an array, which the server has written as JSON, their usual spelling.
func respellItems(arena *value.Arena, item class, v value.Value) value.Value {
	switch {
	case v.Kind() == value.String && item == binary:
		data, _ := hex.DecodeString(arena.Text(v)[len(`\x`):])
		return arena.NewBytes(data)
	case v.Kind() == value.String:
		return value.NewString(respellTime(arena.Text(v))).With(value.Dated)
	case v.Kind() != value.List:
		return v
	}
	items := arena.CopyMembers(arena.Members(v))
	for i := range items {
		items[i].Value = respellItems(arena, item, items[i].Value)
	}
	return arena.ListOf(items)
}
