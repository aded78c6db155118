package expr

import (
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/number"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// truth is the result of a condition.
type truth uint8

const (
	unknown truth = iota // null
	no
	yes
)

func truthOf(b bool) truth {
	if b {
		return yes
	}
	return no
}

func (c *Compiler) operator(n *syntax.Node) Expr {
	switch n.Name {
	case "+", "-", "*", "/", "%", "negate":
		return c.arithmetic(n)
	case "?":
		condition, then, otherwise := c.truth(n.Args[0]), c.compile(n.Args[1]), c.compile(n.Args[2])
		return Expr{Type: commonType(then, otherwise), Eval: func() value.Value {
			if condition() == yes {
				return then.Eval()
			}
			return otherwise.Eval()
		}}
	}
	condition := c.truth(n)
	return Expr{Type: value.BoolType, Eval: func() value.Value {
		if t := condition(); t != unknown {
			return value.NewBool(t == yes)
		}
		return value.NewNull()
	}}
}

// commonType returns the type that all the expressions give, or else AnyType.
func commonType(all ...Expr) value.Type {
	common := value.AnyType
	for _, e := range all {
		isInteger := common == value.IntType || common == value.Int32Type
		switch {
		case e.constant && e.Type == value.AnyType || e.neverReturns: // null fits every type
		case isInteger && isWholeConstant(e):
		case e.Type == value.AnyType || common != value.AnyType && common != e.Type:
			return value.AnyType
		default:
			common = e.Type
		}
	}
	return common
}

func isWholeConstant(e Expr) bool {
	return e.constant && e.Type == value.NumberType && !strings.ContainsAny(e.Eval().Raw(), ".eE")
}

// truth compiles n as a condition.
func (c *Compiler) truth(n *syntax.Node) func() truth {
	if n.Kind == syntax.OperatorNode {
		switch n.Name {
		case "and":
			return connective(c.truth(n.Args[0]), c.truth(n.Args[1]), no)
		case "or":
			return connective(c.truth(n.Args[0]), c.truth(n.Args[1]), yes)
		case "not":
			operand := c.truth(n.Args[0])
			return func() truth { return [...]truth{unknown: unknown, no: yes, yes: no}[operand()] }
		case "==", "!=", "<", "<=", ">", ">=", "in":
			return c.comparison(n)
		}
	}
	f, e := c.Frame, c.compile(n)
	if e.Type != value.AnyType && e.Type != value.BoolType {
		c.faultf(n, "a condition must be a bool, and %s is of type %s", message.Quote(c.textOf(n)), e.Type)
	}
	return func() truth {
		switch v := e.Eval().Scalar(); {
		case v.Kind() == value.Bool:
			return truthOf(v.IsTrue())
		case !v.IsNull():
			f.misfit(v, "is not a bool; compare it with something, or add | bool or | exists")
		}
		return unknown
	}
}

// connective is "and" or "or", by the value that decides it.
func connective(left, right func() truth, decisive truth) func() truth {
	return func() truth {
		l := left()
		if l == decisive {
			return l
		}
		if r := right(); r == decisive || l != unknown {
			return r
		}
		return unknown
	}
}

// outcomes returns what a comparison gives where its left side is less than, equal to and greater than its right.
func outcomes(operator string) [3]truth {
	return [3]truth{
		truthOf(operator == "!=" || operator[0] == '<'),
		truthOf(operator != "!=" && len(operator) == 2),
		truthOf(operator == "!=" || operator[0] == '>'),
	}
}

func (c *Compiler) comparison(n *syntax.Node) func() truth {
	left, convert := c.compile(n.Args[0]), c.converter()
	if n.Name == "in" {
		return convert.membership(left, c.holder(n.Args[1]))
	}
	c.compared = n.Args[1]
	right := c.compile(n.Args[1])
	accepts := outcomes(n.Name)
	if n.Name == "==" || n.Name == "!=" {
		return func() truth {
			if convert.equal(left.Eval(), right.Eval()) {
				return accepts[1]
			}
			return accepts[0]
		}
	}
	if left.Type == value.NumberType || right.Type == value.NumberType {
		x, y := c.operand(left), c.operand(right)
		return func() truth {
			a, hasLeft := x.get()
			if b, hasRight := y.get(); hasLeft && hasRight {
				return accepts[1+number.Compare(a, b)]
			}
			return no
		}
	}
	return func() truth {
		if sign, ok := convert.order(left.Eval(), right.Eval()); ok {
			return accepts[1+sign]
		}
		return no
	}
}
