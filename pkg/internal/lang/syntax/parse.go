// Package syntax parses expressions, paths and templates into trees that know their place in the text.
package syntax

import (
	"slices"
	"strconv"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/text/message"
	"github.com/evmap/evmap/pkg/mapping"
)

type NodeKind uint8

const (
	LiteralNode  NodeKind = iota // value
	PathNode                     // steps, from the variable name or else from args[0]
	CallNode                     // the function name, with args
	OperatorNode                 // the operator name, with one to three args
	ListNode                     // args
	ObjectNode                   // args, under keys
)

// Variables that have no name in the text.
const (
	Here  = "." // where a path without one starts: the event, or the item in a filter
	Event = ""  // $
)

// node is a parsed expression.
type Node struct {
	Kind       NodeKind
	Name       string
	Value      value.Value
	Args       []*Node
	Keys       []string
	Steps      []Step
	Up         int // how many more times $parent follows $parent
	At         int // where a fault in it is shown
	Start, End int
	piped      bool // written x | f, outside parentheses
}

type StepKind uint8

const (
	KeyStep    StepKind = iota // .name
	IndexStep                  // [0]
	ItemsStep                  // [*]
	FilterStep                 // [qty > 1]
	DeepStep                   // ..name
	ValuesStep                 // .*
	// The steps of other path languages that evmap's own cannot spell.
	KeyOrIndexStep // GJSON's .0
	MembersStep    // JSONPath's [*]
	WholeStep      // stays where it is, and keeps each from taking a list apart
)

type Step struct {
	Kind   StepKind
	Key    string
	Index  int
	Filter *Node
}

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
	found, hint := message.Quote(p.text[p.token.start:p.token.end]), ""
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
	if p.depth++; p.depth > maxNesting {
		p.failAt(p.token.start, "the expression is nested more than %d levels deep", maxNesting)
	}
}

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
		if p.advance(); name == "not" {
			p.expect("in")
		}
		right := p.binary(level + 1)
		if level >= sumLevel {
			p.checkPipe(left, right)
		}
		if name == "not" {
			left = p.operator("not", at, left.Start, p.operator("in", at, left.Start, left, right))
		} else {
			left = p.operator(name, at, left.Start, left, right)
		}
	}
}

// checkPipe refuses a * b | round(2), which reads as if it rounded the product.
// Operands that each have their own conversion cannot be misread.
func (p *parser) checkPipe(left, right *Node) {
	converts := slices.Contains([]string{"int", "number", "default", "length"}, right.Name)
	if right.piped && (left == nil || !left.piped || !converts) {
		p.failAt(right.At, "| binds tighter than arithmetic, so %s applies to %s alone; add parentheses around what it should apply to",
			right.Name, message.Quote(p.text[right.Start:right.Args[0].End]))
	}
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

func startsWithDigit(text string) bool { return text != "" && text[0]-'0' <= 9 }

func (p *parser) primary() *Node {
	t := p.token
	n := &Node{At: t.start, Start: t.start}
	switch {
	case p.is(".."):
		n.Kind, n.Name = PathNode, Here
		return n
	case p.is("."):
		p.failAt(t.start, "a path does not begin with a dot: write a.b, or $ for the whole event")
	case p.accept("("):
		inner := p.expression()
		p.expect(")")
		inner.piped, inner.Start, inner.End = false, t.start, p.previousEnd
		if inner.Kind != PathNode {
			return inner
		}
		n.Kind, n.Args = PathNode, []*Node{inner} // so that further steps apply to a list as a whole
	case p.accept("["):
		n.Kind, n.Args = ListNode, p.list("]")
	case p.is("{"):
		p.object(n)
	case p.accept("-"):
		n.Value = value.NewNumber("-" + p.token.text)
		p.advance()
	case p.is("true", "false", "null"):
		n.Value = value.FromJSON(t.text)
		p.advance()
	case t.kind == numberToken:
		n.Value = value.NewNumber(t.text)
		p.advance()
	case t.kind == stringToken:
		n.Value = value.NewString(t.text)
		p.advance()
	case t.kind == variableToken:
		n.Kind, n.Name = PathNode, t.text
		p.advance()
	case p.accept("@"):
		n.Kind, n.Name = PathNode, Here
	case t.kind == quotedToken || t.kind == nameToken && !isKeyword(t.text):
		if p.advance(); t.kind == nameToken && p.accept("(") {
			n.Kind, n.Name, n.Args = CallNode, t.text, p.list(")")
		} else {
			n.Kind, n.Name, n.Steps = PathNode, Here, []Step{{Key: t.text}}
		}
	default:
		p.unexpected("a value")
	}
	n.End = p.previousEnd
	return n
}

func (p *parser) list(closer string) []*Node {
	var items []*Node
	for !p.is(closer) && p.err == nil {
		if items = append(items, p.expression()); !p.accept(",") {
			break
		}
	}
	p.expect(closer)
	return items
}

func (p *parser) object(n *Node) {
	n.Kind = ObjectNode
	p.colons++
	for p.advance(); !p.is("}") && p.err == nil; {
		if kind := p.token.kind; kind != nameToken && kind != quotedToken && kind != stringToken {
			p.unexpected("a key")
		} else if slices.Contains(n.Keys, p.token.text) {
			p.failAt(p.token.start, "the key %s is given twice", message.Quote(p.token.text))
		}
		n.Keys = append(n.Keys, p.token.text)
		p.advance()
		p.expect(":")
		if n.Args = append(n.Args, p.expression()); !p.accept(",") {
			break
		}
	}
	p.colons--
	p.expect("}")
}

// postfix reads the steps, method calls and pipes that follow n.
func (p *parser) postfix(n *Node) *Node {
	defer func(depth int) { p.depth = depth }(p.depth)
	for p.is(".", "..", "[", "|") {
		p.nest()
		sign := p.token.text
		p.advance()
		name := p.token
		switch {
		case sign == "[":
			n = p.withStep(n, p.bracket())
		case sign == "." && p.accept("*"):
			n = p.withStep(n, Step{Kind: ValuesStep})
		case sign == "." && name.kind == variableToken && name.text == "parent" && n.Kind == PathNode && n.Name == "parent" && n.Steps == nil:
			p.advance()
			n.Up, n.End = n.Up+1, p.previousEnd
		case name.kind != nameToken && (name.kind != quotedToken || sign == "|"):
			p.unexpected("a name after " + sign)
		default:
			p.advance()
			n = p.named(n, sign, name)
		}
	}
	return n
}

// named reads what the name after a dot, two dots or a pipe stands for.
func (p *parser) named(n *Node, sign string, name token) *Node {
	switch {
	case sign == "..":
		return p.withStep(n, Step{Kind: DeepStep, Key: name.text})
	case sign == "." && (!p.is("(") || name.kind != nameToken):
		return p.withStep(n, Step{Key: name.text})
	}
	call := &Node{Kind: CallNode, Name: name.text, Args: []*Node{n}, At: name.start, Start: n.Start, piped: sign == "|" || n.piped}
	if p.accept("(") {
		call.Args = append(call.Args, p.list(")")...)
	}
	call.End = p.previousEnd
	return call
}

func (p *parser) withStep(n *Node, s Step) *Node {
	if n.Kind != PathNode {
		n = &Node{Kind: PathNode, Args: []*Node{n}, At: n.At, Start: n.Start}
	}
	n.Steps, n.End = append(n.Steps, s), p.previousEnd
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

// spell returns steps as a path writes them, for messages.
func Spell(steps []Step) string {
	var b strings.Builder
	for _, s := range steps {
		switch s.Kind {
		case KeyStep, KeyOrIndexStep:
			b.WriteString("." + Key(s.Key))
		case DeepStep:
			b.WriteString(".." + Key(s.Key))
		case ValuesStep:
			b.WriteString(".*")
		case IndexStep:
			b.WriteString("[" + strconv.Itoa(s.Index) + "]")
		default:
			b.WriteString("[*]")
		}
	}
	if text := b.String(); !strings.HasPrefix(text, "..") {
		return strings.TrimPrefix(text, ".")
	}
	return b.String()
}
