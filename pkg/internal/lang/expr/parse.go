package expr

import (
	"slices"
	"strconv"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/mapping"
)

type nodeKind uint8

const (
	literalNode  nodeKind = iota // value
	pathNode                     // steps, from the variable name or else from args[0]
	callNode                     // the function name, with args
	operatorNode                 // the operator name, with one to three args
	listNode                     // args
	objectNode                   // args, under keys
)

// Variables that have no name in the text.
const (
	here  = "." // where a path without one starts: the event, or the item in a filter
	event = ""  // $
)

// node is a parsed expression.
type node struct {
	kind       nodeKind
	name       string
	value      value.Value
	args       []*node
	keys       []string
	steps      []step
	up         int // how many more times $parent follows $parent
	at         int // where a fault in it is shown
	start, end int
	piped      bool // written x | f, outside parentheses
}

type stepKind uint8

const (
	keyStep    stepKind = iota // .name
	indexStep                  // [0]
	itemsStep                  // [*]
	filterStep                 // [qty > 1]
	deepStep                   // ..name
	valuesStep                 // .*
	// The steps of other path languages that evmap's own cannot spell.
	keyOrIndexStep // GJSON's .0
	membersStep    // JSONPath's [*]
	wholeStep      // stays where it is, and keeps each from taking a list apart
)

type step struct {
	kind   stepKind
	key    string
	index  int
	filter *node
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

func parse(source mapping.Expr) (*node, error) {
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
	found, hint := value.Quote(p.text[p.token.start:p.token.end]), ""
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

func (p *parser) operator(name string, at, start int, args ...*node) *node {
	return &node{kind: operatorNode, name: name, args: args, at: at, start: start, end: p.previousEnd}
}

func (p *parser) expression() *node {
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
	return p.operator("?", at, condition.start, condition, yes, p.expression())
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

func (p *parser) binary(level int) *node {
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
			left = p.operator("not", at, left.start, p.operator("in", at, left.start, left, right))
		} else {
			left = p.operator(name, at, left.start, left, right)
		}
	}
}

// checkPipe refuses a * b | round(2), which reads as if it rounded the product.
// Operands that each have their own conversion cannot be misread.
func (p *parser) checkPipe(left, right *node) {
	converts := slices.Contains([]string{"int", "number", "default", "length"}, right.name)
	if right.piped && (left == nil || !left.piped || !converts) {
		p.failAt(right.at, "| binds tighter than arithmetic, so %s applies to %s alone; add parentheses around what it should apply to",
			right.name, value.Quote(p.text[right.start:right.args[0].end]))
	}
}

func (p *parser) unary(level int) *node {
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

func (p *parser) primary() *node {
	t := p.token
	n := &node{at: t.start, start: t.start}
	switch {
	case p.is(".."):
		n.kind, n.name = pathNode, here
		return n
	case p.is("."):
		p.failAt(t.start, "a path does not begin with a dot: write a.b, or $ for the whole event")
	case p.accept("("):
		inner := p.expression()
		p.expect(")")
		inner.piped, inner.start, inner.end = false, t.start, p.previousEnd
		if inner.kind != pathNode {
			return inner
		}
		n.kind, n.args = pathNode, []*node{inner} // so that further steps apply to a list as a whole
	case p.accept("["):
		n.kind, n.args = listNode, p.list("]")
	case p.is("{"):
		p.object(n)
	case p.accept("-"):
		n.value = value.NewNumber("-" + p.token.text)
		p.advance()
	case p.is("true", "false", "null"):
		n.value = value.FromJSON(t.text)
		p.advance()
	case t.kind == numberToken:
		n.value = value.NewNumber(t.text)
		p.advance()
	case t.kind == stringToken:
		n.value = value.NewString(t.text)
		p.advance()
	case t.kind == variableToken:
		n.kind, n.name = pathNode, t.text
		p.advance()
	case p.accept("@"):
		n.kind, n.name = pathNode, here
	case t.kind == quotedToken || t.kind == nameToken && !isKeyword(t.text):
		if p.advance(); t.kind == nameToken && p.accept("(") {
			n.kind, n.name, n.args = callNode, t.text, p.list(")")
		} else {
			n.kind, n.name, n.steps = pathNode, here, []step{{key: t.text}}
		}
	default:
		p.unexpected("a value")
	}
	n.end = p.previousEnd
	return n
}

func (p *parser) list(closer string) []*node {
	var items []*node
	for !p.is(closer) && p.err == nil {
		if items = append(items, p.expression()); !p.accept(",") {
			break
		}
	}
	p.expect(closer)
	return items
}

func (p *parser) object(n *node) {
	n.kind = objectNode
	p.colons++
	for p.advance(); !p.is("}") && p.err == nil; {
		if kind := p.token.kind; kind != nameToken && kind != quotedToken && kind != stringToken {
			p.unexpected("a key")
		} else if slices.Contains(n.keys, p.token.text) {
			p.failAt(p.token.start, "the key %s is given twice", value.Quote(p.token.text))
		}
		n.keys = append(n.keys, p.token.text)
		p.advance()
		p.expect(":")
		if n.args = append(n.args, p.expression()); !p.accept(",") {
			break
		}
	}
	p.colons--
	p.expect("}")
}

// postfix reads the steps, method calls and pipes that follow n.
func (p *parser) postfix(n *node) *node {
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
			n = p.withStep(n, step{kind: valuesStep})
		case sign == "." && name.kind == variableToken && name.text == "parent" && n.kind == pathNode && n.name == "parent" && n.steps == nil:
			p.advance()
			n.up, n.end = n.up+1, p.previousEnd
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
func (p *parser) named(n *node, sign string, name token) *node {
	switch {
	case sign == "..":
		return p.withStep(n, step{kind: deepStep, key: name.text})
	case sign == "." && (!p.is("(") || name.kind != nameToken):
		return p.withStep(n, step{key: name.text})
	}
	call := &node{kind: callNode, name: name.text, args: []*node{n}, at: name.start, start: n.start, piped: sign == "|" || n.piped}
	if p.accept("(") {
		call.args = append(call.args, p.list(")")...)
	}
	call.end = p.previousEnd
	return call
}

func (p *parser) withStep(n *node, s step) *node {
	if n.kind != pathNode {
		n = &node{kind: pathNode, args: []*node{n}, at: n.at, start: n.start}
	}
	n.steps, n.end = append(n.steps, s), p.previousEnd
	return n
}

// bracket reads what stands between [ and ] in a path.
func (p *parser) bracket() step {
	defer p.expect("]")
	if p.accept("*") {
		return step{kind: itemsStep}
	}
	if p.is("]") {
		p.failAt(p.token.start, "write [*] for all items")
	}
	inner := p.expression()
	switch {
	case inner.kind != literalNode:
		return step{kind: filterStep, filter: inner}
	case inner.value.Kind() == value.String:
		return step{key: inner.value.Raw()}
	}
	index, err := strconv.Atoi(inner.value.Raw())
	if err != nil {
		p.failAt(inner.start, "an index is a whole number")
	}
	return step{kind: indexStep, index: index}
}

// spell returns steps as a path writes them, for messages.
func spell(steps []step) string {
	var b strings.Builder
	for _, s := range steps {
		switch s.kind {
		case keyStep, keyOrIndexStep:
			b.WriteString("." + Key(s.key))
		case deepStep:
			b.WriteString(".." + Key(s.key))
		case valuesStep:
			b.WriteString(".*")
		case indexStep:
			b.WriteString("[" + strconv.Itoa(s.index) + "]")
		default:
			b.WriteString("[*]")
		}
	}
	if text := b.String(); !strings.HasPrefix(text, "..") {
		return strings.TrimPrefix(text, ".")
	}
	return b.String()
}
