package xpath

import (
	"slices"

	"github.com/evmap/evmap/pkg/internal/text/message"
)

func (p *parser) atSlash() bool { return p.token.text == "/" || p.token.text == "//" }

func (p *parser) atStep() bool {
	switch p.token.text {
	case ".", "..", "@":
		return true
	}
	isCall := p.afterNext() == "(" && testKind(p.token.text) == NameTest
	return p.token.kind == nameToken && !isCall
}

// testKind returns the test that a name is if a bracket follows it.
func testKind(name string) TestKind {
	switch name {
	case "node":
		return NodeTest
	case "text":
		return TextTest
	case "comment":
		return CommentTest
	case "processing-instruction":
		return InstructionTest
	}
	return NameTest
}

// path parses steps. from holds the expression before them, if there is one.
func (p *parser) path(start int, from []*Expr) *Expr {
	e := &Expr{Kind: Path, Args: from, Absolute: from == nil && p.atSlash()}
	if !p.atSlash() {
		e.Steps = append(e.Steps, p.step(false))
	}
	for p.atSlash() {
		deep := p.token.text == "//"
		p.advance()
		isRootAlone := e.Absolute && len(e.Steps) == 0 && !deep && !p.atStep()
		if isRootAlone {
			break
		}
		e.Steps = append(e.Steps, p.step(deep))
	}
	e.Span = Span{start, p.end}
	return e
}

func (p *parser) step(deep bool) Step {
	s := Step{Span: p.token.Span, Deep: deep, Test: Test{Kind: NodeTest}}
	switch {
	case p.accept("."):
		s.Axis = Self
	case p.accept(".."):
		s.Axis = Parent
	default:
		s.Axis = p.axis()
		s.Test = p.test()
	}
	s.Predicates = p.predicates()
	s.End = p.end
	return s
}

func (p *parser) axis() Axis {
	if p.accept("@") {
		return Attribute
	}
	if p.token.kind != nameToken || p.afterNext() != "::" {
		return Child
	}
	name := p.token.text
	index := slices.Index(axisNames(), name)
	if index < 0 {
		p.failf(p.token.Start, "there is no axis %s%s", message.Quote(name), message.Hint(name, axisNames()))
		return Child
	}
	p.advance()
	p.expect("::")
	return Axis(index)
}

func (p *parser) test() Test {
	name := p.token
	if name.kind != nameToken {
		p.expected("a name")
	}
	p.advance()
	if !p.accept("(") {
		return Test{Kind: NameTest, Name: name.text}
	}
	test := Test{Kind: testKind(name.text)}
	switch {
	case test.Kind == NameTest:
		p.failf(name.Start, "a function cannot be a step; put the path in its brackets")
	case test.Kind == InstructionTest && p.token.kind == stringToken:
		test.Name = p.quoted()
	case test.Kind == InstructionTest:
		test.Name = "*"
	}
	p.expect(")")
	return test
}

func (p *parser) predicates() []*Expr {
	var predicates []*Expr
	for p.accept("[") {
		predicates = append(predicates, p.expression(loosest))
		p.expect("]")
	}
	return predicates
}
