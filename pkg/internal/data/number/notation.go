package number

import (
	"errors"
	"math/big"
	"strings"
	"unicode/utf8"

	"github.com/evmap/evmap/pkg/internal/data/value"
)

// Notation is how numbers are written as text. The zero Notation has a decimal
// point and no groups.
type Notation struct {
	comma     bool   // the decimal mark
	thousands string // empty if digits are not grouped
}

// NewNotation returns the notation for the options decimal and thousands, either
// of which may be empty.
func NewNotation(decimalMark, thousands string) (Notation, error) {
	switch {
	case decimalMark != "" && decimalMark != "." && decimalMark != ",":
		return Notation{}, errors.New(`decimal is "." or ","`)
	case thousands != "" && thousands == decimalMark:
		return Notation{}, errors.New("decimal and thousands must differ")
	case strings.ContainsAny(thousands, "0123456789+-eE"):
		return Notation{}, errors.New("thousands cannot be a part of a number")
	}
	return Notation{comma: decimalMark == "," || thousands == ".", thousands: thousands}, nil
}

// Read returns the JSON spelling of the number in text, with its digits kept. It
// also takes a plus sign, leading zeros, a bare decimal mark and hexadecimal.
func (n Notation) Read(a *value.Arena, text string) (string, bool) {
	if n == (Notation{}) && value.IsNumber(text) {
		return text, true
	}
	buf, ok := n.appendJSON(a.Buffer(), text)
	digits := a.Keep(buf)
	return digits, ok && value.IsNumber(digits)
}

// appendJSON respells text. It leaves the checking of an exponent to its caller.
func (n Notation) appendJSON(dst []byte, text string) ([]byte, bool) {
	switch sign, size := utf8.DecodeRuneInString(text); sign {
	case '+':
		text = text[size:]
	case '-', '\u2212':
		dst = append(dst, '-')
		text = text[size:]
	}
	if len(text) > 2 && text[0] == '0' && text[1]|0x20 == 'x' {
		return appendHexadecimal(dst, text)
	}
	dst, rest, ok := n.appendWhole(dst, text)
	if !ok {
		return dst, false
	}
	hasDigits := len(rest) < len(text)
	if afterMark, ok := strings.CutPrefix(rest, n.decimalMark()); ok {
		fraction := leadingDigits(afterMark)
		rest = afterMark[len(fraction):]
		if fraction != "" {
			dst = append(dst, '.')
			dst = append(dst, fraction...)
			hasDigits = true
		}
	}
	return append(dst, rest...), hasDigits && (rest == "" || rest[0]|0x20 == 'e')
}

func (n Notation) decimalMark() string {
	if n.comma {
		return ","
	}
	return "."
}

// appendHexadecimal appends, in decimal, a number that begins with 0x and something more.
func appendHexadecimal(dst []byte, text string) ([]byte, bool) {
	digits := text[len("0x"):]
	if len(text) > MaxDigits || digits[0] == '-' || digits[0] == '+' {
		return dst, false
	}
	whole, ok := new(big.Int).SetString(digits, 16)
	if !ok {
		return dst, false
	}
	return whole.Append(dst, 10), true
}

// appendWhole appends the whole number that text begins with, or 0, without groups or leading zeros.
func (n Notation) appendWhole(dst []byte, text string) (_ []byte, rest string, ok bool) {
	start := len(dst)
	for first := true; ; first = false {
		digits := leadingDigits(text)
		rest, more := n.cutThousands(text[len(digits):])
		if !isGroup(digits, first, !more) {
			return dst, "", false
		}
		if first {
			digits = strings.TrimLeft(digits, "0")
		}
		dst = append(dst, digits...)
		if len(dst) == start {
			dst = append(dst, '0')
		}
		if !more {
			return dst, rest, true
		}
		text = rest
	}
}

// isGroup reports whether digits can stand at their place in a whole number.
func isGroup(digits string, first, last bool) bool {
	switch {
	case first && last:
		return true
	case first:
		return digits != "" && len(digits) <= 3 && digits[0] != '0'
	case last:
		return len(digits) == 3
	}
	return len(digits) == 3 || len(digits) == 2 // as in India
}

func (n Notation) cutThousands(text string) (string, bool) {
	if n.thousands == " " {
		for _, space := range []string{"\u00a0", "\u202f"} { // as spreadsheets write it
			if rest, ok := strings.CutPrefix(text, space); ok {
				return rest, true
			}
		}
	}
	rest, ok := strings.CutPrefix(text, n.thousands)
	return rest, ok && n.thousands != ""
}

func leadingDigits(text string) string {
	i := 0
	for i < len(text) && text[i]-'0' <= 9 {
		i++
	}
	return text[:i]
}

// NeedsNotation reports whether text looks like a number in some other notation.
func NeedsNotation(text string) bool {
	const marks = ".,'’ \u00a0\u202f"
	return strings.ContainsAny(text, "0123456789") && strings.ContainsAny(text, marks) &&
		strings.Trim(strings.TrimLeft(text, "+-"), "0123456789"+marks) == ""
}
