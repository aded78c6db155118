package bytescan

import "math/bits"

// IntegerEnd and FractionEnd read a number as JSON writes it, if it has no exponent.
// They are apart so that each is inlined.

// IntegerEnd returns where the whole part of the number at an offset ends, or 0 if there is none that it is sure of.
// It is given the marks of the window's non-digits, and also returns those from that end on.
func (w *Window) IntegerEnd(at int, nonDigits uint64) (end int, rest uint64) {
	sign := 0
	if w.Byte(at) == '-' {
		sign = 1
	}
	at += sign
	rest = nonDigits & (^uint64(0) << (at & 63))
	end = bits.TrailingZeros64(rest)
	if rest == 0 || end == at || w.Byte(at) == '0' && end > at+1 {
		return 0, 0
	}
	return end, rest
}

// FractionEnd goes on from the results of IntegerEnd, and returns where the number ends, or 0.
func (w *Window) FractionEnd(integer int, rest uint64) int {
	end := integer
	if w.Byte(integer) == '.' {
		rest &= rest - 1
		end = bits.TrailingZeros64(rest)
		if rest == 0 || end == integer+1 {
			return 0
		}
	}
	if w.Byte(end)|0x20 == 'e' {
		return 0
	}
	return end
}
