package expr

import (
	"github.com/evmap/evmap/pkg/internal/data/number"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
)

func numberFunctions() []Function {
	return []Function{
		{
			Name: "round", Params: "x, places?", result: value.NumberType,
			Help: "Rounded to exactly that many decimal places, with a half away from zero.",
			Examples: examples(
				`2.675 | round(2)`, `2.68`,
				`3 | round(2)`, `3.00`,
				`-2.5 | round`, `-3`,
				`1250 | round(-2)`, `1300`,
			),
			build: func(c *call) Expr { return c.rounded(number.HalfAway) },
		},
		{
			Name: "trunc", Params: "x, places?", result: value.NumberType,
			Help:     "Rounded towards zero.",
			Examples: examples(`-2.7 | trunc`, `-2`, `1.239 | trunc(2)`, `1.23`),
			build:    func(c *call) Expr { return c.rounded(number.ToZero) },
		},
		{
			Name: "floor", Params: "x, places?", result: value.NumberType,
			Help:     "Rounded down.",
			Examples: examples(`-2.1 | floor`, `-3`),
			build:    func(c *call) Expr { return c.rounded(number.Floor) },
		},
		{
			Name: "ceil", Params: "x, places?", result: value.NumberType,
			Help:     "Rounded up.",
			Examples: examples(`2.1 | ceil`, `3`),
			build:    func(c *call) Expr { return c.rounded(number.Ceiling) },
		},
		{
			Name: "abs", Params: "x",
			Help:     "Without its sign.",
			Examples: examples(`'-1.5' | abs`, `1.5`),
			build: func(c *call) Expr {
				x := c.asNumber(c.arg(0))
				return c.fromNumber(func() (number.Decimal, bool) {
					d, ok := x()
					if d.Sign() < 0 {
						d = d.Neg()
					}
					return d, ok
				}, 0)
			},
		},
		{
			Name: "sum", Params: "list", result: value.NumberType,
			Help:     "The total of the items that are not null.",
			Examples: examples(`[0.1, '0.2', null] | sum`, `0.3`, `[] | sum`, `0`),
			build: func(c *call) Expr {
				return c.onList(func(items []value.Member) value.Value {
					total, _ := c.total(items)
					return c.numberValue(total, 0)
				})
			},
		},
		{
			Name: "avg", Params: "list", result: value.NumberType,
			Help:     "The mean of the items that are not null.",
			Examples: examples(`[1, 2, null] | avg`, `1.5`, `[] | avg`, `null`),
			build: func(c *call) Expr {
				return c.onList(func(items []value.Member) value.Value {
					total, count := c.total(items)
					if mean, err := number.Div(total, number.FromInt(count)); err == nil {
						return c.numberValue(mean, 0)
					} else if count > 0 {
						return c.Frame.Fail(err)
					}
					return value.NewNull()
				})
			},
		},
		{
			Name: "min", Params: "list, …",
			Help:     "The least item of a list, or the least of several arguments. Null is passed over.",
			Examples: examples(`['10', '9'] | min`, `"9"`, `min(3, null, 2)`, `2`),
			build:    func(c *call) Expr { return c.extreme(-1) },
		},
		{
			Name: "max", Params: "list, …",
			Help:     "The greatest item of a list, or the greatest of several arguments. Null is passed over.",
			Examples: examples(`['2024-01-31', '2024-02-01'] | max`, `"2024-02-01"`, `[] | max`, `null`),
			build:    func(c *call) Expr { return c.extreme(1) },
		},
	}
}

func (c *call) intValue(n int) value.Value { return c.numberValue(number.FromInt(n), 0) }

func (c *call) rounded(how number.Rounding) Expr {
	x, places := c.asNumber(c.arg(0)), c.count(1, 0)
	return Expr{Eval: func() value.Value {
		d, hasNumber := x()
		n, hasPlaces := places()
		switch {
		case !hasNumber || !hasPlaces:
			return value.NewNull()
		case max(n, -n) > number.MaxDigits:
			return c.Frame.Fail(number.ErrTooManyDigits)
		}
		return c.numberValue(d.Round(n, how), n)
	}}
}

// total returns the sum and the number of the items that are not null.
func (c *call) total(items []value.Member) (sum number.Decimal, count int) {
	for _, item := range items {
		if d, ok := c.convert.decimal(item.Value); ok {
			var err error
			sum, err = number.Add(sum, d)
			if err != nil {
				c.Frame.Fail(err)
			}
			count++
		}
	}
	return sum, count
}

// extreme builds min or max, by the sign of the comparison that replaces the best so far.
func (c *call) extreme(better int) Expr {
	if c.has(1) {
		c.node = &syntax.Node{Args: []*syntax.Node{{Kind: syntax.ListNode, Args: c.node.Args}}}
	}
	return c.onList(func(items []value.Member) value.Value {
		best := value.NewNull()
		for _, item := range items {
			if isEmpty(item.Value) {
				continue
			}
			if sign, _ := c.convert.order(item.Value, best); best.IsNull() || sign == better {
				best = item.Value
			}
		}
		return best
	})
}
