package database

import (
	"encoding/hex"
	stdjson "encoding/json"
	"fmt"
	"math"
	"strconv"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format/sql"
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

// plainText marks a string that no writer has to look through.
const plainText = value.JSONSafe | value.CSVSafe

func (b *batch) stringValue(c cell) value.Value {
	var flags value.Flags
	if start := int(c.bits); b.marks.Next(start) == start+int(c.length) {
		flags = plainText
	}
	return value.New(value.String, value.View(c.in(b.text)), flags)
}

func intValue(arena *value.Arena, column *Column, n int64) value.Value {
	if column.class == boolean && (n == 0 || n == 1) {
		return value.NewBool(n == 1)
	}
	return value.NewNumber(arena.Keep(strconv.AppendInt(arena.Buffer(), n, 10)))
}

func floatValue(arena *value.Arena, how form, f float64) value.Value {
	switch {
	case math.IsNaN(f):
		return value.NewString("NaN")
	case math.IsInf(f, 1):
		return value.NewString("Infinity")
	case math.IsInf(f, -1):
		return value.NewString("-Infinity")
	}
	bits := 64
	if how == float32Form {
		bits = 32
	}
	digits := sql.AppendFloat(arena.Buffer(), f, bits)
	if how == pointedForm && isInteger(value.View(digits)) {
		digits = append(digits, ".0"...)
	}
	return value.NewNumber(arena.Keep(digits))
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
		return instantValue(arena, column, text), nil
	case document, array:
		v, err := b.parser.Parse(text)
		if err == nil && column.holdsBytes() {
			return withBytes(arena, v), nil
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

func (s *storage) holdsBytes() bool {
	return s.class == array && (s.item.class == binary || s.item.holdsBytes())
}

// withBytes returns an array of bytea, whose items the server has written in hexadecimal, as lists of bytes.
func withBytes(arena *value.Arena, v value.Value) value.Value {
	if v.Kind() == value.String {
		data, _ := hex.DecodeString(arena.Text(v)[len(`\x`):])
		return arena.NewBytes(data)
	}
	if v.Kind() != value.List {
		return v
	}
	items := arena.CopyMembers(arena.Members(v))
	for i := range items {
		items[i].Value = withBytes(arena, items[i].Value)
	}
	return arena.ListOf(items)
}
