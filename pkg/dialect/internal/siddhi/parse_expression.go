package siddhi

type nodeKind uint8

const (
	literalNode   nodeKind = iota
	attributeNode          // with its stream, if any, as the qualifier
	operatorNode
	callNode // with its namespace, if any, as the qualifier
)

// node is a part of an expression.
type node struct {
	kind      nodeKind
	token     token
	qualifier string
	args      []*node

	isCondition bool // so that null counts as false anyway
}

// expression reads operators of the given level and tighter.
func (p *parser) expression(level int) *node {
	levels := [...][]string{{"or"}, {"and"}, {"==", "!=", "<>"}, {"<", "<=", ">", ">="}, {"+", "-"}, {"*", "/", "%"}}
	if level == len(levels) {
		return p.unary()
	}
	n := p.expression(level + 1)
	for p.is(levels[level]...) {
		operator := p.next()
		n = &node{kind: operatorNode, token: operator, args: []*node{n, p.expression(level + 1)}}
	}
	if p.is("=") {
		p.failAt(p.pos, "a comparison is written ==, not =")
	}
	return n
}

func (p *parser) unary() *node {
	n := &node{token: p.token}
	p.nest(func() {
		if p.accept("not", "-") {
			n.kind = operatorNode
			n.args = []*node{p.unary()}
			return
		}
		n = p.primary()
		if p.is("is") {
			n = &node{kind: operatorNode, token: p.next(), args: []*node{n}}
			if negation := p.token; p.accept("not") {
				n = &node{kind: operatorNode, token: negation, args: []*node{n}}
			}
			p.expect("null")
		}
	})
	return n
}

func (p *parser) primary() *node {
	switch {
	case p.kind == numberToken:
		return p.number()
	case p.kind == stringToken || p.is("true", "false", "null"):
		return &node{kind: literalNode, token: p.next()}
	case p.accept("("):
		defer p.expect(")")
		return p.expression(0)
	}
	n := &node{kind: attributeNode, token: p.name("a value")}
	if p.accept("[") { // as in e1[last].price, which belongs to a pattern
		p.list("]", func() { p.expression(0) })
	}
	if p.accept(".", ":") {
		start := n.token.pos
		n.qualifier = n.token.text
		n.token = p.name("a name")
		n.token.pos = start
	}
	if p.accept("(") {
		n.kind = callNode
		if p.accept("*") {
			p.expect(")")
		} else {
			p.list(")", func() { n.args = append(n.args, p.expression(0)) })
		}
	}
	return n
}
