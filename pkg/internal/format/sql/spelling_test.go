package sql

import (
	"testing"

	"pgregory.net/rapid"
)

func TestShortFractionsAreSpeltAsTheirDoublesSay(t *testing.T) {
	fractions := rapid.StringMatching(`-?(0|[1-9][0-9]{0,5})\.0{0,7}[0-9]{1,7}`).Filter(func(digits string) bool {
		return isShort(digits) && !isUnusual(digits)
	})
	rapid.Check(t, func(t *rapid.T) {
		digits := fractions.Draw(t, "digits")
		if got, want := spellingOfShortFraction(digits), spellingOfFraction(digits); got != want {
			t.Fatalf("%s has the spelling %d, want %d", digits, got, want)
		}
	})
}
