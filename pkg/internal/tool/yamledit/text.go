package yamledit

import (
	"strings"
	"unicode/utf8"
)

const (
	blanks     = " \t"
	lineBreaks = "\r\n"
	whiteSpace = blanks + lineBreaks
)

// indexAnyFrom returns the offset of the first of some bytes from at on, or else the end of the text.
func indexAnyFrom(text string, at int, bytes string) int {
	if n := strings.IndexAny(text[at:], bytes); n >= 0 {
		return at + n
	}
	return len(text)
}

func lineStart(text string, at int) int { return strings.LastIndexAny(text[:at], lineBreaks) + 1 }

// lineEnd returns the offset of the line's break.
func lineEnd(text string, at int) int { return indexAnyFrom(text, at, lineBreaks) }

func nextLine(text string, at int) int {
	end := lineEnd(text, at)
	if strings.HasPrefix(text[end:], "\r\n") {
		end++
	}
	return min(end+1, len(text))
}

func beginsLine(text string, at int) bool {
	return strings.Trim(text[lineStart(text, at):at], blanks) == ""
}

// endsLine reports whether at most a comment follows on the line.
func endsLine(text string, at int) bool { return skipSpace(text, at) >= lineEnd(text, at) }

// indentTo returns the blanks that lead to an offset's column.
func indentTo(text string, at int) string {
	before := text[lineStart(text, at):at]
	if beginsLine(text, at) {
		return before
	}
	return strings.Repeat(" ", utf8.RuneCountInString(before))
}

// skipSpace passes over white space and comments.
func skipSpace(text string, at int) int {
	for {
		at = len(text) - len(strings.TrimLeft(text[at:], whiteSpace))
		if !strings.HasPrefix(text[at:], "#") {
			return at
		}
		at = lineEnd(text, at)
	}
}

// past returns the offset after the next token if that is one of some marks, and otherwise at.
func past(text string, at int, marks string) (int, bool) {
	next := skipSpace(text, at)
	if next < len(text) && strings.IndexByte(marks, text[next]) >= 0 {
		return next + 1, true
	}
	return at, false
}

func doubleQuotedEnd(text string, quote int) int {
	for at := quote + 1; at < len(text); at++ {
		switch text[at] {
		case '\\':
			at++
		case '"':
			return at + 1
		}
	}
	return len(text)
}

func singleQuotedEnd(text string, quote int) int {
	for at := quote + 1; at < len(text); at++ {
		switch {
		case strings.HasPrefix(text[at:], "''"):
			at++
		case text[at] == '\'':
			return at + 1
		}
	}
	return len(text)
}

// verbatimEnd returns the end of a scalar without escapes, whose text differs from its value only in white space.
func verbatimEnd(text string, at int, value string) int {
	left := 0
	for i := range len(value) {
		if strings.IndexByte(whiteSpace, value[i]) < 0 {
			left++
		}
	}
	for ; left > 0 && at < len(text); at++ {
		if strings.IndexByte(whiteSpace, text[at]) < 0 {
			left--
		}
	}
	return at
}
