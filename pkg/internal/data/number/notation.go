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
	return Notation{decimalMark == "," || thousands == ".", thousands}, nil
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

func (n Notation) appendJSON(dst []byte, text string) ([]byte, bool) {
	switch sign, size := utf8.DecodeRuneInString(text); sign {
	case '+':
		text = text[size:]
	case '-', '\u2212':
		dst, text = append(dst, '-'), text[size:]
	}
	if len(text) > 2 && text[0] == '0' && text[1]|0x20 == 'x' {
		if len(text) > MaxDigits || text[2] == '-' || text[2] == '+' {
			return dst, false
		}
		whole, ok := new(big.Int).SetString(text[2:], 16)
		if ok {
			dst = whole.Append(dst, 10)
		}
		return dst, ok
	}

	start := len(dst)
	dst = append(dst, '0')
	count := 0
	for groups := 0; ; groups++ {
		digits := leadingDigits(text)
		rest, grouped := n.cutThousands(text[len(digits):])
		// Every group but the first has three digits, or two ahead of the last, as in India.
		if groups > 0 && len(digits) != 3 && (len(digits) != 2 || !grouped) || groups == 0 && grouped && (digits == "" || len(digits) > 3 || digits[0] == '0') {
			return dst, false
		}
		for i := range len(digits) {
			if len(dst) == start+1 && dst[start] == '0' {
				dst = dst[:start]
			}
			dst = append(dst, digits[i])
		}
		if count, text = count+len(digits), rest; !grouped {
			break
		}
	}
	mark := "."
	if n.comma {
		mark = ","
	}
	if rest, ok := strings.CutPrefix(text, mark); ok {
		digits := leadingDigits(rest)
		if count, text = count+len(digits), rest[len(digits):]; digits != "" {
			dst = append(append(dst, '.'), digits...)
		}
	}
	return append(dst, text...), count > 0 && (text == "" || text[0]|0x20 == 'e')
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
