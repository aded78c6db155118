package syntax

import (
	"strings"

	"github.com/evmap/evmap/pkg/mapping"
)

// slice returns source.Text[from:to] without outer blanks.
func slice(source mapping.Expr, from, to int) mapping.Expr {
	text := strings.TrimSpace(source.Text[from:to])
	start := from + strings.Index(source.Text[from:to], text)
	return mapping.Expr{Text: text, Pos: source.Pos.Within(source.Text, start)}
}

// indexOutside returns the offset of the first byte from i on that is outside
// quotes and brackets and that the test accepts, or -1.
func indexOutside(text string, i int, accepts func(i int) bool) int {
	for depth := 0; i < len(text); i++ {
		if depth <= 0 && accepts(i) {
			return i
		}
		switch text[i] {
		case '\'', '"', '`':
			i = closingQuote(text, i)
		case '{', '[', '(':
			depth++
		case '}', ']', ')':
			depth--
		}
	}
	return -1
}

// closingQuote returns the offset of the quote that closes the one at open, or else the length of text.
func closingQuote(text string, open int) int {
	quote := text[open]
	for i := open + 1; i < len(text); i++ {
		if text[i] == quote {
			return i
		}
		if text[i] == '\\' && quote != '`' {
			i++
		}
	}
	return len(text)
}

// SplitList splits expressions at the commas between them.
func SplitList(source mapping.Expr) []mapping.Expr {
	var items []mapping.Expr
	text := source.Text
	start := 0
	for {
		end := indexOutside(text, start, func(i int) bool { return text[i] == ',' })
		if end < 0 {
			return append(items, slice(source, start, len(text)))
		}
		items = append(items, slice(source, start, end))
		start = end + 1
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
	isForeign := func(r rune) bool { return !isNamePart(r) && r != ' ' }
	if source.Text == "" || strings.ContainsFunc(source.Text, isForeign) {
		return source
	}
	if _, err := Parse(source); err != nil || startsWithDigit(source.Text) {
		source.Text = Key(source.Text)
	}
	return source
}

// Unquote returns the name in `backticks`, and any other text as it is.
func Unquote(text string) string {
	if first := firstToken(text); first.kind == quotedToken && first.end == len(text) {
		return first.text
	}
	return text
}
