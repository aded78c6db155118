package xpath

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

type tokenKind uint8

const (
	endToken    tokenKind = iota
	symbolToken           // also any character that XPath has no use for
	nameToken             // a name, * or prefix:*; only the parser can tell which of them are operators
	numberToken
	stringToken
	unclosedToken // a string without its second quote
)

type token struct {
	Span
	kind tokenKind
	text string
}

// tokenAt returns the first token at or after an offset.
func tokenAt(query string, offset int) token {
	rest := strings.TrimLeftFunc(query[offset:], isSpace)
	start := len(query) - len(rest)
	kind, length := classify(rest)
	return token{Span{start, start + length}, kind, rest[:length]}
}

// classify returns the kind and the length of the token that text begins with.
func classify(text string) (tokenKind, int) {
	if text == "" {
		return endToken, 0
	}
	if quote := text[0]; quote == '"' || quote == '\'' {
		inside := strings.IndexByte(text[1:], quote)
		if inside < 0 {
			return unclosedToken, len(text)
		}
		return stringToken, inside + 2
	}
	if length := numberLength(text); length > 0 {
		return numberToken, length
	}
	if length := nameTestLength(text); length > 0 {
		return nameToken, length
	}
	switch text[:min(2, len(text))] {
	case "//", "..", "::", "!=", "<=", ">=":
		return symbolToken, 2
	}
	_, length := utf8.DecodeRuneInString(text)
	return symbolToken, length
}

func nameTestLength(text string) int {
	if text[0] == '*' {
		return 1
	}
	prefix := nameLength(text)
	rest, hasColon := strings.CutPrefix(text[prefix:], ":")
	if prefix == 0 || !hasColon {
		return prefix
	}
	if strings.HasPrefix(rest, "*") {
		return prefix + len(":*")
	}
	if local := nameLength(rest); local > 0 {
		return prefix + len(":") + local
	}
	return prefix
}

// nameLength returns the length of the name without a colon that text begins with.
func nameLength(text string) int {
	for i, r := range text {
		if !isNameStart(r) && (i == 0 || !isNamePart(r)) {
			return i
		}
	}
	return len(text)
}

func isNameStart(r rune) bool { return r == '_' || unicode.In(r, unicode.Letter, unicode.Nl) }

func isNamePart(r rune) bool {
	return strings.ContainsRune("-.·", r) || unicode.In(r, unicode.Digit, unicode.Mark)
}

// isSpace reports whether r is white space to XML.
func isSpace(r rune) bool { return r == ' ' || r == '\n' || r == '\t' || r == '\r' }
