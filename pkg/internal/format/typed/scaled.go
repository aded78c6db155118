package typed

import (
	"github.com/evmap/evmap/pkg/internal/data/number"
	"github.com/evmap/evmap/pkg/internal/text/bytescan"
)

// Scaled is a short number without an exponent, which is read once although its type is not yet known.
// It has the digits without the point, and in the lowest byte how many follow that. So it keeps the spelling.
type Scaled int64

// digitsInDouble is how many decimal digits a double always gives back.
const digitsInDouble = 15

// scaledIn reads a JSON number, which is quicker if it is part of the block.
func scaledIn(block *bytescan.Block, digits string) (Scaled, bool) {
	if len(digits) > digitsInDouble {
		return 0, false
	}
	units, places, ok := number.UnscaledIn(block, digits)
	return Scaled(units<<8 | int64(places)), ok && (units != 0 || digits[0] != '-')
}

func (n Scaled) units() int64 { return int64(n >> 8) }
func (n Scaled) places() int  { return int(n & 15) }

// Double returns the nearest.
func (n Scaled) Double() float64 { return number.ExactQuotient(n.units(), n.places()) }

// Unscaled returns n × 10^scale, if n has no more places than that and the result has at most DigitsInWord digits.
func (n Scaled) Unscaled(scale int) (int64, bool) {
	if n.places() == scale {
		return n.units(), true
	}
	return rescaled(n.units(), scale-n.places(), DigitsInWord)
}

// Append appends the number as it was spelt.
func (n Scaled) Append(dst []byte) []byte {
	return number.FromUnscaled(n.units(), n.places()).Append(dst, n.places())
}
