package expr

import (
	"slices"

	"github.com/evmap/evmap/pkg/internal/data/number"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
)

// operand is a number in a calculation. It is a tree and no closure, because a
// call that goes to several functions in turn takes longer than the arithmetic.
// The first of its parts that is set gives the number.
type operand struct {
	constant *number.Decimal

	operator    byte
	left, right *operand

	compute func() (number.Decimal, bool)

	Expr
	*converter
}

// get reports false for null.
func (o *operand) get() (number.Decimal, bool) {
	if o.constant != nil {
		return *o.constant, true
	}
	return o.calculate()
}

func (o *operand) calculate() (number.Decimal, bool) {
	switch {
	case o.operator != 0:
	case o.compute != nil:
		return o.compute()
	case o.Slot > 0 && o.Slots[o.Slot-1].Kind() == value.Number:
		return o.checked(number.Parse(o.Slots[o.Slot-1].Raw()))
	default:
		return o.decimal(o.Eval())
	}
	x, hasLeft := o.left.get()
	y, hasRight := o.right.get()
	if !hasLeft || !hasRight {
		return x, false
	}
	switch o.operator {
	case '+':
		return o.checked(number.Add(x, y))
	case '-':
		return o.checked(number.Sub(x, y))
	case '*':
		return o.checked(number.Mul(x, y))
	case '/':
		return o.checked(number.Div(x, y))
	}
	return o.checked(number.Mod(x, y))
}

func (c *Compiler) operand(e Expr) *operand {
	if e.number != nil {
		return e.number
	}
	if e.constant && e.Type == value.NumberType {
		if d, err := number.Parse(e.Eval().Raw()); err == nil {
			return &operand{constant: &d}
		}
	}
	return &operand{Expr: e, converter: c.converter()}
}

// asNumber returns the function that gives e as a number, or false for null.
func (c *Compiler) asNumber(e Expr) func() (number.Decimal, bool) { return c.operand(e).get }

// fromNumber returns the expression for a computed number, written with at least the given decimal places.
func (c *Compiler) fromNumber(compute func() (number.Decimal, bool), places int) Expr {
	return c.fromOperand(&operand{compute: compute}, places)
}

func (c *Compiler) fromOperand(o *operand, places int) Expr {
	a := c.Frame.Arena
	return Expr{Type: value.NumberType, number: o, Eval: func() value.Value {
		d, ok := o.calculate()
		if !ok {
			return value.NewNull()
		}
		return value.NewNumber(a.Keep(d.Append(a.Buffer(), places)))
	}}
}

func (c *Compiler) arithmetic(n *syntax.Node) Expr {
	var operands []*operand
	for _, arg := range n.Args {
		e := c.compile(arg)
		if n.Name == "+" && e.constant && e.Type == value.StringType && !value.IsNumber(e.Eval().Raw()) {
			c.faultf(n, "+ never joins text; use concat(a, b), or put both placeholders in one string")
		}
		operands = append(operands, c.operand(e))
	}
	operator := n.Name[0]
	if n.Name == "negate" {
		operator = '-'
		operands = slices.Insert(operands, 0, &operand{constant: new(number.Decimal)})
	}
	result := &operand{operator: operator, left: operands[0], right: operands[1], converter: c.converter()}
	return c.fromOperand(result, 0)
}
