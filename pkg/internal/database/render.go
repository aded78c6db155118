package database

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format/sql"
)

// renderer writes rows as JSON lines. A connection calls begin, then for each
// row one method for each cell in order, and endRow.
type renderer struct {
	w       io.Writer // nil if only the columns are wanted
	columns []Column
	keys    []string // what comes before each cell
	buf     []byte
	whole   int // how much of buf is whole rows
}

// begin takes the columns of a result. What is already known of a table's columns says more, and is kept.
func (r *renderer) begin(columns []Column) error {
	for i, column := range columns {
		if known := findColumn(r.columns, column.Name); known != nil {
			columns[i] = *known
		}
	}
	r.columns, r.keys = columns, make([]string, len(columns))
	for i := range columns {
		columns[i].Name = freeName(columns, i)
		lead := `,"`
		if i == 0 {
			lead = `{"`
		}
		r.keys[i] = string(value.AppendJSONEscaped([]byte(lead), columns[i].Name)) + `":`
	}
	if r.w == nil {
		return errDescribed
	}
	return nil
}

// freeName returns the name of a column, with a number if an earlier one has it too.
func freeName(columns []Column, i int) string {
	name, others := columns[i].Name, columns[:i]
	for n := 2; slices.ContainsFunc(others, func(c Column) bool { return c.Name == name }); n++ {
		name, others = columns[i].Name+"_"+strconv.Itoa(n), columns
	}
	return name
}

func (r *renderer) key(i int) []byte { return append(r.buf, r.keys[i]...) }

func (r *renderer) null(i int) { r.buf = append(r.key(i), "null"...) }

func (r *renderer) bool(i int, b bool) { r.buf = strconv.AppendBool(r.key(i), b) }

func (r *renderer) integer(i int, n int64) {
	if r.columns[i].class == boolean && (n == 0 || n == 1) {
		r.bool(i, n == 1)
	} else {
		r.buf = strconv.AppendInt(r.key(i), n, 10)
	}
}

func (r *renderer) float(i int, f float64, bits int) {
	switch {
	case math.IsNaN(f):
		r.string(i, "NaN")
	case math.IsInf(f, 1):
		r.string(i, "Infinity")
	case math.IsInf(f, -1):
		r.string(i, "-Infinity")
	default:
		r.buf = sql.AppendFloat(r.key(i), f, bits)
	}
}

// digits writes text that is known to be a JSON number.
func (r *renderer) digits(i int, text []byte) { r.buf = append(r.key(i), text...) }

func (r *renderer) string(i int, text string) {
	r.buf = append(value.AppendJSONEscaped(append(r.key(i), '"'), text), '"')
}

func (r *renderer) bytes(i int, data []byte) {
	r.buf = append(base64.StdEncoding.AppendEncode(append(r.key(i), '"'), data), '"')
}

// text writes a cell as its column's type, or as a string if it is not of that type, as NaN is not.
func (r *renderer) text(i int, data []byte) {
	text := value.View(data)
	switch c := &r.columns[i]; c.class {
	case integer, decimal, floating:
		if !c.affinity && value.IsNumber(text) {
			r.digits(i, data)
			return
		}
	case instant:
		if dst, ok := appendInstant(r.key(i), text); ok {
			r.buf = dst
			return
		} else if c.affinity {
			text = respellTime(text)
		}
	case document, array:
		if dst := bytes.NewBuffer(r.key(i)); json.Compact(dst, data) == nil {
			r.buf = dst.Bytes()
			return
		}
	}
	r.string(i, text)
}

// appendInstant appends a time in UTC, as all three databases print it, as a string of RFC 3339.
func appendInstant(dst []byte, text string) ([]byte, bool) {
	const layout = "0000-00-00 00:00:00"
	if len(text) < len(layout) || text[5:7] == "00" || text[8:10] == "00" {
		return dst, false
	}
	for i := range len(layout) {
		if c := text[i]; layout[i] == '0' && c-'0' > 9 || layout[i] != '0' && c != layout[i] && (i != 10 || c != 'T') {
			return dst, false
		}
	}
	fraction := strings.TrimSuffix(text[len(layout):], "+00")
	if fraction != "" {
		if fraction[0] != '.' || strings.ContainsFunc(fraction[1:], func(r rune) bool { return r < '0' || r > '9' }) {
			return dst, false
		}
		fraction = strings.TrimSuffix(strings.TrimRight(fraction, "0"), ".")
	}
	dst = append(append(append(dst, '"'), text[:10]...), 'T')
	return append(append(append(dst, text[11:len(layout)]...), fraction...), 'Z', '"'), true
}

// respellTime returns the other spellings of a time that SQLite knows as RFC 3339, with their offsets, and any other text as it is.
func respellTime(text string) string {
	joined := strings.Replace(strings.Replace(text, " ", "T", 1), " ", "", 1)
	for _, clock := range [...]string{"T15:04:05", "T15:04", ""} {
		for _, zone := range [...]string{"Z07:00", "", "Z0700", "Z07"} {
			if t, err := time.Parse(time.DateOnly+clock+zone, joined); err == nil {
				return t.Format(time.RFC3339Nano)
			}
		}
	}
	return text
}

func (r *renderer) endRow() error {
	const flushAt = 128 << 10
	r.buf = append(r.buf, '}', '\n')
	if r.whole = len(r.buf); r.whole < flushAt {
		return nil
	}
	return r.flush()
}

func (r *renderer) flush() error {
	if r.whole == 0 {
		return nil
	}
	_, err := r.w.Write(r.buf[:r.whole])
	r.buf, r.whole = r.buf[:0], 0
	return err
}
