package kv

import (
	"strings"
	"unicode/utf8"
)

func isBlank(c byte) bool { return c == ' ' || c == '\t' }

func isBreak(c byte) bool { return c == '\n' || c == '\r' }

// isGap reports whether c is a blank or a line break.
func isGap(c byte) bool { return c <= ' ' && (isBlank(c) || isBreak(c)) }

func isQuote(c byte) bool { return c == '"' || c == '\'' }

func isKeyChar(c byte) bool {
	return c|0x20-'a' < 26 || c-'0' < 10 || c >= utf8.RuneSelf || strings.IndexByte("_-.@#$/", c) >= 0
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
