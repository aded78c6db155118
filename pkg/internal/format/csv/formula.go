package csv

import (
	"unicode"

	"github.com/evmap/evmap/pkg/internal/data/value"
)

// isFormula reports whether a spreadsheet would run text, with or without
// apostrophes before it. A sign alone is not enough, or every negative number
// and telephone number would be changed.
func isFormula(text string) bool {
	for ; text != ""; text = text[1:] {
		switch text[0] {
		case ' ', '\t', '\r', '\n', '\'':
			continue
		case '=':
			return true
		case '+', '-', '@':
			return callsSomething(text)
		}
		return false
	}
	return false
}

// callsSomething reports whether text that begins with a sign has a function's call or a pipe to a program.
func callsSomething(text string) bool {
	if end, _ := value.ScanNumber(text, 0); end == len(text) {
		return false // the usual case, quickly
	}
	afterLetter := false
	for _, r := range text {
		if r == '|' || r == '(' && afterLetter {
			return true
		}
		afterLetter = unicode.IsLetter(r)
	}
	return false
}
