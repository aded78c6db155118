package linewise

// ByteOrderMark stands before a message that is UTF-8, and wherever files that begin with one have been joined.
const ByteOrderMark = "\ufeff"

// IsDigit reports whether c is a decimal digit.
func IsDigit(c byte) bool { return c-'0' < 10 }

// IsLetter reports whether c is a letter of ASCII.
func IsLetter(c byte) bool { return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' }

// CountDigits returns how many digits text begins with.
func CountDigits(text string) int {
	n := 0
	for n < len(text) && IsDigit(text[n]) {
		n++
	}
	return n
}
