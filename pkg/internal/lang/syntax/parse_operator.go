package syntax

import (
	"slices"

	"github.com/evmap/evmap/pkg/internal/text/message"
)

func (p *parser) operator(name string, at, start int, args ...*Node) *Node {
	return &Node{Kind: OperatorNode, Name: name, Args: args, At: at, Start: start, End: p.previousEnd}
}

func (p *parser) expression() *Node {
	p.nest()
	defer func() { p.depth-- }()
	condition := p.binary(orLevel)
	if !p.is("?") {
		return condition
	}
	at := p.token.start
	p.colons++
	p.advance()
	yes := p.expression()
	p.colons--
	p.expect(":")
	return p.operator("?", at, condition.Start, condition, yes, p.expression())
}

// The levels of operators, loosest first.
const (
	orLevel = iota
	andLevel
	notLevel
	compareLevel
	sumLevel
	productLevel
	signLevel
)

// binaryOperator returns the token as an operator of a level.
func (p *parser) binaryOperator(level int) (string, bool) {
	switch level {
	case orLevel:
		return "or", p.is("or", "||")
	case andLevel:
		return "and", p.is("and", "&&")
	case compareLevel:
		return p.token.text, p.is("==", "!=", "<", "<=", ">", ">=", "in", "not")
	case sumLevel:
		return p.token.text, p.is("+", "-")
	}
	return p.token.text, p.is("*", "/", "%")
}

func (p *parser) binary(level int) *Node {
	if level == notLevel || level == signLevel {
		return p.unary(level)
	}
	left := p.binary(level + 1)
	for count := 0; ; count++ {
		name, ok := p.binaryOperator(level)
		if !ok {
			return left
		}
		at := p.token.start
		if level == compareLevel && count > 0 {
			p.failAt(at, "comparisons cannot be chained; join them with and")
		} else if count > 10*maxNesting {
			p.failAt(at, "the expression is too long")
		}
		p.advance()
		isNotIn := name == "not"
		if isNotIn {
			p.expect("in")
			name = "in"
		}
		right := p.binary(level + 1)
		if level >= sumLevel {
			p.checkPipe(left, right)
		}
		left = p.operator(name, at, left.Start, left, right)
		if isNotIn {
			left = p.operator("not", at, left.Start, left)
		}
	}
}

// checkPipe refuses a * b | round(2), which reads as if it rounded the product.
// Operands that each have their own conversion cannot be misread.
func (p *parser) checkPipe(left, right *Node) {
	converts := slices.Contains([]string{"int", "number", "default", "length"}, right.Name)
	eachConverts := converts && left != nil && left.piped
	if !right.piped || eachConverts {
		return
	}
	const fault = "| binds tighter than arithmetic, so %s applies to %s alone; " +
		"add parentheses around what it should apply to"
	p.failAt(right.At, fault, right.Name, message.Quote(p.text[right.Start:right.Args[0].End]))
}

func (p *parser) unary(level int) *Node {
	start := p.token.start
	var name string
	switch {
	case level == notLevel && p.is("not"), level == signLevel && p.is("!"):
		name = "not"
	case level == signLevel && p.is("-") && !startsWithDigit(p.text[p.token.end:]):
		name = "negate"
	case level == notLevel:
		return p.binary(compareLevel)
	default:
		return p.postfix(p.primary())
	}
	p.nest()
	defer func() { p.depth-- }()
	p.advance()
	operand := p.unary(level)
	if name == "negate" {
		p.checkPipe(nil, operand)
	}
	return p.operator(name, start, start, operand)
}

func startsWithDigit(text string) bool { return text != "" && text[0] >= '0' && text[0] <= '9' }
