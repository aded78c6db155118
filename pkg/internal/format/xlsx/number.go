package xlsx

import (
	"bytes"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/number"
	"github.com/evmap/evmap/pkg/internal/data/value"
)

// exactDigits is how many significant digits Excel shows, and a double always gives back.
const exactDigits = 15

// isShortest quickly reports whether text is a JSON number that needs no other spelling. A
// whole number is kept to its last digit, which a library may write though no double holds it.
func isShortest(text string) bool {
	digits := strings.TrimPrefix(text, "-")
	point := -1
	for i := range len(digits) {
		if digits[i]-'0' > 9 {
			if digits[i] != '.' || point >= 0 {
				return false
			}
			point = i
		}
	}
	if point < 0 {
		return digits != "" && (digits[0] != '0' || text == "0")
	}
	hasSpareZero := digits[0] == '0' && point > 1 || digits[len(digits)-1] == '0'
	return point > 0 && point < len(digits)-1 && len(digits) <= exactDigits+1 && !hasSpareZero
}

// parseDouble reads a finite number as XML Schema spells it.
func parseDouble(text string) (float64, bool) {
	f, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	return f, err == nil && !math.IsNaN(f) && !math.IsInf(f, 0)
}

// appendDouble appends the shortest digits of f, with an exponent only if it is very large or small.
func appendDouble(dst []byte, f float64) []byte {
	switch size := math.Abs(f); {
	case size == 0:
		return append(dst, '0')
	case size >= 1e-6 && size < 1e21:
		return strconv.AppendFloat(dst, f, 'f', -1, 64)
	}
	dst = strconv.AppendFloat(dst, f, 'e', -1, 64)
	if exponent := bytes.LastIndexByte(dst, 'e') + len("e-"); dst[exponent] == '0' {
		return slices.Delete(dst, exponent, exponent+1)
	}
	return dst
}

// numberValue returns a cell's number, or its text if that is none, as NaN is not.
func numberValue(a *value.Arena, text string) value.Value {
	if isShortest(text) {
		return value.NewNumber(text)
	}
	f, ok := parseDouble(text)
	if !ok {
		return value.NewString(text)
	}
	return value.NewNumber(a.Keep(appendDouble(a.Buffer(), f)))
}

// padded returns a number as the text that its format shows, unless that would drop a digit or the sign.
func padded(a *value.Arena, number value.Value, padding []token) value.Value {
	whole, fraction, _ := strings.Cut(number.Raw(), ".")
	point := slices.Index(padding, token{symbol: '.'})
	if point < 0 {
		point = len(padding)
	}
	isShown := !strings.ContainsAny(number.Raw(), "-e") && len(fraction) <= countPlaces(padding[point:])
	if number.Kind() != value.Number || !isShown {
		return number
	}
	text := appendWhole(a.Buffer(), whole, padding[:point])
	for _, t := range padding[point:] {
		switch {
		case t.symbol == '0' && fraction != "":
			text = append(text, fraction[0])
			fraction = fraction[1:]
		case t.symbol != 0:
			text = append(text, t.symbol)
		}
		text = append(text, t.literal...)
	}
	return value.NewString(a.Keep(text))
}

// appendWhole fills the places before the point from the right. The first takes the digits that are left over.
func appendWhole(dst []byte, digits string, padding []token) []byte {
	places := countPlaces(padding)
	for _, t := range padding {
		dst = append(dst, t.literal...)
		if !t.isPlace() {
			continue
		}
		places--
		if taken := len(digits) - places; taken > 0 {
			dst = append(dst, digits[:taken]...)
			digits = digits[taken:]
		} else if t.symbol == '0' {
			dst = append(dst, '0')
		}
	}
	return dst
}

func (t token) isPlace() bool { return t.symbol == '0' || t.symbol == '#' }

func countPlaces(tokens []token) int {
	count := 0
	for _, t := range tokens {
		if t.isPlace() {
			count++
		}
	}
	return count
}

// isKept reports whether Excel keeps a JSON number as it is: it has few enough digits, and
// is in range. With isBinary, so is the shortest spelling of a double that has a fraction.
func isKept(text string, isBinary bool) bool {
	mantissa, exponent := text, ""
	if e := strings.IndexAny(text, "eE"); e >= 0 {
		mantissa, exponent = text[:e], text[e:]
	}
	if exponent == "" && len(mantissa) <= exactDigits {
		return true
	}
	digits := number.Significant(mantissa)
	f, ok := parseDouble(text)
	const smallest, largest = 2.2251e-308, 9.99999999999999e307
	switch size := math.Abs(f); {
	case digits == "":
		return true
	case !ok || size < smallest || size > largest:
		return false
	case len(digits) <= exactDigits:
		return true
	}
	shortest, _, _ := strings.Cut(strconv.FormatFloat(f, 'e', -1, 64), "e")
	return isBinary && f != math.Trunc(f) && number.Significant(shortest) == digits
}
