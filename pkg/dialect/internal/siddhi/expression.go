package siddhi

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/evmap/evmap/pkg/dialect/internal/translate"
	"github.com/evmap/evmap/pkg/internal/data/number"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

type term = translate.Term

// scope translates the expressions of one query.
type scope struct {
	*builder
	query      *query
	attributes []attribute // nil if the stream lists none, so that any name will do
}

func literal(text string) term { return term{Text: syntax.Literal(text), Type: translate.String} }

func null() term { return term{Text: "null"} }

func (s *scope) term(n *node) term {
	var t term
	switch n.kind {
	case literalNode:
		t = s.literal(n.token)
	case attributeNode:
		t = s.attribute(n)
	case callNode:
		t = s.call(n)
	default:
		t = s.operator(n)
	}
	if len(t.Text) > translate.MaxLength {
		return s.faultf(n, "this expression is too long")
	}
	return t
}

// faultf reports a fault in n, and returns a term to go on with.
func (s *scope) faultf(n *node, format string, args ...any) term {
	s.faults.Addf(n.token.pos, format, args...)
	return null()
}

func (s *scope) literal(t token) term {
	text := s.expand(t.text, t.pos)
	switch {
	case t.kind == stringToken:
		return literal(text)
	case t.is("null"):
		return null()
	case t.kind == wordToken:
		return term{Text: strings.ToLower(text), Type: translate.Bool}
	}
	digits := strings.TrimRight(text, "fFdDlL")
	kind := translate.Int
	switch suffix := strings.ToLower(text[len(digits):]); {
	case suffix == "f":
		kind = translate.Float
	case suffix == "d" || strings.ContainsAny(digits, ".eE"):
		kind = translate.Double
	default:
		if _, err := strconv.ParseInt(digits, 10, 32); err != nil || suffix == "l" {
			kind = translate.Long
		}
	}
	digits, ok := number.Notation{}.Read(new(value.Arena), digits)
	if !ok {
		s.faults.Addf(t.pos, "%s is not a number", message.Quote(text))
	}
	return term{Text: cmp.Or(digits, "0"), Type: kind}
}

func (s *scope) attribute(n *node) term {
	name := n.token.text
	if n.qualifier != "" && n.qualifier != s.query.from.text && n.qualifier != s.query.alias.text {
		return s.faultf(n, "the query reads %s, not %s", s.query.from.text, n.qualifier)
	}
	if at := indexOf(s.attributes, name); at >= 0 {
		return term{Text: syntax.Key(name), Type: s.attributes[at].kind}
	}
	if s.attributes != nil {
		return s.faultf(n, "there is no attribute %s", withHint(name, names(s.attributes)))
	}
	return term{Text: syntax.Key(name)}
}

// withHint returns a name that is not among the known, and what may have been meant, for a message.
func withHint(name string, known []string) string {
	return message.Quote(name) + message.HintOrList(name, known)
}

// compatible reports whether a value of one type can be compared with, or stand for, one of the other.
func compatible(a, b translate.Type) bool {
	return a == b || a == translate.Any || b == translate.Any || a.IsNumber() && b.IsNumber()
}

// condition translates what must be true or false. Null is false, also under not.
func (s *scope) condition(n *node) term {
	n.isCondition = true
	t := s.term(n)
	switch {
	case t.Type != translate.Bool && t.Type != translate.Any:
		return s.faultf(n, "a condition must be a bool, not of type %s", t.Type)
	case n.kind == attributeNode || n.kind == callNode:
		return translate.Test(t, "==", term{Text: "true"})
	}
	return t
}

func (s *scope) operator(n *node) term {
	operator := strings.ToLower(n.token.text)
	switch operator {
	case "not":
		return translate.Not(s.condition(n.args[0]))
	case "and", "or":
		return translate.Test(s.condition(n.args[0]), operator, s.condition(n.args[1]))
	case "is":
		return translate.Test(s.term(n.args[0]), "==", null())
	case "+", "-", "*", "/", "%":
		return s.arithmetic(n)
	}
	left, right := s.term(n.args[0]), s.term(n.args[1])
	if !compatible(left.Type, right.Type) {
		return s.faultf(n, "%s cannot compare the types %s and %s", operator, left.Type, right.Type)
	}
	t := translate.Test(left, strings.Replace(operator, "<>", "!=", 1), right)
	switch {
	case n.args[0].kind == literalNode || n.args[1].kind == literalNode:
	case operator == "==": // to Siddhi, one null is not equal to another
		t = translate.Test(t, "and", translate.Test(right, "!=", null()))
	case operator == "!=" || operator == "<>":
		t = translate.Test(t, "or", translate.Test(right, "==", null()))
	}
	return t
}

func (s *scope) arithmetic(n *node) term {
	var operands []term
	kind := translate.Int
	for _, arg := range n.args {
		t := s.term(arg)
		switch {
		case t.Type == translate.Any || kind == translate.Any:
			kind = translate.Any
		case t.Type.IsNumber():
			kind = translate.Wider(kind, t.Type)
		default:
			return s.faultf(n, "%s takes numbers, not the type %s", n.token.text, t.Type)
		}
		operands = append(operands, t)
	}
	if len(operands) == 1 {
		return translate.Negate(operands[0])
	}
	left, operator, right := operands[0], n.token.text, operands[1]
	if operator != "/" && operator != "%" {
		return translate.Binary(kind, left, operator, right)
	}
	return divide(kind, left, operator, right)
}

// divide returns a quotient or a remainder as Java has it, but null where the divisor is 0.
func divide(kind translate.Type, left term, operator string, right term) term {
	if divisor, err := strconv.ParseFloat(right.Literal().Raw(), 64); err != nil || divisor == 0 {
		right = translate.Apply(right.Type, "nullIf", right, term{Text: "0"}) // which makes the result null
	}
	switch t := translate.Binary(kind, left, operator, right); {
	case operator == "%" || kind != translate.Int && kind != translate.Long:
		return t
	case right.Type == translate.Int:
		return translate.Apply(kind, "trunc", t)
	}
	// With a long divisor, rounding the quotient could carry it up to the next whole number.
	whole := translate.Binary(kind, left, "-", translate.Binary(kind, left, "%", right))
	return translate.Binary(kind, whole, "/", right)
}
