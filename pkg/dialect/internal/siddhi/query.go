package siddhi

import (
	"strings"

	"github.com/evmap/evmap/pkg/mapping"
)

// query filters and projects the events of one stream into another.
type query struct {
	from, alias, into token
	filters           []*node
	columns           []column // nil for all attributes
	having            *node
}

type column struct {
	name  token
	value *node
}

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
}

// query reads a query in either syntax, whose clauses differ only in their
// order. It stops at the first construct that needs more than one event.
func (p *parser) query() (*query, *mapping.Diagnostic) {
	q, start := new(query), p.pos
	for p.kind != endToken && !p.is(";") {
		switch what := p.statefulClause(q); {
		case what != "":
			return nil, cannotRun(p.pos, what)
		case q.from.text == "" && p.accept("from"):
			if refused := p.input(q); refused != nil {
				return nil, refused
			}
		case q.into.text == "" && p.accept("insert"):
			if p.is("expired") {
				return nil, cannotRun(p.pos, "expired events")
			}
			p.accept("all", "current")
			p.accept("events")
			if p.expect("into"); p.is("#", "!") {
				return nil, cannotRun(p.pos, "an inner stream or a fault stream")
			}
			q.into = p.name("the stream to insert into")
		case q.columns == nil && p.accept("select"):
			p.selection(q)
		case p.accept("where"):
			q.filters = append(q.filters, p.expression(0))
		case q.having == nil && p.accept("having"):
			q.having = p.expression(0)
		default:
			if q.from.text == "" || q.into.text == "" || !p.is("@", "from", "insert", "define", "create") {
				p.unexpected(`the next clause or ";"`)
			}
			return q, nil
		}
	}
	if q.from.text == "" || q.into.text == "" {
		p.failAt(start, "a query needs both from and insert into")
	}
	return q, nil
}

// statefulClause names the clause at the current token, if evmap cannot run it.
func (p *parser) statefulClause(q *query) string {
	switch word := strings.ToLower(p.text); {
	case p.is("join", "left", "right", "full", "inner", "outer", "unidirectional"):
		return "a join"
	case p.is("window"):
		return "a window"
	case p.is("group", "order"):
		return word + " by"
	case p.is("output"):
		return "an output rate"
	case p.is("limit", "offset", "update", "delete", "return", "within", "per", "partition", "in"):
		return "a query with " + word
	case p.is("->", ",", "=", "and", "or", "for") && q.from.text != "" && q.columns == nil, p.is("->", "=") && q.from.text != "":
		return "a pattern or a sequence"
	}
	return ""
}

// input reads what follows from.
func (p *parser) input(q *query) *mapping.Diagnostic {
	switch {
	case p.is("every", "not", "("):
		return cannotRun(p.pos, "a pattern or a sequence")
	case p.is("#", "!"):
		return cannotRun(p.pos, "an inner stream or a fault stream")
	}
	q.from = p.name("the stream to read")
	for {
		switch at := p.pos; {
		case p.accept("["):
			if q.filters = append(q.filters, p.expression(0)); p.is("in") {
				return cannotRun(p.pos, "a look-up in a table")
			}
			p.expect("]")
		case p.accept("#"):
			if p.is("[") {
				continue
			}
			switch handler := p.elementText().value; {
			case strings.EqualFold(handler, "log"): // it passes events on as they are
				p.expect("(")
				p.list(")", func() { p.expression(0) })
			case strings.HasPrefix(strings.ToLower(handler), "window"):
				return cannotRun(at, "the window #"+handler)
			default:
				return cannotRun(at, "the stream processor #"+handler)
			}
		case p.accept("as"):
			q.alias = p.name("a name")
		default:
			return nil
		}
	}
}

func (p *parser) selection(q *query) {
	for more := !p.accept("*"); more; more = p.accept(",") {
		c := column{value: p.expression(0)}
		if c.name = c.value.token; p.accept("as") {
			c.name = p.name("a name")
		} else if c.value.kind != attributeNode {
			// Its own fault, such as being an aggregate, says more than the lack of a name.
			c.name.text = ""
		}
		q.columns = append(q.columns, c)
	}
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
			n.kind, n.args = operatorNode, []*node{p.unary()}
			return
		}
		if n = p.primary(); p.is("is") {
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
	case p.kind == stringToken || p.kind == numberToken || p.is("true", "false", "null"):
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
		n.qualifier, n.token = n.token.text, p.name("a name")
		n.token.pos = start
	}
	if p.accept("(") {
		if n.kind = callNode; !p.accept("*") {
			p.list(")", func() { n.args = append(n.args, p.expression(0)) })
		} else {
			p.expect(")")
		}
	}
	return n
}
