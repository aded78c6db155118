package expr

import (
	"strings"
	"unicode"

	"github.com/evmap/evmap/pkg/internal/data/number"
	"github.com/evmap/evmap/pkg/internal/data/value"
)

func typeFunctions() []Function {
	return []Function{
		{
			Name: "string", Params: "x", result: value.StringType,
			Help:     "x as text. A list or object becomes JSON.",
			Examples: examples(`1.50 | string`, `"1.50"`, `[1, true] | string`, `"[1,true]"`),
			build:    func(c *call) Expr { return c.conversion(value.StringType, c.asString) },
		},
		{
			Name: "bool", Params: "x", result: value.BoolType,
			Help: "true for true, yes and 1, and false for false, no and 0, in any case.",
			Examples: examples(
				`'YES' | bool`, `true`,
				`0 | bool`, `false`,
				`'on' | bool`, `error: "on" is not a bool`,
			),
			build: func(c *call) Expr { return c.unary(c.convert.bool) },
		},
		{
			Name: "int", Params: "x", result: value.IntType,
			Help: "A whole number of 64 bits.",
			Examples: examples(
				`'007' | int`, `7`,
				`12.0 | int`, `12`,
				`'0x1f' | int`, `31`,
				`'' | int`, `null`,
				`1.5 | int`, `error: 1.5 is not an int`,
			),
			build: func(c *call) Expr {
				return c.conversion(value.IntType, func(v value.Value) value.Value {
					return c.convert.integer(v, 64).With(value.Long)
				})
			},
		},
		{
			Name: "number", Params: "x", result: value.NumberType,
			Help:     "A number of any size, with its digits kept.",
			Examples: examples(`' 019.90' | number`, `19.90`, `'1,5' | number`, `error: "1,5" is not a number`),
			build:    func(c *call) Expr { return c.conversion(value.NumberType, c.convert.number) },
		},
		{
			Name: "exactInt", Params: "x", result: value.IntType,
			Help:     "As int, but it rejects text that would not be written back the same.",
			Examples: examples(`'742' | exactInt`, `742`, `'00742' | exactInt`, `error: "00742" would lose`),
			build: func(c *call) Expr {
				return c.exactly(func(v value.Value) value.Value { return c.convert.integer(v, 64).With(value.Long) })
			},
		},
		{
			Name: "exactNumber", Params: "x", result: value.NumberType,
			Help:     "As number, but it rejects text that would not be written back the same.",
			Examples: examples(`'0.50' | exactNumber`, `0.50`, `'+4670' | exactNumber`, `error: "+4670" would lose`),
			build:    func(c *call) Expr { return c.exactly(c.convert.number) },
		},
		{
			Name: "int32", Params: "x", result: value.Int32Type,
			Help: "A whole number of 32 bits.",
			Examples: examples(
				`'-2147483648' | int32`, `-2147483648`,
				`2147483648 | int32`, `error: 2147483648 is not an int32`,
			),
			build: func(c *call) Expr {
				return c.unary(func(v value.Value) value.Value { return c.convert.integer(v, 32) })
			},
		},
		{
			Name: "float", Params: "x", result: value.FloatType,
			Help: "The nearest 32-bit IEEE number, printed as Java prints it.",
			Examples: examples(
				`4 | float`, `4.0`,
				`16777217 | float`, `1.6777216E7`,
				`1e39 | float`, `error: 1e39 is out of range`,
			),
			build: func(c *call) Expr {
				return c.unary(func(v value.Value) value.Value {
					return c.convert.float(v, 32, "a float").With(value.Float)
				})
			},
		},
		{
			Name: "double", Params: "x", result: value.DoubleType,
			Help: "The nearest 64-bit IEEE number, printed as Java prints it.",
			Examples: examples(
				`'2.50' | double`, `2.5`,
				`0.0001 | double`, `1.0E-4`,
				`'NaN' | double`, `error: "NaN" is not a double`,
			),
			build: func(c *call) Expr {
				return c.conversion(value.DoubleType, func(v value.Value) value.Value {
					return c.convert.float(v, 64, "a double")
				})
			},
		},
		{
			Name: "type", Params: "x", result: value.StringType,
			Help:     "The JSON type of x: null, bool, number, string, list or object.",
			Examples: examples(`'1' | type`, `"string"`, `null | type`, `"null"`),
			build: func(c *call) Expr {
				x := c.arg(0)
				return Expr{Eval: func() value.Value {
					return value.NewString(c.a.AsData(x.Eval()).Present().Kind().String())
				}}
			},
		},
	}
}

// exactly builds a conversion to a number that keeps every character, but for the marks of the input's notation.
func (c *call) exactly(convert func(value.Value) value.Value) Expr {
	isPlain := c.convert.notation == number.Notation{}
	significant := func(r rune) rune {
		if isPlain || r == '+' || unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}
	return c.unary(func(v value.Value) value.Value {
		n, text := convert(v), c.a.Text(v.Scalar())
		if v.Has(value.Suffixed) {
			text = strings.TrimRight(text, "fdLFDl")
		}
		if n.IsNull() || n.Raw() == text || strings.Map(significant, n.Raw()) == strings.Map(significant, text) {
			return n
		}
		return c.Frame.misfit(v, "would lose its spelling as the number "+n.Raw()+"; keep it as text, or use number")
	})
}

func (c *call) asString(v value.Value) value.Value {
	v = v.Scalar()
	if v.Kind() == value.String {
		return v.Without(value.Binary | value.Dated)
	}
	return value.NewString(c.a.Text(v))
}
