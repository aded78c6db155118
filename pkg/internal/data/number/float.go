package number

import (
	"bytes"
	"math"
	"strconv"
	"strings"
)

// AppendFloat rounds a JSON number to an IEEE float of 32 or 64 bits, and appends
// it as Java prints one: 4.0, 0.001, 1.0E7. It fails if the number is out of range.
func AppendFloat(dst []byte, digits string, size int) ([]byte, bool) {
	start := len(dst)
	if survives(digits, size) {
		dst = append(dst, digits...)
		dst = withPoint(dst, start)
		for dst[len(dst)-1] == '0' && dst[len(dst)-2] != '.' {
			dst = dst[:len(dst)-1]
		}
		return dst, true
	}
	f, ok := Float(digits, size)
	if !ok {
		return dst, false
	}
	if abs := math.Abs(f); abs == 0 || abs >= 1e-3 && abs < 1e7 {
		dst = strconv.AppendFloat(dst, f, 'f', -1, size)
		return withPoint(dst, start), true
	}
	dst = strconv.AppendFloat(dst, f, 'E', -1, size)
	e := bytes.LastIndexByte(dst, 'E')
	exponent, _ := strconv.Atoi(string(dst[e+1:]))
	dst = withPoint(dst[:e], start)
	dst = append(dst, 'E')
	return strconv.AppendInt(dst, int64(exponent), 10), true
}

// Float rounds a JSON number to an IEEE float of 32 or 64 bits. It fails if that is infinite, or zero for what is not.
func Float(digits string, size int) (float64, bool) {
	if units, places, isUsual := Unscaled(digits); isUsual && size == 64 {
		if f, ok := Double(units, places); ok {
			return f, true
		}
	}
	f, err := strconv.ParseFloat(digits, size)
	return f, err == nil && (f != 0 || isZero(digits))
}

// withPoint gives the number at dst[start:] a fraction, if it has none.
func withPoint(dst []byte, start int) []byte {
	if bytes.IndexByte(dst[start:], '.') < 0 {
		return append(dst, ".0"...)
	}
	return dst
}

// isZero reports whether a JSON number is exactly zero.
func isZero(digits string) bool {
	mantissa, _, _ := strings.Cut(strings.ToLower(digits), "e")
	return !strings.ContainsAny(mantissa, "123456789")
}

// survives reports whether a float surely gives a number's digits back, and its size is printed without an exponent.
func survives(digits string, size int) bool {
	exact := int64(1e15)
	if size == 32 {
		exact = 1e6
	}
	units, places, ok := Unscaled(digits)
	if !ok {
		return false
	}
	unsigned := max(units, -units)
	isTiny := places > 3 && unsigned < PowerOfTen(places-3)
	isHuge := places+7 <= maxScale && unsigned >= PowerOfTen(places+7)
	return !isTiny && !isHuge && (unsigned < exact || size == 64 && IsShortestDouble(units, places))
}
