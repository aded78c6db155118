package json

import "strings"

// recordSeparator stands before each value of an RFC 7464 sequence.
const recordSeparator = 0x1e

// beginsRecord reports whether what follows c stands in column 1.
func beginsRecord(c byte) bool { return isLineEnd(c) || c == recordSeparator }

func isBlank(c byte) bool { return c == ' ' || c == '\t' }

// trimSpace takes the white space off the end of text.
func trimSpace(text string) string { return strings.TrimRight(text, " \t\r\n\x1e") }

func isSpace(c byte) bool {
	const spaces uint64 = 1<<' ' | 1<<'\n' | 1<<'\r' | 1<<'\t'
	return c <= ' ' && spaces>>c&1 != 0
}

func isLineEnd(c byte) bool { return c == '\n' || c == '\r' }

func isOpener(c byte) bool { return c == '{' || c == '[' }

func isCloser(c byte) bool { return c == '}' || c == ']' }

func closerOf(opener byte) byte { return opener + ('}' - '{') }

func isHexDigit(c byte) bool { return c-'0' <= 9 || c|0x20-'a' <= 5 }
