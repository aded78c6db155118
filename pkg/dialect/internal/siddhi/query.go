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

// query reads a query in either syntax, whose clauses differ only in their
// order. It stops at the first construct that needs more than one event.
func (p *parser) query() (*query, *mapping.Diagnostic) {
	q := new(query)
	start := p.pos
	for p.kind != endToken && !p.is(";") {
		if what := p.statefulClause(q); what != "" {
			return nil, cannotRun(p.pos, what)
		}
		found, refused := p.clause(q)
		if refused != nil {
			return nil, refused
		}
		if found {
			continue
		}
		// The semicolon may be left out before the next statement.
		if !q.hasBothEnds() || !p.is("@", "from", "insert", "define", "create") {
			p.unexpected(`the next clause or ";"`)
		}
		return q, nil
	}
	if !q.hasBothEnds() {
		p.failAt(start, "a query needs both from and insert into")
	}
	return q, nil
}

func (q *query) hasBothEnds() bool { return q.from.text != "" && q.into.text != "" }

// clause reads a clause, if one comes next that the query can still take.
func (p *parser) clause(q *query) (found bool, refused *mapping.Diagnostic) {
	switch {
	case q.from.text == "" && p.accept("from"):
		return true, p.input(q)
	case q.into.text == "" && p.accept("insert"):
		return true, p.target(q)
	case q.columns == nil && p.accept("select"):
		p.selection(q)
	case p.accept("where"):
		q.filters = append(q.filters, p.expression(0))
	case q.having == nil && p.accept("having"):
		q.having = p.expression(0)
	default:
		return false, nil
	}
	return true, nil
}

// target reads what follows insert.
func (p *parser) target(q *query) *mapping.Diagnostic {
	if p.is("expired") {
		return cannotRun(p.pos, "expired events")
	}
	p.accept("all", "current")
	p.accept("events")
	p.expect("into")
	if p.is("#", "!") {
		return cannotRun(p.pos, "an inner stream or a fault stream")
	}
	q.into = p.name("the stream to insert into")
	return nil
}

// statefulClause names the clause at the current token, if evmap cannot run it.
func (p *parser) statefulClause(q *query) string {
	joinsInputs := p.is("->", "=") || p.is(",", "and", "or", "for") && q.columns == nil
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
	case joinsInputs && q.from.text != "":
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
			q.filters = append(q.filters, p.expression(0))
			if p.is("in") {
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
		c.name = c.value.token
		if p.accept("as") {
			c.name = p.name("a name")
		} else if c.value.kind != attributeNode {
			// Its own fault, such as being an aggregate, says more than the lack of a name.
			c.name.text = ""
		}
		q.columns = append(q.columns, c)
	}
}
