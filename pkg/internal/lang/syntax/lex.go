package syntax

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

type tokenKind uint8

const (
	endToken      tokenKind = iota
	nameToken               // a field, function or keyword
	quotedToken             // a field in backticks
	variableToken           // $ and a name, which may be empty
	numberToken
	stringToken
	symbolToken
)

type token struct {
	kind       tokenKind
	text       string // decoded
	start, end int
}

func isNameStart(r rune) bool { return r == '_' || unicode.IsLetter(r) }

func isNamePart(r rune) bool { return isNameStart(r) || unicode.IsDigit(r) || unicode.IsMark(r) }

// advance reads the next token into p.token.
func (p *parser) advance() {
	previous := p.token
	rest := strings.TrimLeftFunc(p.text[previous.end:], unicode.IsSpace)
	start := len(p.text) - len(rest)
	p.previousEnd = previous.end
	p.token = token{start: start, end: start}
	if rest == "" || p.err != nil {
		return
	}
	next := p.scan(start, previous)
	if p.err == nil {
		p.token = next
	}
}

// scan returns the token that begins at start.
func (p *parser) scan(start int, previous token) token {
	rest := p.text[start:]
	r, size := utf8.DecodeRuneInString(rest)
	switch {
	case r == '$':
		end := p.nameEnd(start + size)
		return token{variableToken, p.text[start+size : end], start, end}
	case beginsName(r, previous):
		end := p.nameEnd(start + size)
		return token{nameToken, p.text[start:end], start, end}
	case startsWithDigit(rest):
		end := p.numberEnd(start)
		return token{numberToken, p.text[start:end], start, end}
	case r == '\'' || r == '"':
		text, end := p.quoted(start)
		return token{stringToken, text, start, end}
	case r == '`':
		text, end := p.backticked(start)
		return token{quotedToken, text, start, end}
	case len(rest) >= 2 && isDoubleSymbol(rest[:2]):
		size = 2
	}
	return token{symbolToken, rest[:size], start, start + size}
}

// beginsName reports whether r is the start of a name. After a dot, a digit is too.
func beginsName(r rune, previous token) bool {
	afterDot := previous.kind == symbolToken && (previous.text == "." || previous.text == "..")
	return r == '@' || r == '#' || isNameStart(r) || afterDot && isNamePart(r)
}

func isDoubleSymbol(text string) bool {
	switch text {
	case "==", "!=", "<=", ">=", "&&", "||", "..":
		return true
	}
	return false
}

// numberEnd returns the end of the number that begins at start.
func (p *parser) numberEnd(start int) int {
	end, _ := value.ScanNumber(p.text, start)
	next, _ := utf8.DecodeRuneInString(p.text[end:])
	if p.text[end-1] == '.' && isNameStart(next) {
		return end - 1 // as in 1.round()
	}
	if isNamePart(next) || !value.IsNumber(p.text[start:end]) {
		const fault = "%s is not a number; text goes in quotes, and a field with such a name in `backticks`"
		p.failAt(start, fault, message.Quote(p.text[start:p.nameEnd(end)]))
	}
	return end
}

// nameEnd returns the end of the name that goes on at i. A hyphen joins two
// parts of a name, and so does a colon where it can mean nothing else.
func (p *parser) nameEnd(i int) int {
	for i < len(p.text) {
		r, size := utf8.DecodeRuneInString(p.text[i:])
		next, _ := utf8.DecodeRuneInString(p.text[i+size:])
		isHyphen := r == '-' && isNamePart(next)
		isColon := r == ':' && p.colons == 0 && isNameStart(next)
		joins := (isHyphen || isColon) && p.text[i-1] != '$'
		if !isNamePart(r) && !joins {
			break
		}
		i += size
	}
	return i
}

// firstToken returns the token that text begins with. No colon is part of a name in it.
func firstToken(text string) token {
	p := parser{text: text, colons: 1}
	p.advance()
	return p.token
}

func isKeyword(name string) bool {
	switch name {
	case "and", "or", "not", "in", "true", "false", "null":
		return true
	}
	return false
}
