package siddhi

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/evmap/evmap/pkg/internal/text/message"
	"github.com/evmap/evmap/pkg/mapping"
)

type tokenKind uint8

const (
	endToken    tokenKind = iota
	wordToken             // a keyword or a name
	quotedToken           // a name in backticks
	stringToken
	numberToken // with its suffix, or ${NAME} in its place
	symbolToken
)

type token struct {
	kind tokenKind
	text string      // a slice of the source, without quotes
	pos  mapping.Pos // of text
}

// parser reads tokens as it goes. After its first fault it acts as if the text
// had ended, so that the grammar needs no checks for errors.
type parser struct {
	token
	source      *mapping.Source
	offset, end int
	depth       int
	fault       *mapping.Diagnostic
}

// newParser reads the given length of the source from start on.
func newParser(start mapping.Pos, length int) *parser {
	p := &parser{source: start.Source, offset: start.Offset, end: start.Offset + length}
	p.next()
	return p
}

// skipComments returns text without the white space and comments that it begins with.
func skipComments(text string) string {
	for {
		text = strings.TrimLeftFunc(text, unicode.IsSpace)
		switch {
		case strings.HasPrefix(text, "--"):
			text = text[strings.IndexAny(text+"\n", "\r\n"):]
		case strings.HasPrefix(text, "/*"):
			_, text, _ = strings.Cut(text[2:], "*/")
		default:
			return text
		}
	}
}

func isNamePart(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

func nameLength(text string) int { return len(text) - len(strings.TrimLeftFunc(text, isNamePart)) }

// next returns the current token and moves on.
func (p *parser) next() token {
	current := p.token
	rest := skipComments(p.source.Text[p.offset:p.end])
	start := p.end - len(rest)
	p.token = token{pos: p.source.At(start)}
	if rest == "" || p.fault != nil {
		return current
	}
	var kind tokenKind
	var quotes, length int
	if strings.IndexByte("'\"`", rest[0]) >= 0 {
		kind, quotes, length = p.quoted(rest)
	} else {
		kind, length = measure(rest, current)
	}
	p.offset = start + length
	if p.fault == nil {
		p.token = token{kind, rest[quotes : length-quotes], p.source.At(start + quotes)}
	}
	return current
}

// measure returns the kind and the length of the token without quotes that text begins with.
func measure(text string, previous token) (tokenKind, int) {
	r, size := utf8.DecodeRuneInString(text)
	isFraction := r == '.' && isDigit(text, 1) && previous.kind != wordToken
	switch {
	case strings.HasPrefix(text, "${") && strings.Contains(text, "}"):
		return numberToken, strings.IndexByte(text, '}') + 1
	case isDigit(text, 0) || isFraction:
		return numberToken, numberLength(text)
	case isNamePart(r):
		return wordToken, nameLength(text)
	case r == '{':
		return symbolToken, scriptLength(text)
	case len(text) > 1 && slices.Contains([]string{"==", "!=", "<>", "<=", ">=", "->"}, text[:2]):
		return symbolToken, 2
	}
	return symbolToken, size
}

// quoted measures the string or name that text begins with. Neither has escapes.
func (p *parser) quoted(text string) (kind tokenKind, quotes, length int) {
	quote := text[:1]
	if strings.HasPrefix(text, `"""`) {
		quote = `"""`
	}
	inner, rest, closed := strings.Cut(text[len(quote):], quote)
	takesLines := quote[0] == '"'
	if !closed || !takesLines && strings.ContainsAny(inner, "\r\n") {
		p.failAt(p.pos, "this quote is not closed")
	}
	if len(quote) > 1 {
		rest = strings.TrimLeft(rest, `"`) // the text itself ends in a quote
	}
	kind = stringToken
	if quote == "`" {
		kind = quotedToken
	}
	return kind, len(quote), len(text) - len(rest)
}

func isDigit(text string, i int) bool { return i < len(text) && text[i]-'0' <= 9 }

func numberLength(text string) int {
	i := 0
	for ; i < len(text); i++ {
		exponentSign := (text[i] == '-' || text[i] == '+') && text[i-1]|0x20 == 'e'
		if text[i] != '.' && !exponentSign && !isDigit(text, i) && strings.IndexByte("eEfFdDlL", text[i]) < 0 {
			break
		}
	}
	return i + nameLength(text[i:])
}

// scriptLength measures the body of a function, which is in another language.
func scriptLength(text string) int {
	depth := 0
	for i := range len(text) {
		switch text[i] {
		case '{':
			depth++
		case '}':
			depth--
			if depth == 0 {
				return i + 1
			}
		}
	}
	return 1
}

func (p *parser) failAt(pos mapping.Pos, format string, args ...any) {
	if p.fault == nil {
		p.fault = mapping.Errorf(pos, format, args...)
	}
	p.kind, p.text = endToken, ""
}

func (p *parser) unexpected(expected string) {
	found := message.Quote(p.text)
	if p.kind == endToken {
		found = "the end"
	}
	p.failAt(p.pos, "expected %s, not %s", expected, found)
}

// is reports whether the token is one of the keywords, in any case, or symbols.
func (t token) is(texts ...string) bool {
	for _, text := range texts {
		if (t.kind == wordToken || t.kind == symbolToken) && strings.EqualFold(t.text, text) {
			return true
		}
	}
	return false
}

func (t token) isName() bool { return t.kind == wordToken || t.kind == quotedToken }

func (p *parser) accept(texts ...string) bool {
	found := p.is(texts...)
	if found {
		p.next()
	}
	return found
}

func (p *parser) expect(text string) {
	if !p.accept(text) {
		p.unexpected(message.Quote(text))
	}
}

func (p *parser) name(what string) token {
	if !p.isName() {
		p.unexpected(what)
	}
	return p.next()
}

// list reads items with commas between them, up to and including the closer, or without one to the end.
func (p *parser) list(closer string, item func()) {
	for p.kind != endToken && !p.is(closer) {
		item()
		if !p.accept(",") {
			break
		}
	}
	switch {
	case closer == "" && p.kind != endToken:
		p.unexpected(`","`)
	case closer != "" && !p.accept(closer):
		p.unexpected(`"," or ` + message.Quote(closer))
	}
}
