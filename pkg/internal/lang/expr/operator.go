package expr

import (
	"slices"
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

// fromNumber returns the expression for a computed number, written with at least the given decimal places.
func (c *Compiler) fromNumber(compute func() (number.Decimal, bool), places int) Expr {
	a := c.Frame.Arena
	return Expr{Type: value.NumberType, number: compute, Eval: func() value.Value {
		d, ok := compute()
		if !ok {
			return value.NewNull()
		}
		return value.NewNumber(a.Keep(d.Append(a.Buffer(), places)))
	}}
}

// asNumber returns e as an operand of arithmetic.
func (c *Compiler) asNumber(e Expr) func() (number.Decimal, bool) {
	if e.number != nil {
		return e.number
	}
	convert := c.converter()
	if e.constant && e.Type == value.NumberType {
		if d, err := number.Parse(e.Eval().Raw()); err == nil {
			return func() (number.Decimal, bool) { return d, true }
		}
	}
	f, slot, eval := c.Frame, e.Slot-1, e.Eval
	return func() (number.Decimal, bool) {
		if slot >= 0 && f.Slots[slot].Kind() == value.Number { // the usual case, in one call
			if d, err := number.Parse(f.Slots[slot].Raw()); err == nil {
				return d, true
			}
		}
		return convert.decimal(eval())
	}
}

func (c *Compiler) arithmetic(n *syntax.Node) Expr {
	var operands []func() (number.Decimal, bool)
	for _, arg := range n.Args {
		e := c.compile(arg)
		if n.Name == "+" && e.constant && e.Type == value.StringType && !value.IsNumber(e.Eval().Raw()) {
			c.faultf(n, "+ never joins text; use concat(a, b), or put both placeholders in one string")
		}
		operands = append(operands, c.asNumber(e))
	}
	operation := number.Sub
	switch n.Name {
	case "negate":
		operands = slices.Insert(operands, 0, c.asNumber(constant(value.NewNumber("0"))))
	case "+":
		operation = number.Add
	case "*":
		operation = number.Mul
	case "/":
		operation = number.Div
	case "%":
		operation = number.Mod
	}
	f, left, right := c.Frame, operands[0], operands[1]
	return c.fromNumber(func() (number.Decimal, bool) {
		x, hasLeft := left()
		y, hasRight := right()
		if !hasLeft || !hasRight {
			return x, false
		}
		result, err := operation(x, y)
		if err != nil {
			f.Fail(err)
		}
		return result, err == nil
	}, 0)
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
		x, y := c.asNumber(left), c.asNumber(right)
		return func() truth {
			a, hasLeft := x()
			if b, hasRight := y(); hasLeft && hasRight {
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
