// Package number is exact decimal arithmetic, and the reading of numbers from
// text as people write them.
package number

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/shopspring/decimal"
)

// MaxDigits is how many digits a number may have in arithmetic, written out in full.
const MaxDigits = 10_000

// The ways in which arithmetic fails.
var (
	ErrTooManyDigits  = fmt.Errorf("a number has more than %d digits", MaxDigits)
	ErrDivisionByZero = errors.New("division by zero")
)

// Decimal is an exact number. One that fits a machine word never allocates.
type Decimal struct {
	units int64            // the number times 10^scale; never math.MinInt64
	scale int              // from 0 to maxScale
	large *decimal.Decimal // in place of both, if set
}

const maxScale = 18

var powersOfTen = [maxScale + 1]int64{
	1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18,
}

// PowerOfTen takes an exponent from 0 to 18.
func PowerOfTen(exponent int) int64 { return powersOfTen[exponent] }

// FromInt returns n, which must not be math.MinInt64, as a Decimal.
func FromInt[N int | int64](n N) Decimal { return Decimal{units: int64(n)} }

// FromUnscaled returns the number of which [Unscaled] gives these.
func FromUnscaled(units int64, places int) Decimal { return Decimal{units: units, scale: places} }

func fromLarge(d decimal.Decimal) (Decimal, error) {
	digits, exponent := d.NumDigits(), int(d.Exponent())
	switch {
	case digits <= maxScale && exponent <= 0 && exponent >= -maxScale:
		return Decimal{units: d.CoefficientInt64(), scale: -exponent}, nil
	case max(digits+max(exponent, 0), -exponent) > MaxDigits:
		return Decimal{}, ErrTooManyDigits
	}
	return Decimal{large: &d}, nil
}

func (d Decimal) toLarge() decimal.Decimal {
	if d.large != nil {
		return *d.large
	}
	return decimal.New(d.units, int32(-d.scale))
}

func magnitude(n int64) uint64 { return uint64(max(n, -n)) }

// Sign returns -1, 0 or 1.
func (d Decimal) Sign() int {
	if d.large != nil {
		return d.large.Sign()
	}
	return cmp.Compare(d.units, 0)
}

// Neg returns -d.
func (d Decimal) Neg() Decimal {
	if d.large != nil {
		return Decimal{large: new(d.large.Neg())}
	}
	return Decimal{units: -d.units, scale: d.scale}
}

// Int64 returns d if it is a whole number that fits.
func (d Decimal) Int64() (int64, bool) {
	if d.large != nil {
		whole := d.large.BigInt()
		return whole.Int64(), d.large.IsInteger() && whole.IsInt64()
	}
	step := PowerOfTen(d.scale)
	return d.units / step, d.units%step == 0
}
