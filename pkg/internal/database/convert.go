package database

import (
	"encoding/hex"
	stdjson "encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format/sql"
)

// convert returns a cell as a value. Even with an error, the value shows the cell.
func (b *batch) convert(arena *value.Arena, column *Column, c cell) (value.Value, error) {
	switch c.form {
	case boolForm:
		return value.NewBool(c.bits != 0), nil
	case intForm:
		return intValue(arena, column, int64(c.bits)), nil
	case float32Form, float64Form, pointedForm:
		return floatValue(arena, c.form, math.Float64frombits(c.bits)), nil
	case textForm:
		return b.textValue(arena, column, value.View(c.in(b.text)))
	case bytesForm:
		return arena.NewBytes(c.in(b.blobs)), nil
	case hexForm:
		data, err := hex.AppendDecode(arena.Buffer(), c.in(b.blobs)[len(`\x`):])
		return arena.NewBytes(value.Bytes(arena.Keep(data))), err
	}
	return value.NewNull(), nil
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

// textValue returns text as its column's type, or as a string if it is not of that type, as NaN is not.
func (b *batch) textValue(arena *value.Arena, column *Column, text string) (value.Value, error) {
	switch column.class {
	case integer, decimal, floating:
		if !column.affinity && value.IsNumber(text) {
			return value.NewNumber(text), nil
		}
	case instant:
		return instantValue(arena, column, text), nil
	case document, array:
		v, err := b.parser.Parse(text)
		if err == nil {
			return v, nil
		}
		if stdjson.Valid(value.Bytes(text)) { // but past the parser's limits
			return value.NewString(text), fmt.Errorf("%s: %w", column.Name, err)
		}
	}
	return value.NewString(text), nil
}

func instantValue(arena *value.Arena, column *Column, text string) value.Value {
	if fraction, ok := fractionOfInstant(text); ok {
		dst := append(arena.Buffer(), text[:len(instantPattern)]...)
		dst[len(time.DateOnly)] = 'T'
		dst = append(dst, fraction...)
		dst = append(dst, 'Z')
		return value.New(value.String, arena.Keep(dst), value.JSONSafe|value.CSVSafe)
	}
	if column.affinity {
		text = respellTime(text)
	}
	return value.NewString(text)
}

// instantPattern is how all three databases print a time in UTC, with 0 for any digit.
const instantPattern = "0000-00-00 00:00:00"

// fractionOfInstant reports whether text is a time in UTC, and returns the
// fraction of its second: from the point on, and without trailing zeros.
func fractionOfInstant(text string) (string, bool) {
	if !hasInstantPattern(text) {
		return "", false
	}
	fraction := strings.TrimSuffix(text[len(instantPattern):], "+00")
	if fraction == "" {
		return "", true
	}
	if fraction[0] != '.' || strings.Trim(fraction[1:], "0123456789") != "" {
		return "", false
	}
	return strings.TrimSuffix(strings.TrimRight(fraction, "0"), "."), true
}

func hasInstantPattern(text string) bool {
	if len(text) < len(instantPattern) {
		return false
	}
	for i := range len(instantPattern) {
		c := text[i]
		switch want := instantPattern[i]; want {
		case '0':
			if c-'0' > 9 {
				return false
			}
		default:
			if c != want && (want != ' ' || c != 'T') {
				return false
			}
		}
	}
	month, day := text[5:7], text[8:10]
	return month != "00" && day != "00" // as MySQL allows
}

// respellTime returns the other spellings of a time that SQLite knows as RFC 3339,
// with their offsets, and any other text as it is.
func respellTime(text string) string {
	joined := strings.Replace(text, " ", "T", 1)
	joined = strings.Replace(joined, " ", "", 1)
	for _, clock := range [...]string{"T15:04:05", "T15:04", ""} {
		for _, zone := range [...]string{"Z07:00", "", "Z0700", "Z07"} {
			if t, err := time.Parse(time.DateOnly+clock+zone, joined); err == nil {
				return t.Format(time.RFC3339Nano)
			}
		}
	}
	return text
}
