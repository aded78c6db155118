package syntax

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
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
	start := previous.end + len(p.text[previous.end:]) - len(strings.TrimLeftFunc(p.text[previous.end:], unicode.IsSpace))
	p.previousEnd, p.token = previous.end, token{start: start, end: start}
	if start == len(p.text) || p.err != nil {
		return
	}
	rest := p.text[start:]
	r, size := utf8.DecodeRuneInString(rest)
	afterDot := previous.kind == symbolToken && (previous.text == "." || previous.text == "..")
	switch t := &p.token; {
	case r == '$':
		t.kind, t.end = variableToken, p.nameEnd(start+1)
		t.text = p.text[start+1 : t.end]
	case r == '@' || r == '#' || isNameStart(r) || afterDot && isNamePart(r):
		t.kind, t.end = nameToken, p.nameEnd(start+size)
		t.text = p.text[start:t.end]
	case r >= '0' && r <= '9':
		t.kind = numberToken
		t.end, _ = value.ScanNumber(p.text, start)
		if next, _ := utf8.DecodeRuneInString(p.text[t.end:]); p.text[t.end-1] == '.' && isNameStart(next) {
			t.end-- // 1.round()
		} else if isNamePart(next) || !value.IsNumber(p.text[start:t.end]) {
			p.failAt(start, "%s is not a number; text goes in quotes, and a field with such a name in `backticks`", message.Quote(p.text[start:p.nameEnd(t.end)]))
		}
		t.text = p.text[start:t.end]
	case r == '\'' || r == '"':
		t.kind = stringToken
		t.text, t.end = p.quoted(start)
	case r == '`':
		t.kind = quotedToken
		t.text, t.end = p.backticked(start)
	default:
		if len(rest) >= 2 && strings.Contains(" == != <= >= && || .. ", " "+rest[:2]+" ") {
			size = 2
		}
		t.kind, t.text, t.end = symbolToken, rest[:size], start+size
	}
}

// nameEnd returns the end of the name that goes on at i. A hyphen joins two
// parts of a name, and so does a colon where it can mean nothing else.
func (p *parser) nameEnd(i int) int {
	for start := i; i < len(p.text); {
		r, size := utf8.DecodeRuneInString(p.text[i:])
		next, _ := utf8.DecodeRuneInString(p.text[i+size:])
		joins := (r == '-' && isNamePart(next) || r == ':' && p.colons == 0 && isNameStart(next)) && (i > start || p.text[i-1] != '$')
		if !isNamePart(r) && !joins {
			break
		}
		i += size
	}
	return i
}

// quoted reads a string. A backslash that begins no escape stays, so that
// regular expressions need no doubling.
func (p *parser) quoted(start int) (string, int) {
	var text []byte
	for i := start + 1; i < len(p.text); i++ {
		c := p.text[i]
		if c == p.text[start] {
			return string(text), i + 1
		}
		if c == '\\' && i+1 < len(p.text) {
			if n := strings.IndexByte(`\'"nrt`, p.text[i+1]); n >= 0 {
				c, i = "\\'\"\n\r\t"[n], i+1
			} else if r, length := unicodeEscape(p.text[i:]); length > 0 {
				text, i = utf8.AppendRune(text, r), i+length-1
				continue
			}
		}
		text = append(text, c)
	}
	p.failAt(start, "this quote is not closed")
	return "", len(p.text)
}

// unicodeEscape reads \uXXXX, or two that make a surrogate pair.
func unicodeEscape(text string) (rune, int) {
	const length = len(`\u0000`)
	if len(text) < length || !strings.HasPrefix(text, `\u`) {
		return 0, 0
	}
	code, err := strconv.ParseUint(text[2:length], 16, 16)
	if err != nil {
		return 0, 0
	}
	if r := rune(code); utf16.IsSurrogate(r) && r < 0xDC00 {
		if low, more := unicodeEscape(text[length:min(len(text), 2*length)]); more > 0 {
			return utf16.DecodeRune(r, low), 2 * length
		}
	}
	return rune(code), length
}

// backticked reads a field's name, in which a backtick is doubled.
func (p *parser) backticked(start int) (string, int) {
	for i := start + 1; i < len(p.text); i++ {
		if strings.HasPrefix(p.text[i:], "``") {
			i++
		} else if p.text[i] == '`' {
			return strings.ReplaceAll(p.text[start+1:i], "``", "`"), i + 1
		}
	}
	p.failAt(start, "this backtick is not closed")
	return "", len(p.text)
}

func isKeyword(name string) bool {
	switch name {
	case "and", "or", "not", "in", "true", "false", "null":
		return true
	}
	return false
}

// Key returns a field's name as a path spells it.
func Key(name string) string {
	p := parser{text: name, colons: 1}
	if p.advance(); p.token.kind == nameToken && p.token.text == name && name != "@" && !isKeyword(name) {
		return name
	}
	return "`" + strings.ReplaceAll(name, "`", "``") + "`"
}

// Path returns the path that follows keys down from the event.
func Path(keys ...string) string {
	if len(keys) == 0 {
		return "$"
	}
	spelt := make([]string, len(keys))
	for i, key := range keys {
		spelt[i] = Key(key)
	}
	return strings.Join(spelt, ".")
}

// Literal returns text as a string in an expression.
func Literal(text string) string {
	out := []byte{'\''}
	for i, r := range text {
		switch n := strings.IndexRune("'\n\r\t", r); {
		case n >= 0:
			out = append(out, '\\', `'nrt`[n])
		case r == '\\' && (i+1 == len(text) || text[i+1] < ' ' || strings.IndexByte(`\'"nrtu`, text[i+1]) >= 0):
			out = append(out, `\\`...)
		case r < ' ':
			out = fmt.Appendf(out, `\u%04x`, r)
		default:
			out = utf8.AppendRune(out, r)
		}
	}
	return string(append(out, '\''))
}

// IsID reports whether name can follow a $.
func IsID(name string) bool {
	p := parser{text: "$" + name, colons: 1}
	return name != "" && p.nameEnd(1) == len(p.text)
}
