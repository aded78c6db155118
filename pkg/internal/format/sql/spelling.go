package sql

import (
	"math"
	"strconv"
	"strings"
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
	switch {
	case isMinusZero(digits), strings.ContainsAny(digits, "eE"):
		return unusual
	case strings.Contains(digits, "."):
		return spellingOfFraction(digits)
	case len(digits) <= digitsInDouble:
		return smallInteger
	}
	if _, err := strconv.ParseInt(digits, 10, 64); err != nil {
		return decimal
	}
	return largeInteger
}

func spellingOfFraction(digits string) spelling {
	f, err := strconv.ParseFloat(digits, 64)
	if err != nil {
		return decimal
	}
	var buf [32]byte
	switch shortest := string(AppendFloat(buf[:0], f, 64)); shortest {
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
	var buf [32]byte
	return string(AppendFloat(buf[:0], f, 64)) == strings.TrimSuffix(digits, ".0") ||
		string(strconv.AppendFloat(buf[:0], f, 'e', -1, 64)) == digits
}

// keepsValueInSQLite reports whether the integer or float that SQLite makes of a decimal is read as the same number.
func keepsValueInSQLite(digits string) bool {
	if !strings.Contains(digits, ".") {
		return spellingOf(digits)&integer != 0
	}
	if strings.ContainsAny(digits, "eE") {
		return isShortestFloat(digits)
	}
	trimmed := strings.TrimRight(digits, "0")
	if whole, isWhole := strings.CutSuffix(trimmed, "."); isWhole {
		return spellingOf(whole) == smallInteger
	}
	const leastNormal = 307 // the places within which a double has all its digits
	isShort := len(strings.TrimLeft(trimmed, "-0.")) <= digitsInDouble && len(trimmed) < leastNormal
	return isShort || spellingOf(trimmed) == fraction
}

// IsNonFinite reports whether text is one of the floats that are read as strings, and that only PostgreSQL stores.
func IsNonFinite(text string) bool { return text == "NaN" || text == "Infinity" || text == "-Infinity" }

// AppendFloat appends the shortest JSON number that is a finite float of 32 or 64 bits.
func AppendFloat(dst []byte, f float64, bits int) []byte {
	if size := math.Abs(f); size != 0 && (size < 1e-6 || size >= 1e21) {
		return strconv.AppendFloat(dst, f, 'e', -1, bits)
	}
	return strconv.AppendFloat(dst, f, 'f', -1, bits)
}

// KeepsNumber reports whether the database, given digits as a number and not as text, keeps every one of them.
func (d Dialect) KeepsNumber(digits string) bool {
	const inMySQL = 30
	if d == SQLite {
		return spellingOf(digits)&(integer|wholeFloat|fraction) != 0
	}
	return len(digits) <= inMySQL && spellingOf(digits) != unusual
}
