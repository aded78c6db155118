package syntax

import (
	"slices"
	"strconv"

	"github.com/evmap/evmap/pkg/internal/text/message"
	"github.com/evmap/evmap/pkg/mapping"
)

// parser keeps its first error, and from then on sees only the end of the text.
type parser struct {
	text        string
	pos         mapping.Pos
	token       token
	previousEnd int
	colons      int // how many open constructs expect a colon
	depth       int
	err         error
}

const maxNesting = 200

// Parse returns the tree of an expression. An error is a [mapping.Diagnostic] at the place of the first fault,
// and the tree that comes with it is of no use.
func Parse(source mapping.Expr) (*Node, error) {
	p := &parser{text: source.Text, pos: source.Pos}
	p.advance()
	if p.token.kind == endToken && p.err == nil {
		p.failAt(0, "the expression is empty")
	}
	n := p.expression()
	if p.token.kind != endToken {
		p.unexpected("an operator")
	}
	return n, p.err
}

func (p *parser) failAt(offset int, format string, args ...any) {
	if p.err == nil {
		p.err = mapping.Errorf(p.pos.Within(p.text, offset), format, args...)
	}
	p.token = token{start: len(p.text), end: len(p.text)}
}

func (p *parser) unexpected(expected string) {
	found := message.Quote(p.text[p.token.start:p.token.end])
	hint := ""
	switch {
	case p.token.kind == endToken:
		found = "the end"
	case p.is("="):
		hint = "; to compare, write =="
	case p.token.kind == nameToken && expected == "an operator":
		hint = "; a name with blanks goes in `backticks`"
	}
	p.failAt(p.token.start, "expected %s, found %s%s", expected, found, hint)
}

// is reports whether the token is one of the given symbols or keywords.
func (p *parser) is(texts ...string) bool {
	return (p.token.kind == symbolToken || p.token.kind == nameToken) && slices.Contains(texts, p.token.text)
}

func (p *parser) accept(text string) bool {
	found := p.is(text)
	if found {
		p.advance()
	}
	return found
}

func (p *parser) expect(text string) {
	if !p.accept(text) {
		p.unexpected(strconv.Quote(text))
	}
}

// nest counts one more level of the tree, whose depth the stack has to bear.
func (p *parser) nest() {
	p.depth++
	if p.depth > maxNesting {
		p.failAt(p.token.start, "the expression is nested more than %d levels deep", maxNesting)
	}
}
