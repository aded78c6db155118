// Package logical makes values of the raw forms in which Parquet and Avro hold
// numbers, times and identifiers. It spells each as a database's column is spelt.
package logical

import (
	"fmt"
	"math"
	"math/big"
	"strconv"

	"github.com/evmap/evmap/pkg/internal/data/number"
	"github.com/evmap/evmap/pkg/internal/data/value"
)

// Int returns a whole number.
func Int(a *value.Arena, n int64) value.Value {
	var room number.Spelling
	return keep(a, room.Int(n))
}

// Unsigned returns a whole number that may need all 64 bits.
func Unsigned(a *value.Arena, n uint64) value.Value {
	return value.NewNumber(a.Keep(strconv.AppendUint(a.Buffer(), n, 10)))
}

// Float returns the shortest number that is a float of 32 or 64 bits, or the name of one that is not finite.
func Float(a *value.Arena, f float64, bits int) value.Value {
	switch {
	case IsFinite(f):
		var room number.Spelling
		return keep(a, room.Float(f, bits))
	case f > 0:
		return value.NewString("Infinity")
	case f < 0:
		return value.NewString("-Infinity")
	}
	return value.NewString("NaN")
}

// IsFinite reports whether a float is a number.
func IsFinite(f float64) bool { return math.Abs(f) <= math.MaxFloat64 }

func keep(a *value.Arena, digits []byte) value.Value {
	return value.NewNumber(a.Keep(append(a.Buffer(), digits...)))
}

// Half returns a float of 16 bits as the float of 32 that has its value.
func Half(a *value.Arena, bits uint16) value.Value {
	const implied, infinite = 1 << 10, 0x1f
	exponent := int(bits >> 10 & infinite)
	fraction := float64(bits % implied)
	var f float64
	switch {
	case exponent == 0:
		f = math.Ldexp(fraction, -24)
	case exponent < infinite:
		f = math.Ldexp(implied+fraction, exponent-25)
	case fraction == 0:
		f = math.Inf(1)
	default:
		f = math.NaN()
	}
	if int16(bits) < 0 {
		f = -f
	}
	return Float(a, f, 32)
}

// IsScale reports whether a decimal can have that many places.
func IsScale(places int) bool { return 0 <= places && places <= number.MaxDigits }

// Decimal returns a number of units in the last of its places, with all those places.
func Decimal(a *value.Arena, units int64, places int) value.Value {
	var room number.Spelling
	return scaled(a, room.Int(units), places)
}

// WideDecimal is Decimal for units of any width, in two's complement with the highest byte first.
func WideDecimal(a *value.Arena, units []byte, places int) (value.Value, error) {
	const longest = number.MaxDigits * 42 / 100 // a digit takes 0.415 bytes
	for len(units) > 8 && int8(units[0]) == int8(units[1])>>7 {
		units = units[1:] // it only repeats the sign
	}
	switch {
	case len(units) <= 8:
		return Decimal(a, signed(units), places), nil
	case len(units) > longest:
		return a.NewBytes(units), fmt.Errorf("a decimal has more than %d digits", number.MaxDigits)
	}
	n := new(big.Int).SetBytes(units)
	if int8(units[0]) < 0 {
		span := new(big.Int).Lsh(big.NewInt(1), uint(8*len(units)))
		n.Sub(n, span)
	}
	return scaled(a, n.Append(nil, 10), places), nil
}

func signed(units []byte) int64 {
	if len(units) == 0 {
		return 0
	}
	n := int64(int8(units[0]))
	for _, b := range units[1:] {
		n = n<<8 | int64(b)
	}
	return n
}

// scaled puts the point into an integer. Places that no column can have become an exponent.
func scaled(a *value.Arena, digits []byte, places int) value.Value {
	dst := a.Buffer()
	if digits[0] == '-' {
		dst = append(dst, '-')
		digits = digits[1:]
	}
	switch whole := len(digits) - places; {
	case places == 0:
		dst = append(dst, digits...)
	case !IsScale(places):
		dst = append(dst, digits...)
		dst = append(dst, 'e')
		dst = strconv.AppendInt(dst, -int64(places), 10)
	case whole > 0:
		dst = append(dst, digits[:whole]...)
		dst = append(dst, '.')
		dst = append(dst, digits[whole:]...)
	default:
		dst = append(dst, "0."...)
		for range -whole {
			dst = append(dst, '0')
		}
		dst = append(dst, digits...)
	}
	return value.NewNumber(a.Keep(dst))
}
