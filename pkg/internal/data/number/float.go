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
	if survives(digits, size) {
		if dst = append(dst, digits...); strings.IndexByte(digits, '.') < 0 {
			return append(dst, ".0"...), true
		}
		for dst[len(dst)-1] == '0' && dst[len(dst)-2] != '.' {
			dst = dst[:len(dst)-1]
		}
		return dst, true
	}
	f, err := strconv.ParseFloat(digits, size)
	if mantissa, _, _ := strings.Cut(strings.ToLower(digits), "e"); err != nil || f == 0 && strings.ContainsAny(mantissa, "123456789") {
		return dst, false
	}
	start := len(dst)
	if abs := math.Abs(f); abs == 0 || abs >= 1e-3 && abs < 1e7 {
		if dst = strconv.AppendFloat(dst, f, 'f', -1, size); bytes.IndexByte(dst[start:], '.') < 0 {
			dst = append(dst, ".0"...)
		}
		return dst, true
	}
	dst = strconv.AppendFloat(dst, f, 'E', -1, size)
	e := bytes.LastIndexByte(dst, 'E')
	exponent, _ := strconv.Atoi(string(dst[e+1:]))
	if dst = dst[:e]; bytes.IndexByte(dst[start:], '.') < 0 {
		dst = append(dst, ".0"...)
	}
	return strconv.AppendInt(append(dst, 'E'), int64(exponent), 10), true
}

// survives reports whether a number has so few digits that a float gives them
// back, and a size that is printed without an exponent.
func survives(digits string, size int) bool {
	exact := 15
	if size == 32 {
		exact = 6
	}
	digits = strings.TrimPrefix(digits, "-")
	whole := leadingDigits(digits)
	fraction := strings.TrimPrefix(digits[len(whole):], ".")
	return len(whole) <= 7 && len(whole)+len(fraction) <= exact && len(leadingDigits(fraction)) == len(fraction) &&
		(whole != "0" || !strings.HasPrefix(fraction, "000"))
}
