package number

import (
	"cmp"
	"math"
	"math/big"
	"math/bits"

	"github.com/shopspring/decimal"
)

// divisionDigits is how many decimal places a division that does not end gets, after any zeros that begin it.
const divisionDigits = 16

// Add returns a+b.
func Add(a, b Decimal) (Decimal, error) {
	if x, y, scale, ok := align(a, b); ok && magnitude(x)+magnitude(y) <= math.MaxInt64 {
		return Decimal{units: x + y, scale: scale}, nil
	}
	return fromLarge(a.toLarge().Add(b.toLarge()))
}

// Sub returns a-b.
func Sub(a, b Decimal) (Decimal, error) { return Add(a, b.Neg()) }

// Mul returns a*b.
func Mul(a, b Decimal) (Decimal, error) {
	if a.large == nil && b.large == nil {
		scale := a.scale + b.scale
		if units, ok := product(a.units, b.units); ok && scale <= maxScale {
			return Decimal{units: units, scale: scale}, nil
		}
	}
	return fromLarge(a.toLarge().Mul(b.toLarge()))
}

// Div returns a/b: exactly if the division ends, and otherwise rounded to 16 places or 16 significant
// digits, whichever keeps more.
func Div(a, b Decimal) (Decimal, error) {
	if b.Sign() == 0 {
		return Decimal{}, ErrDivisionByZero
	}
	if x, y, _, ok := align(a, b); ok {
		if quotient, ok := divideWords(magnitude(x), magnitude(y)); ok {
			if (x < 0) != (y < 0) {
				quotient = quotient.Neg()
			}
			return quotient, nil
		}
	}
	ratio := a.toLarge().Rat()
	places, ends := ratio.Quo(ratio, b.toLarge().Rat()).FloatPrec()
	if !ends {
		places = divisionDigits + leadingZeros(ratio)
	}
	return fromLarge(decimal.NewFromBigRat(ratio, int32(places)))
}

// leadingZeros returns how many zeros stand between the decimal point and the first digit of a ratio that does not end.
func leadingZeros(ratio *big.Rat) int {
	inverse := new(big.Int).Quo(ratio.Denom(), ratio.Num())
	return len(inverse.Abs(inverse).String()) - 1
}

// divideWords is Div for a result that fits a word.
func divideWords(x, y uint64) (Decimal, bool) {
	// The division ends if x is a multiple of y without its factors 2 and 5.
	twos := bits.TrailingZeros64(y)
	fives := 0
	rest := y >> twos
	for ; rest%5 == 0; rest /= 5 {
		fives++
	}
	scale := max(twos, fives)
	if x%rest != 0 {
		scale = divisionDigits
		for inverse := y / x; inverse >= 10; inverse /= 10 {
			scale++
		}
	}
	if scale > maxScale {
		return Decimal{}, false
	}
	high, low := bits.Mul64(x, uint64(PowerOfTen(scale)))
	if high >= y {
		return Decimal{}, false
	}
	quotient, remainder := bits.Div64(high, low, y)
	if quotient >= math.MaxInt64 {
		return Decimal{}, false
	}
	if remainder >= y-remainder {
		quotient++
	}
	return Decimal{units: int64(quotient), scale: scale}, true
}

// Mod returns the remainder of a/b, which has the sign of a.
func Mod(a, b Decimal) (Decimal, error) {
	if b.Sign() == 0 {
		return Decimal{}, ErrDivisionByZero
	}
	if x, y, scale, ok := align(a, b); ok {
		return Decimal{units: x % y, scale: scale}, nil
	}
	return fromLarge(a.toLarge().Mod(b.toLarge()))
}

// Compare returns -1, 0 or 1 as a is less than, equal to or greater than b.
func Compare(a, b Decimal) int {
	if x, y, _, ok := align(a, b); ok {
		return cmp.Compare(x, y)
	}
	return a.toLarge().Cmp(b.toLarge())
}

// align returns the units of a and b at one scale, if both fit.
func align(a, b Decimal) (x, y int64, scale int, ok bool) {
	x, y = a.units, b.units
	ok = a.large == nil && b.large == nil
	switch {
	case !ok:
	case a.scale < b.scale:
		x, ok = product(x, PowerOfTen(b.scale-a.scale))
	case a.scale > b.scale:
		y, ok = product(y, PowerOfTen(a.scale-b.scale))
	}
	return x, y, max(a.scale, b.scale), ok
}

// product returns a*b, if that fits.
func product(a, b int64) (int64, bool) {
	high, low := bits.Mul64(magnitude(a), magnitude(b))
	return a * b, high == 0 && low <= math.MaxInt64
}
