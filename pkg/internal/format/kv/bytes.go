package kv

import (
	"unicode/utf8"
)

func isBlank(c byte) bool { return c == ' ' || c == '\t' }

func isBreak(c byte) bool { return c == '\n' || c == '\r' }

// isGap reports whether c is a blank or a line break.
func isGap(c byte) bool { return c <= ' ' && (isBlank(c) || isBreak(c)) }

func isQuote(c byte) bool { return c == '"' || c == '\'' }

func isDigit(c byte) bool { return c-'0' < 10 }

// isKeyChar reports whether c can be in a key that needs no quotes.
func isKeyChar(c byte) bool {
	const letters, digits = 1<<26 - 1, 1<<10 - 1
	const low uint64 = digits<<'0' | 1<<'-' | 1<<'.' | 1<<'#' | 1<<'$' | 1<<'/'
	const high uint64 = (letters<<'A' | letters<<'a' | 1<<'_' | 1<<'@') >> 64
	if c < 64 {
		return low>>(c&63)&1 != 0
	}
	return high>>(c&63)&1 != 0 || c >= utf8.RuneSelf
}

// nameEnd returns the end of the key characters at i.
func nameEnd(line string, i int) int {
	for i < len(line) && isKeyChar(line[i]) {
		i++
	}
	return i
}

func skipBlanks(line string, i int) int {
	for i < len(line) && isBlank(line[i]) {
		i++
	}
	return i
}

// closingQuote returns the offset of the quote that closes the one at i, or -1.
func closingQuote(line string, i int) int {
	quote := line[i]
	for i++; i < len(line); i++ {
		switch line[i] {
		case quote:
			return i
		case '\\':
			i++
		}
	}
	return -1
}
