package xpath

import (
	"fmt"
	"maps"
	"slices"
	"unicode/utf8"

	"github.com/evmap/evmap/pkg/internal/text/message"
)

// maxDepth bounds the brackets and operators around any part of a query, and so the recursion on its tree.
const maxDepth = 1000

// Error is a fault in a query.
type Error struct {
	Query  string
	Offset int // in bytes
	Reason string
}

func (e *Error) Error() string {
	character := 1 + utf8.RuneCountInString(e.Query[:e.Offset])
	return fmt.Sprintf("at character %d of %s, %s", character, message.Quote(e.Query), e.Reason)
}

// Parse returns the syntax tree of a query, or an [*Error]. It checks types and
// the arguments of functions too, so that every tree can be compiled.
func Parse(query string) (*Expr, error) {
	p := &parser{query: query, functions: functions()}
	p.advance()
	e := p.expression(loosest)
	if p.token.kind != endToken {
		p.expected("an operator")
	}
	if p.err != nil {
		return nil, p.err
	}
	return e, nil
}

// parser keeps its first error, and from then on acts as if the query had ended.
type parser struct {
	query     string
	functions map[string]function
	token     token // the next one
	end       int   // of the token before it
	depth     int
	err       *Error
}

func (p *parser) advance() {
	p.end = p.token.End
	p.token = tokenAt(p.query, p.end)
	if p.token.kind == unclosedToken {
		p.failf(p.token.Start, "this quote is not closed")
	}
}

func (p *parser) afterNext() string { return tokenAt(p.query, p.token.End).text }

func (p *parser) accept(text string) bool {
	if p.token.text != text {
		return false
	}
	p.advance()
	return true
}

func (p *parser) expect(text string) {
	if !p.accept(text) {
		p.expected(message.Quote(text))
	}
}

func (p *parser) expected(what string) {
	found := message.Quote(p.token.text)
	if p.token.kind == endToken {
		found = "the end"
	}
	p.failf(p.token.Start, "expected %s but found %s", what, found)
}

func (p *parser) failf(offset int, format string, args ...any) {
	if p.err == nil {
		p.err = &Error{p.query, offset, fmt.Sprintf(format, args...)}
	}
	p.token = tokenAt(p.query, len(p.query))
}

func (p *parser) deepen() {
	p.depth++
	if p.depth > maxDepth {
		p.failf(p.token.Start, "more than %d brackets and operators are open", maxDepth)
	}
}

func (p *parser) needNodes(e *Expr, user string) {
	if e.Type != NodeSet {
		p.failf(e.Start, "%s needs nodes, not a %s", user, [...]string{"", "boolean", "number", "string"}[e.Type])
	}
}

// How tightly operators bind.
const (
	noOperator = iota
	loosest
	conjunction
	equality
	relation
	addition
	multiplication
	union
)

func operator(text string) (binding int, result Type) {
	switch text {
	case "or":
		return loosest, Boolean
	case "and":
		return conjunction, Boolean
	case "=", "!=":
		return equality, Boolean
	case "<", "<=", ">", ">=":
		return relation, Boolean
	case "+", "-":
		return addition, Number
	case "*", "div", "mod":
		return multiplication, Number
	case "|":
		return union, NodeSet
	}
	return noOperator, NodeSet
}

// expression parses operands and the operators that bind at least as tightly as least.
func (p *parser) expression(least int) *Expr {
	defer func(outer int) { p.depth = outer }(p.depth)
	p.deepen()
	start := p.token.Start
	left := p.operand()
	for {
		text := p.token.text
		binding, result := operator(text)
		if binding < least {
			return left
		}
		p.advance()
		p.deepen()
		right := p.expression(binding + 1)
		if binding == union {
			p.needNodes(left, text)
			p.needNodes(right, text)
		}
		left = &Expr{Span: Span{start, p.end}, Kind: Operation, Type: result, Text: text, Args: []*Expr{left, right}}
	}
}

func (p *parser) operand() *Expr {
	start := p.token.Start
	if p.accept("-") {
		negated := p.expression(union)
		return &Expr{Span: Span{start, p.end}, Kind: Operation, Type: Number, Text: "-", Args: []*Expr{negated}}
	}
	if p.atSlash() || p.atStep() {
		return p.path(start, nil)
	}
	e := p.primary()
	if p.token.text == "[" {
		p.needNodes(e, "a predicate")
		predicates := p.predicates()
		e = &Expr{Span: Span{start, p.end}, Kind: Filter, Args: []*Expr{e}, Predicates: predicates}
	}
	if p.atSlash() {
		p.needNodes(e, "a step")
		return p.path(start, []*Expr{e})
	}
	return e
}

func (p *parser) primary() *Expr {
	first := p.token
	switch {
	case first.kind == stringToken:
		return &Expr{Span: first.Span, Kind: Literal, Type: String, Text: p.quoted()}
	case first.kind == numberToken:
		p.advance()
		return &Expr{Span: first.Span, Kind: Literal, Type: Number, Number: parseNumber(first.text)}
	case first.kind == nameToken:
		return p.call()
	case p.accept("("):
		e := p.expression(loosest)
		p.expect(")")
		return e
	case first.text == "$":
		p.failf(first.Start, "there are no variables")
	default:
		p.expected("a path or a value")
	}
	return &Expr{}
}

// quoted takes a string, and returns what is between its quotes.
func (p *parser) quoted() string {
	text := p.token.text
	p.advance()
	return text[1 : len(text)-1]
}

func (p *parser) call() *Expr {
	e := &Expr{Span: p.token.Span, Kind: Call, Text: p.token.text}
	f, exists := p.functions[e.Text]
	if !exists {
		hint := message.Hint(e.Text, slices.Sorted(maps.Keys(p.functions)))
		p.failf(e.Start, "XPath 1.0 has no function %s%s", message.Quote(e.Text), hint)
	}
	p.advance()
	e.Args = p.arguments()
	e.End = p.end
	e.Type = f.result()
	if len(e.Args) < f.least || len(e.Args) > f.most {
		p.failf(e.Start, "%s does not take %s", e.Text, message.Counted(len(e.Args), "argument"))
	}
	if len(e.Args) == 0 && f.most == 1 { // the context stands in for the argument
		e.Args = []*Expr{{Span: Span{e.End, e.End}, Kind: Path}}
	}
	if f.takesNodes && len(e.Args) > 0 {
		p.needNodes(e.Args[0], e.Text)
	}
	return e
}

func (p *parser) arguments() []*Expr {
	p.expect("(")
	if p.accept(")") {
		return nil
	}
	args := []*Expr{p.expression(loosest)}
	for p.accept(",") {
		args = append(args, p.expression(loosest))
	}
	p.expect(")")
	return args
}
