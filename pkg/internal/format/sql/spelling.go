package sql

import (
	"math"
	"strconv"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/number"
	"github.com/evmap/evmap/pkg/internal/data/value"
)

// spelling sorts numbers by which types would give back their digits.
type spelling uint8

const (
	smallInteger spelling = 1 << iota // 12, which a double holds too
	largeInteger                      // of 64 bits
	wholeFloat                        // 12.0
	fraction                          // 12.5, the shortest spelling of a double
	decimal                           // 12.50, or more digits than a double has
	unusual                           // 1e5 or -0

	integer = smallInteger | largeInteger
	plain   = integer | wholeFloat | fraction | decimal
)

// digitsInDouble is how many decimal digits every double keeps.
const digitsInDouble = 15

func spellingOf(digits string) spelling {
	hasPoint := strings.IndexByte(digits, '.') >= 0
	hasFewDigits := len(digits) <= digitsInDouble
	switch {
	case isUnusual(digits):
		return unusual
	case hasPoint && hasFewDigits:
		return spellingOfShortFraction(digits)
	case hasPoint:
		return spellingOfFraction(digits)
	case hasFewDigits:
		return smallInteger
	}
	if _, err := strconv.ParseInt(digits, 10, 64); err != nil {
		return decimal
	}
	return largeInteger
}

func isUnusual(digits string) bool { return isMinusZero(digits) || number.HasExponent(digits) }

// spellingOfShortFraction needs no conversion, since a double gives back all of so few digits.
func spellingOfShortFraction(digits string) spelling {
	getsExponent := strings.HasPrefix(strings.TrimPrefix(digits, "-"), "0.000000")
	switch {
	case strings.HasSuffix(digits, ".0"):
		return wholeFloat
	case strings.HasSuffix(digits, "0"), getsExponent:
		return decimal
	}
	return fraction
}

func spellingOfFraction(digits string) spelling {
	f, err := strconv.ParseFloat(digits, 64)
	if err != nil {
		return decimal
	}
	var room number.Spelling
	switch shortest := string(room.Float(f, 64)); shortest {
	case digits:
		return fraction
	case strings.TrimSuffix(digits, ".0"):
		return wholeFloat
	}
	return decimal
}

func isMinusZero(digits string) bool { return digits[0] == '-' && strings.Trim(digits, "-0.") == "" }

// isShortestFloat reports whether digits are how a database's float is read, with or without an exponent.
func isShortestFloat(digits string) bool {
	f, err := strconv.ParseFloat(digits, 64)
	if err != nil {
		return false
	}
	var room number.Spelling
	return string(room.Float(f, 64)) == strings.TrimSuffix(digits, ".0") ||
		string(strconv.AppendFloat(room[:0], f, 'e', -1, 64)) == digits
}

// isShort reports whether a number has so few digits that every double keeps them.
func isShort(digits string) bool { return len(digits) <= digitsInDouble && !number.HasExponent(digits) }

// nearestDouble also reports whether that double is read as the same number.
func nearestDouble(digits string) (float64, bool) {
	f, err := strconv.ParseFloat(digits, 64)
	var room number.Spelling
	shortest := value.View(room.Float(f, 64))
	return f, err == nil && (shortest == digits || number.Significant(shortest) == number.Significant(digits))
}

func keepsValueInDouble(digits string) bool {
	if isShort(digits) {
		return true
	}
	_, kept := nearestDouble(digits)
	return kept
}

// KeepsValueInSQLite reports whether the integer or float that SQLite makes of a number is read as the same number.
func KeepsValueInSQLite(digits string) bool {
	return spellingOf(digits)&integer != 0 || keepsValueInDouble(digits)
}

// keepsValueInNumeric is KeepsValueInSQLite for a NUMERIC column, which turns a
// float of up to 63 bits into an integer, and so shows digits that it never had.
func keepsValueInNumeric(digits string) bool {
	if isShort(digits) || spellingOf(digits)&integer != 0 {
		return true
	}
	f, kept := nearestDouble(digits)
	gainsDigits := 1<<53 < math.Abs(f) && math.Abs(f) <= 1<<63
	return kept && !gainsDigits
}

// IsSpeltAsInSQLite reports whether a NUMERIC column gives text back as a number with the very same spelling.
func IsSpeltAsInSQLite(text string) bool {
	return value.IsNumber(text) && spellingOf(text)&(integer|fraction) != 0
}
