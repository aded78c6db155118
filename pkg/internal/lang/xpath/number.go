package xpath

import (
	"math"
	"strconv"
	"strings"
)

// numberLength returns the length of the number without a sign that text begins with.
// Like libxml2, and unlike the recommendation, it takes an exponent: 1e3 is a thousand.
func numberLength(text string) int {
	end := skipDigits(text, 0)
	if strings.HasPrefix(text[end:], ".") {
		end = skipDigits(text, end+1)
	}
	if end == 0 || text[:end] == "." {
		return 0
	}
	return end + exponentLength(text[end:])
}

func exponentLength(text string) int {
	if len(text) < 2 || text[0] != 'e' && text[0] != 'E' {
		return 0
	}
	digits := 1
	if text[1] == '+' || text[1] == '-' {
		digits++
	}
	if end := skipDigits(text, digits); end > digits {
		return end
	}
	return 0
}

func skipDigits(text string, i int) int {
	for i < len(text) && text[i]-'0' <= 9 {
		i++
	}
	return i
}

// parseNumber is XPath's number() of a string.
func parseNumber(text string) float64 {
	if n, ok := parseShortNumber(text); ok {
		return n
	}
	text = trimSpace(text)
	unsigned := strings.TrimPrefix(text, "-")
	if unsigned == "" || numberLength(unsigned) < len(unsigned) {
		return math.NaN()
	}
	n, _ := strconv.ParseFloat(text, 64) // out of range gives an infinity, as XPath wants
	return n
}

// parseShortNumber takes the usual case in a third of strconv's time. Up to 15
// digits and their power of ten are exact as floats, so one division rounds correctly.
func parseShortNumber(text string) (float64, bool) {
	const exactDigits = 15
	unsigned, negative := strings.CutPrefix(text, "-")
	if unsigned == "" || unsigned == "." || len(unsigned) > exactDigits {
		return 0, false
	}
	var digits int64
	point := -1
	for i := range len(unsigned) {
		switch c := unsigned[i]; {
		case c-'0' <= 9:
			digits = digits*10 + int64(c-'0')
		case c == '.' && point < 0:
			point = i
		default:
			return 0, false
		}
	}
	n := float64(digits)
	if point >= 0 {
		n /= math.Pow10(len(unsigned) - point - 1)
	}
	if negative {
		return -n, true
	}
	return n, true
}

// appendNumber is XPath's string() of a number: as many digits as tell it from
// its neighbours, and no exponent. libxml2 stops at 15 digits, which can change the value.
func appendNumber(dst []byte, n float64) []byte {
	switch {
	case n == float64(int32(n)): // also minus zero
		return strconv.AppendInt(dst, int64(n), 10)
	case math.IsInf(n, 1):
		return append(dst, "Infinity"...)
	case math.IsInf(n, -1):
		return append(dst, "-Infinity"...)
	}
	return strconv.AppendFloat(dst, n, 'f', -1, 64)
}

// round gives the nearest whole number, and the greater of two that are as near.
func round(n float64) float64 {
	whole := math.Floor(n)
	if n-whole >= 0.5 {
		whole++
	}
	return math.Copysign(whole, n)
}
