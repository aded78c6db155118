package mapper

import (
	"cmp"
	"strconv"
	"strings"
	"unicode"

	"github.com/evmap/evmap/pkg/dialect/internal/translate"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
	"github.com/evmap/evmap/pkg/internal/text/message"
	"github.com/evmap/evmap/pkg/mapping"
)

func (c *cel) skipTo(rest string) { c.rest = strings.TrimLeftFunc(rest, unicode.IsSpace) }

func (c *cel) failf(format string, args ...any) term {
	if c.fault == nil {
		c.fault = mapping.Errorf(c.pos.Within(c.text, len(c.text)-len(c.rest)), "celExpression: "+format, args...)
	}
	c.rest = ""
	return term{}
}

// word returns the name that the rest begins with, if any.
func (c *cel) word() string {
	isNamePart := func(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }
	after := strings.TrimLeftFunc(c.rest, isNamePart)
	return c.rest[:len(c.rest)-len(after)]
}

func (c *cel) name() string {
	name := c.word()
	if name == "" {
		c.failf("expected a name or a value")
	}
	c.skipTo(c.rest[len(name):])
	return name
}

// accept takes the first of the symbols or keywords that comes next, and returns it.
func (c *cel) accept(symbols ...string) string {
	for _, symbol := range symbols {
		if rest, ok := strings.CutPrefix(c.rest, symbol); ok && (c.word() == "" || c.word() == symbol) {
			c.skipTo(rest)
			return symbol
		}
	}
	return ""
}

// atField reports whether a dot and a name come next, and are no call.
func (c *cel) atField() bool {
	ahead := *c
	return ahead.accept(".") != "" && ahead.name() != "" && ahead.accept("(") == ""
}

func (c *cel) expect(symbol string) {
	if c.accept(symbol) == "" {
		c.failf("expected %s", message.Quote(symbol))
	}
}

func (c *cel) quoted() term {
	rest, raw := strings.CutPrefix(c.rest, "r")
	quote := rest[0]
	var text strings.Builder
	for rest = rest[1:]; rest != "" && rest[0] != quote; {
		if raw || rest[0] != '\\' {
			text.WriteByte(rest[0])
			rest = rest[1:]
			continue
		}
		escaped := byte(0)
		if len(rest) > 1 && strings.IndexByte(`'"`, rest[1]) >= 0 {
			escaped = rest[1]
		}
		r, _, tail, err := strconv.UnquoteChar(rest, cmp.Or(escaped, quote))
		if err != nil {
			return c.failf("this string has an unknown escape")
		}
		text.WriteRune(r)
		rest = tail
	}
	if rest == "" {
		return c.failf("this quote is not closed")
	}
	c.skipTo(rest[1:])
	return term{Text: syntax.Literal(text.String()), Type: translate.String}
}
