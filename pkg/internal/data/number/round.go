package number

import (
	"github.com/shopspring/decimal"
)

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
		return Decimal{large: new(how.round(d.toLarge(), int32(places)))}
	}
	if d.scale <= places {
		return d
	}
	step := PowerOfTen(d.scale - places)
	units, rest := d.units/step, d.units%step
	if how.goesOutward(rest, step) {
		units += int64(d.Sign())
	}
	return Decimal{units: units, scale: places}
}

// goesOutward reports whether dropping rest, which is a part of step and has the number's sign, adds a step.
func (how Rounding) goesOutward(rest, step int64) bool {
	switch how {
	case HalfAway:
		return magnitude(rest)*2 >= uint64(step)
	case Floor:
		return rest < 0
	case Ceiling:
		return rest > 0
	}
	return false
}

func (how Rounding) round(d decimal.Decimal, places int32) decimal.Decimal {
	switch how {
	case HalfAway:
		return d.Round(places)
	case Floor:
		return d.RoundFloor(places)
	case Ceiling:
		return d.RoundCeil(places)
	}
	return d.RoundDown(places)
}
