package translate

import (
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
	"github.com/evmap/evmap/pkg/mapping"
)

// Term is an expression that knows how tightly it binds, so that it is put in
// parentheses only where it needs them.
type Term struct {
	Text  string
	Type  Type
	slack int // 0 for a name, literal or call; more for each looser operator
}

const (
	product = 1 + iota
	sum
	comparison
	negation
	conjunction
	disjunction
	conditional
)

// MaxDepth bounds the nesting of a dialect's expressions, and MaxLength what they are translated into.
const (
	MaxDepth  = 100
	MaxLength = 1 << 20
)

func (t Term) within(slack int) string {
	if t.slack > slack {
		return "(" + t.Text + ")"
	}
	return t.Text
}

// Operand returns the text of t as it can stand before a | or a dot.
func (t Term) Operand() string { return t.within(0) }

// Literal returns the value of a term that is a literal, and Missing for any other.
func (t Term) Literal() value.Value {
	if t.slack > product { // no literal is that loose, and such a term may be long
		return value.Value{}
	}
	tree, err := syntax.Parse(mapping.Expr{Text: t.Text})
	if err != nil || tree.Kind != syntax.LiteralNode {
		return value.Value{}
	}
	return tree.Value
}

// Binary joins two terms with one of evmap's operators. kind is the type of the result.
func Binary(kind Type, left Term, operator string, right Term) Term {
	slack := comparison
	switch operator {
	case "*", "/", "%":
		slack = product
	case "+", "-":
		slack = sum
	case "and":
		slack = conjunction
	case "or":
		slack = disjunction
	}
	leftSlack := slack
	if slack == comparison { // comparisons do not chain
		leftSlack--
	}
	return Term{left.within(leftSlack) + " " + operator + " " + right.within(slack-1), kind, slack}
}

// Test is Binary for an operator that gives a bool.
func Test(left Term, operator string, right Term) Term { return Binary(Bool, left, operator, right) }

// Not returns the opposite of a condition.
func Not(t Term) Term { return Term{"not " + t.Operand(), Bool, negation} }

// Negate returns a number with the other sign.
func Negate(t Term) Term { return Term{"-" + t.Operand(), t.Type, product} }

// Choose returns the term that picks one of two by a condition.
func Choose(condition, then, otherwise Term) Term {
	text := condition.within(disjunction) + " ? " + then.within(disjunction) + " : " + otherwise.Text
	return Term{text, then.Type, conditional}
}

// Apply returns the call of a function that gives the type kind.
func Apply(kind Type, function string, args ...Term) Term {
	return Term{Text: Call(function, Texts(args)...), Type: kind}
}

// Texts returns the text of each term.
func Texts(terms []Term) []string {
	texts := make([]string, len(terms))
	for i, term := range terms {
		texts[i] = term.Text
	}
	return texts
}
