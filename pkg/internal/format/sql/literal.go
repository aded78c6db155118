package sql

import (
	"encoding/hex"
	"math"
	"strconv"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/number"
	"github.com/evmap/evmap/pkg/internal/data/value"
)

// AppendString appends a literal that means text in every quoting mode of the
// server. It is on one line, because the clients drop a CR before a line end.
func (d Dialect) AppendString(dst []byte, text string) []byte {
	switch {
	case !d.needsEscapes(text):
		return appendQuoted(dst, text, false)
	case d == Postgres:
		return appendQuoted(append(dst, 'E'), text, true)
	case d == MySQL: // what a backslash means depends on NO_BACKSLASH_ESCAPES
		dst = append(dst, "_utf8mb4 "...)
		return d.AppendBytes(dst, value.Bytes(text))
	}
	return appendReplaced(dst, text)
}

func (d Dialect) needsEscapes(text string) bool {
	for i := range len(text) {
		if c := text[i]; c == 0 || c == '\r' || c == '\n' || c == '\\' && d != SQLite {
			return true
		}
	}
	return false
}

func (d Dialect) literal(text string) string { return string(d.AppendString(nil, text)) }

// AppendBytes appends a literal that means data in every quoting mode of the server.
func (d Dialect) AppendBytes(dst, data []byte) []byte {
	dst = append(dst, d.pick("X'", "X'", "decode('")...)
	dst = hex.AppendEncode(dst, data)
	return append(dst, d.pick("'", "'", "', 'hex')")...)
}

// appendQuoted appends text in quotes. If it is escaped, a backslash stands
// before nothing but r, n, 0 and 134, which is its own code.
func appendQuoted(dst []byte, text string, escaped bool) []byte {
	dst = append(dst, '\'')
	if !escaped && strings.IndexByte(text, '\'') < 0 {
		dst = append(dst, text...)
		return append(dst, '\'')
	}
	for i := range len(text) {
		switch c := text[i]; {
		case c == '\'':
			dst = append(dst, "''"...)
		case c == '\\' && escaped:
			dst = append(dst, `\134`...)
		case c == '\r':
			dst = append(dst, `\r`...)
		case c == '\n':
			dst = append(dst, `\n`...)
		case c == 0:
			dst = append(dst, `\0`...)
		default:
			dst = append(dst, c)
		}
	}
	return append(dst, '\'')
}

// appendReplaced appends text with escapes, which SQLite lacks, inside the calls that undo them.
func appendReplaced(dst []byte, text string) []byte {
	escapes := [...]struct{ character, arguments string }{
		{"\r", `, '\r', char(13))`},
		{"\n", `, '\n', char(10))`},
		{"\x00", `, '\0', char(0))`},
		{`\`, `, '\134', '\')`},
	}
	var undo []byte
	for _, escape := range escapes {
		if strings.Contains(text, escape.character) {
			dst = append(dst, "replace("...)
			undo = append(undo, escape.arguments...)
		}
	}
	dst = appendQuoted(dst, text, true)
	return append(dst, undo...)
}

// appendNumber appends a number, in quotes if the database would drop a digit before it has seen the column.
func (d Dialect) appendNumber(dst []byte, digits string) []byte {
	const longestInMySQL = 30
	if d == SQLite {
		return appendSQLiteNumber(dst, digits)
	}
	if len(digits) <= longestInMySQL && !isUnusual(digits) {
		return append(dst, digits...)
	}
	return d.AppendString(dst, digits)
}

func appendSQLiteNumber(dst []byte, digits string) []byte {
	isFloat := strings.IndexByte(digits, '.') >= 0 || number.HasExponent(digits)
	if isFloat && !isEasyToParse(digits) {
		if f, kept := nearestDouble(digits); kept {
			return appendExactDouble(dst, f)
		}
	}
	if spellingOf(digits)&(integer|wholeFloat|fraction) != 0 {
		return append(dst, digits...)
	}
	return SQLite.AppendString(dst, digits)
}

// isEasyToParse reports whether SQLite reads a number as its nearest double. It
// rounds twice, first to 11 bits more, which goes wrong halfway between two doubles.
func isEasyToParse(digits string) bool {
	const neverHalfway = 4 // places, since 2 * 5^4 < 2^11
	whole, places, _ := strings.Cut(strings.TrimPrefix(digits, "-"), ".")
	places = strings.TrimRight(places, "0")
	if len(whole)+len(places) > digitsInDouble {
		return false
	}
	if !number.HasExponent(digits) && len(places) <= neverHalfway {
		return true
	}
	f, _ := strconv.ParseFloat(digits, 64)
	size := math.Abs(f)
	if number.HasExponent(digits) {
		return size == math.Trunc(size) && size < 1<<53
	}
	scale := math.Pow10(len(places))
	distance := math.Abs(math.FMA(size, scale, -math.Round(size*scale))) / scale
	gap := size - math.Nextafter(size, 0)
	return distance < gap*(0.5-1.0/2048)
}

// appendExactDouble appends 18 digits, which are too near to f for any rounding
// to miss it. SQLite is less exact with the least doubles, so those are a product.
func appendExactDouble(dst []byte, f float64) []byte {
	const least, shift = 1e-250, 0x1p300
	if f == 0 || math.Abs(f) >= least {
		return strconv.AppendFloat(dst, f, 'g', 18, 64)
	}
	dst = appendExactDouble(dst, f*shift)
	dst = append(dst, " / "...)
	return appendExactDouble(dst, shift)
}
