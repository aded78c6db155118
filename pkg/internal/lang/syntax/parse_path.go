package syntax

import (
	"strconv"

	"github.com/evmap/evmap/pkg/internal/data/value"
)

// postfix reads the steps, method calls and pipes that follow n.
func (p *parser) postfix(n *Node) *Node {
	defer func(depth int) { p.depth = depth }(p.depth)
	for p.is(".", "..", "[", "|") {
		p.nest()
		sign := p.token
		p.advance()
		isName := p.token.kind == nameToken || p.token.kind == quotedToken && sign.text != "|"
		switch {
		case sign.text == "[":
			n = p.withStep(n, sign, p.bracket())
		case sign.text == "." && p.accept("*"):
			n = p.withStep(n, sign, Step{Kind: ValuesStep})
		case sign.text == "." && p.isParentOf(n):
			p.advance()
			n.Up++
			n.End = p.previousEnd
		case isName:
			n = p.named(n, sign)
		default:
			p.unexpected("a name after " + sign.text)
		}
	}
	return n
}

// isParentOf reports whether the token is $parent, and n is nothing but $parent too.
func (p *parser) isParentOf(n *Node) bool {
	isParent := p.token.kind == variableToken && p.token.text == "parent"
	return isParent && n.Kind == PathNode && n.Name == "parent" && n.Steps == nil
}

// named reads what the name after a dot, two dots or a pipe stands for.
func (p *parser) named(n *Node, sign token) *Node {
	name := p.token
	p.advance()
	isMethod := name.kind == nameToken && p.is("(")
	switch {
	case sign.text == "..":
		return p.withStep(n, sign, Step{Kind: DeepStep, Key: name.text})
	case sign.text == "." && !isMethod:
		return p.withStep(n, sign, Step{Key: name.text})
	}
	call := &Node{Kind: CallNode, Name: name.text, Args: []*Node{n}, At: name.start, Start: n.Start}
	call.piped = sign.text == "|" || n.piped
	if p.accept("(") {
		call.Args = append(call.Args, p.list(")")...)
	}
	call.End = p.previousEnd
	return call
}

// withStep returns the path that takes one more step from n. The step began at sign and has just been read.
func (p *parser) withStep(n *Node, sign token, step Step) *Node {
	if n.Kind != PathNode {
		n = &Node{Kind: PathNode, Args: []*Node{n}, At: n.At, Start: n.Start}
	}
	step.Start, step.End = sign.start, p.previousEnd
	n.Steps = append(n.Steps, step)
	n.End = step.End
	return n
}

// bracket reads what stands between [ and ] in a path.
func (p *parser) bracket() Step {
	defer p.expect("]")
	if p.accept("*") {
		return Step{Kind: ItemsStep}
	}
	if p.is("]") {
		p.failAt(p.token.start, "write [*] for all items")
	}
	inner := p.expression()
	switch {
	case inner.Kind != LiteralNode:
		return Step{Kind: FilterStep, Filter: inner}
	case inner.Value.Kind() == value.String:
		return Step{Key: inner.Value.Raw()}
	}
	index, err := strconv.Atoi(inner.Value.Raw())
	if err != nil {
		p.failAt(inner.Start, "an index is a whole number")
	}
	return Step{Kind: IndexStep, Index: index}
}
