package json

import (
	"fmt"
	"unicode/utf8"

	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// SyntaxError is the place where a text stops being JSON.
type SyntaxError struct {
	Offset  int
	Message string
}

func (e *SyntaxError) Error() string { return e.Message }

// tooDeep stands in Parser.expected for nesting past the limit.
const tooDeep = "less nesting"

func newSyntaxError(text string, at int, expected string) *SyntaxError {
	if expected == tooDeep {
		return &SyntaxError{at, fmt.Sprintf("JSON is nested more than %d levels deep", format.MaxDepth)}
	}
	if at == len(text) {
		return &SyntaxError{at, "JSON ends too soon: expected " + expected}
	}
	found := "a byte that is not UTF-8"
	if r, _ := utf8.DecodeRuneInString(text[at:]); r != utf8.RuneError {
		found = message.Quote(string(r))
	}
	return &SyntaxError{at, "invalid JSON: expected " + expected + ", found " + found}
}

// commaOr names what may follow a member of a list or object.
func commaOr(closer byte) string {
	if closer == '}' {
		return `"," or "}"`
	}
	return `"," or "]"`
}
