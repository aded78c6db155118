package number

import "strings"

// HasExponent reports whether a JSON number has one.
func HasExponent(digits string) bool {
	for i := range len(digits) {
		if digits[i]|0x20 == 'e' {
			return true
		}
	}
	return false
}

// Significant returns a number's digits from the first to the last that is not zero.
func Significant(digits string) string {
	if exponent := strings.IndexAny(digits, "eE"); exponent >= 0 {
		digits = digits[:exponent]
	}
	return strings.Replace(strings.Trim(digits, "-0."), ".", "", 1)
}

// IsNonFinite reports whether text is one of the strings that stand for a float which JSON has no number for.
func IsNonFinite(text string) bool { return text == "NaN" || text == "Infinity" || text == "-Infinity" }
