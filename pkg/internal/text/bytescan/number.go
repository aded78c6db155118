package bytescan

import "math/bits"

// These read a number as JSON writes it, one after the other. They are apart so that each is inlined.
//
// Each returns where its part ends, or 0 for what is not valid or not within the marks. rest is the marks of the
// window's non-digits from that end on.

// IntegerEnd reads the sign and the whole part of the number at an offset.
func (w *Window) IntegerEnd(at int, nonDigits uint64) (end int, rest uint64) {
	sign := 0
	if w.Byte(at) == '-' {
		sign = 1
	}
	at += sign
	rest = nonDigits & (^uint64(0) << (at & 63))
	if rest == 0 {
		return 0, 0
	}
	end = bits.TrailingZeros64(rest)
	if end == at || w.Byte(at) == '0' && end > at+1 {
		return 0, 0
	}
	return end, rest
}

// FractionEnd reads a point and its digits, if there is one.
func (w *Window) FractionEnd(at int, nonDigits uint64) (end int, rest uint64) {
	if w.Byte(at) != '.' {
		return at, nonDigits
	}
	rest = nonDigits & (nonDigits - 1)
	if rest == 0 {
		return 0, 0
	}
	end = bits.TrailingZeros64(rest)
	if end == at+1 {
		return 0, 0
	}
	return end, rest
}

// ExponentEnd reads an exponent, if there is one.
func (w *Window) ExponentEnd(at int, nonDigits uint64) int {
	if w.Byte(at)|0x20 != 'e' {
		return at
	}
	rest := nonDigits & (nonDigits - 1)
	if sign := w.Byte(at + 1); sign == '-' || sign == '+' {
		at++
		rest &= rest - 1
	}
	end := bits.TrailingZeros64(rest)
	if rest == 0 || end == at+1 {
		return 0
	}
	return end
}
