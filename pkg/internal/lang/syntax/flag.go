package syntax

import (
	"strings"

	"github.com/evmap/evmap/pkg/mapping"
)

// slice returns source.Text[from:to] without outer blanks.
func slice(source mapping.Expr, from, to int) mapping.Expr {
	text := strings.TrimSpace(source.Text[from:to])
	return mapping.Expr{Text: text, Pos: source.Pos.Within(source.Text, from+strings.Index(source.Text[from:to], text))}
}

// indexOutside returns the offset of the first byte from i on that is outside
// quotes and brackets and that the test accepts, or -1.
func indexOutside(text string, i int, accepts func(i int) bool) int {
	var quote byte
	for depth := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == quote && c != 0:
			quote = 0
		case c == '\\' && quote != 0 && quote != '`':
			i++
		case quote != 0:
		case depth <= 0 && accepts(i):
			return i
		case c == '\'' || c == '"' || c == '`':
			quote = c
		case c == '{' || c == '[' || c == '(':
			depth++
		case c == '}' || c == ']' || c == ')':
			depth--
		}
	}
	return -1
}

// SplitList splits expressions at the commas between them.
func SplitList(source mapping.Expr) []mapping.Expr {
	var items []mapping.Expr
	for start, text := 0, source.Text; ; {
		end := indexOutside(text, start, func(i int) bool { return text[i] == ',' })
		if end < 0 {
			return append(items, slice(source, start, len(text)))
		}
		items, start = append(items, slice(source, start, end)), end+1
	}
}

// CutAssignment splits NAME=EXPR. If there is no such =, all of source is the expression.
func CutAssignment(source mapping.Expr) (name, expression mapping.Expr, ok bool) {
	text := source.Text
	at := indexOutside(text, 0, func(i int) bool { return text[i] == '=' })
	if at <= 0 || strings.IndexByte("!<>", text[at-1]) >= 0 || strings.HasPrefix(text[at:], "==") {
		return mapping.Expr{}, source, false
	}
	return slice(source, 0, at), slice(source, at+1, len(text)), true
}

// AsName returns words such as Order ID, which are no expression, as the field of that name.
func AsName(source mapping.Expr) mapping.Expr {
	isWords := source.Text != "" && !strings.ContainsFunc(source.Text, func(r rune) bool { return !isNamePart(r) && r != ' ' })
	if _, err := Parse(source); isWords && (err != nil || startsWithDigit(source.Text)) {
		source.Text = Key(source.Text)
	}
	return source
}

// Unquote returns the name in `backticks`, and any other text as it is.
func Unquote(text string) string {
	p := parser{text: text}
	if p.advance(); p.token.kind == quotedToken && p.token.end == len(text) {
		return p.token.text
	}
	return text
}
