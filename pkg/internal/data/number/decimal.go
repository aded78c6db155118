// Package number is exact decimal arithmetic, and the reading of numbers from
// text as people write them.
package number

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/bits"
	"strconv"
	"strings"

	"github.com/shopspring/decimal"
)

// MaxDigits is how many digits a number may have in arithmetic, written out in full.
const MaxDigits = 10_000

// DivisionPlaces is how many decimal places a division that does not end gets.
const DivisionPlaces = 16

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

func pow10(n int) int64 {
	power := int64(1)
	for range n {
		power *= 10
	}
	return power
}

// FromInt returns n, which must not be math.MinInt64, as a Decimal.
func FromInt[N int | int64](n N) Decimal { return Decimal{units: int64(n)} }

// Parse reads a JSON number.
func Parse(text string) (Decimal, error) {
	digits := strings.TrimPrefix(text, "-")
	var d Decimal
	for i := range len(digits) {
		switch c := digits[i]; {
		case c-'0' <= 9 && d.units < math.MaxInt64/10:
			d.units = d.units*10 + int64(c-'0')
		case c == '.' && len(digits)-i-1 <= maxScale:
			d.scale = len(digits) - i - 1
		default:
			return parseLarge(text)
		}
	}
	if len(digits) < len(text) {
		d.units = -d.units
	}
	return d, nil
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

// product returns a*b, if that fits.
func product(a, b int64) (int64, bool) {
	high, low := bits.Mul64(magnitude(a), magnitude(b))
	return a * b, high == 0 && low <= math.MaxInt64
}

// align returns the units of a and b at one scale, if both fit.
func align(a, b Decimal) (x, y int64, scale int, ok bool) {
	x, y, ok = a.units, b.units, a.large == nil && b.large == nil
	switch {
	case !ok:
	case a.scale < b.scale:
		x, ok = product(x, pow10(b.scale-a.scale))
	case a.scale > b.scale:
		y, ok = product(y, pow10(a.scale-b.scale))
	}
	return x, y, max(a.scale, b.scale), ok
}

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
	if units, ok := product(a.units, b.units); ok && a.large == nil && b.large == nil && a.scale+b.scale <= maxScale {
		return Decimal{units: units, scale: a.scale + b.scale}, nil
	}
	return fromLarge(a.toLarge().Mul(b.toLarge()))
}

// Div returns a/b: exactly if the division ends, and otherwise rounded to DivisionPlaces.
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
		places = DivisionPlaces
	}
	return fromLarge(decimal.NewFromBigRat(ratio, int32(places)))
}

// divideWords is Div for a result that fits a word.
func divideWords(x, y uint64) (Decimal, bool) {
	// The division ends if x is a multiple of y without its factors 2 and 5.
	twos, fives := bits.TrailingZeros64(y), 0
	rest := y >> twos
	for ; rest%5 == 0; rest /= 5 {
		fives++
	}
	scale := DivisionPlaces
	if x%rest == 0 {
		scale = max(twos, fives)
	}
	if scale > maxScale {
		return Decimal{}, false
	}
	high, low := bits.Mul64(x, uint64(pow10(scale)))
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

// Rounding is a way to drop digits.
type Rounding uint8

// The roundings.
const (
	HalfAway Rounding = iota // to the nearest, and a half away from zero
	ToZero
	Floor
	Ceiling
)

// Round returns d with no digits past the given decimal place, which may be negative.
func (d Decimal) Round(places int, how Rounding) Decimal {
	if d.large != nil || places < 0 {
		round := [...]func(decimal.Decimal, int32) decimal.Decimal{
			decimal.Decimal.Round, decimal.Decimal.RoundDown, decimal.Decimal.RoundFloor, decimal.Decimal.RoundCeil,
		}[how]
		return Decimal{large: new(round(d.toLarge(), int32(places)))}
	}
	if d.scale <= places {
		return d
	}
	step := pow10(d.scale - places)
	units, rest := d.units/step, d.units%step
	if how == HalfAway && magnitude(rest)*2 >= uint64(step) || how == Floor && rest < 0 || how == Ceiling && rest > 0 {
		units += int64(d.Sign())
	}
	return Decimal{units: units, scale: places}
}

// Int64 returns d if it is a whole number that fits.
func (d Decimal) Int64() (int64, bool) {
	if d.large != nil {
		whole := d.large.BigInt()
		return whole.Int64(), d.large.IsInteger() && whole.IsInt64()
	}
	step := pow10(d.scale)
	return d.units / step, d.units%step == 0
}

// Append appends d without an exponent, and with trailing zeros only as far as
// it takes to have the given number of decimal places.
func (d Decimal) Append(dst []byte, places int) []byte {
	has := 0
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
		units, scale = units/10, scale-1
	}
	var digits [24]byte
	i := len(digits)
	for place := -scale; units > 0 || place <= 0; place++ {
		if place == 0 && scale > 0 {
			i--
			digits[i] = '.'
		}
		i--
		digits[i], units = byte('0'+units%10), units/10
	}
	if d.units < 0 {
		i--
		digits[i] = '-'
	}
	return append(dst, digits[i:]...), scale
}
