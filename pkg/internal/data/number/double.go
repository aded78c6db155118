package number

import (
	"math"
	"math/bits"
)

// A double has 53 binary digits, so its mantissa is from half of this up to this.
const mantissaLimit = 1 << 53

// Double returns the nearest double to a number that [Unscaled] has taken apart. It gives up on 0 and a few others.
func Double(units int64, places int) (f float64, ok bool) {
	if size := magnitude(units); size <= mantissaLimit {
		return ExactQuotient(units, places), size != 0
	}
	r, ok := roundToDouble(units, places)
	return math.Copysign(float64(r.mantissa)/float64(r.step), float64(units)), ok
}

// ExactQuotient returns units / 10^places. If a double holds units, that is of two exact ones, and so rightly rounded.
func ExactQuotient(units int64, places int) float64 {
	return float64(units) / float64(PowerOfTen(places))
}

// IsShortestDouble reports whether such a number is surely what its nearest double is printed as. Programs
// print most doubles with 16 or 17 digits, and this is several times as quick as to read and print one.
func IsShortestDouble(units int64, places int) bool {
	r, ok := roundToDouble(units, places)
	gap := PowerOfTen(places) // between two doubles
	step := min(r.step, gap)  // a larger one changes no verdict, and could overflow
	last := int64(magnitude(units) % 10)
	isNearest := 2*max(r.excess, -r.excess) < step
	// The numbers on each side that have a digit less must belong to other doubles.
	needsLast := last*step > gap/2+r.excess && (10-last)*step > gap/2-r.excess
	return ok && isNearest && last != 0 && needsLast
}

// rounding is a number beside its nearest double, both times step × 10^places, which makes them whole.
type rounding struct {
	mantissa int64 // the double is this over step
	step     int64 // a power of two, and also what the number's last digit counts
	excess   int64 // of the number over the double
}

// roundToDouble fails unless a word holds the step, and for a tie or what rounds up to a power of two.
func roundToDouble(units int64, places int) (r rounding, ok bool) {
	dividend, divisor := magnitude(units), uint64(PowerOfTen(places))
	shift := 53 + bits.Len64(divisor) - bits.Len64(dividend)
	if dividend<<bits.LeadingZeros64(dividend) >= divisor<<bits.LeadingZeros64(divisor) {
		shift--
	}
	if units == 0 || shift < 0 || shift > 62 {
		return r, false
	}
	high, low := bits.Mul64(dividend, 1<<shift)
	quotient, rest := bits.Div64(high, low, divisor)
	roundsUp := (divisor - 2*rest) >> 63 // without a branch, which could not be predicted
	r.mantissa = int64(quotient + roundsUp)
	r.step = 1 << shift
	r.excess = int64(rest - roundsUp*divisor)
	return r, 2*rest != divisor && r.mantissa < mantissaLimit
}
