package number

import (
	"encoding/binary"
	"math"
	"strconv"
	"strings"

	"github.com/shopspring/decimal"
)

// Parse reads a JSON number.
func Parse(text string) (Decimal, error) {
	if units, places, ok := Unscaled(text); ok {
		return FromUnscaled(units, places), nil
	}
	return parseLarge(text)
}

// Unscaled returns a JSON number without its point, and how many digits followed that.
// It fails for all but the usual numbers, which have no exponent and fit a word.
func Unscaled(text string) (units int64, places int, ok bool) {
	const mostDigits = 19
	if text == "" {
		return 0, 0, false
	}
	sign := 0
	if text[0] == '-' {
		sign = 1
	}
	size, i := readDigits(0, text, sign)
	digits := len(text) - sign
	if uint(i) < uint(len(text)) && text[i] == '.' {
		digits--
		places = len(text) - i - 1
		for i++; len(text)-i >= 8; i += 8 {
			word := binary.LittleEndian.Uint64([]byte(text[i : i+8]))
			if nonDigits(word)&topBits != 0 {
				break
			}
			size = size*wordLimit + valueOfDigits(word)
		}
		size, i = readDigits(size, text, i)
	}
	ok = i == len(text) && digits <= mostDigits && size <= math.MaxInt64
	return int64(size) * int64(1-2*sign), places, ok // without a branch, since signs are hard to predict
}

// readDigits adds the digits from text[i] on to those of n, and returns where they end.
func readDigits(n uint64, text string, i int) (uint64, int) {
	for ; uint(i) < uint(len(text)); i++ {
		digit := uint64(text[i]) - '0'
		if digit > 9 {
			break
		}
		n = 10*n + digit
	}
	return n, i
}

func parseLarge(text string) (Decimal, error) {
	mantissa, exponent := text, 0
	if e := strings.IndexAny(text, "eE"); e >= 0 {
		n, err := strconv.ParseInt(text[e+1:], 10, 32)
		if err != nil {
			return Decimal{}, ErrTooManyDigits
		}
		mantissa, exponent = text[:e], int(n)
	}
	if len(mantissa) > MaxDigits+len("-.") || exponent > MaxDigits || exponent < -MaxDigits {
		return Decimal{}, ErrTooManyDigits
	}
	d, err := decimal.NewFromString(text)
	if err != nil {
		return Decimal{}, ErrTooManyDigits
	}
	return fromLarge(d)
}

// Append appends d without an exponent, and with trailing zeros only as far as
// it takes to have the given number of decimal places.
func (d Decimal) Append(dst []byte, places int) []byte {
	has := 0 // decimal places
	if d.large != nil {
		text := d.large.String()
		if dot := strings.IndexByte(text, '.'); dot >= 0 {
			has = len(text) - dot - 1
		}
		dst = append(dst, text...)
	} else {
		dst, has = d.appendWord(dst)
	}
	if has == 0 && places > 0 {
		dst = append(dst, '.')
	}
	for ; has < places; has++ {
		dst = append(dst, '0')
	}
	return dst
}

// appendWord also returns the number of decimal places that it wrote.
func (d Decimal) appendWord(dst []byte) ([]byte, int) {
	units, scale := magnitude(d.units), d.scale
	for scale > 0 && units%10 == 0 {
		units /= 10
		scale--
	}
	var digits [24]byte // filled from the end
	i := len(digits)
	for place := -scale; units > 0 || place <= 0; place++ {
		if place == 0 && scale > 0 {
			i--
			digits[i] = '.'
		}
		i--
		digits[i] = byte('0' + units%10)
		units /= 10
	}
	if d.units < 0 {
		i--
		digits[i] = '-'
	}
	return append(dst, digits[i:]...), scale
}
