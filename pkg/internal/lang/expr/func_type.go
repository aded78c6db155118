package expr

import (
	"errors"

	"github.com/evmap/evmap/pkg/internal/data/number"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

func typeFunctions() []Function {
	return []Function{
		{
			Name: "string", Params: "x", result: value.StringType,
			Help:     "x as text. A list or object becomes JSON.",
			Examples: examples(`1.50 | string`, `"1.50"`, `[1, true] | string`, `"[1,true]"`),
			build: func(c *call) Expr {
				return c.unary(func(v value.Value) value.Value {
					if v = v.Scalar(); v.Kind() == value.String {
						return v
					}
					return value.NewString(c.a.Text(v))
				})
			},
		},
		{
			Name: "bool", Params: "x", result: value.BoolType,
			Help:     "true for true, yes and 1, and false for false, no and 0, in any case.",
			Examples: examples(`'YES' | bool`, `true`, `0 | bool`, `false`, `'on' | bool`, `error: "on" is not a bool`),
			build:    func(c *call) Expr { return c.unary(c.convert.bool) },
		},
		{
			Name: "int", Params: "x", result: value.IntType,
			Help:     "A whole number of 64 bits.",
			Examples: examples(`'007' | int`, `7`, `12.0 | int`, `12`, `'0x1f' | int`, `31`, `'' | int`, `null`, `1.5 | int`, `error: 1.5 is not an int`),
			build: func(c *call) Expr {
				return c.unary(func(v value.Value) value.Value { return c.convert.integer(v, 64).With(value.Long) })
			},
		},
		{
			Name: "number", Params: "x", result: value.NumberType,
			Help:     "A number of any size, with its digits kept.",
			Examples: examples(`' 019.90' | number`, `19.90`, `'1,5' | number`, `error: "1,5" is not a number`),
			build: func(c *call) Expr {
				plain := c.convert.notation == number.Notation{}
				return c.unary(func(v value.Value) value.Value {
					if plain && v.Kind() == value.String && value.IsNumber(v.Raw()) {
						return value.NewNumber(v.Raw())
					}
					if digits, ok := c.convert.digits(v, "a number", false); ok {
						return value.NewNumber(digits)
					}
					return value.NewNull()
				})
			},
		},
		{
			Name: "int32", Params: "x", result: value.Int32Type,
			Help:     "A whole number of 32 bits.",
			Examples: examples(`'-2147483648' | int32`, `-2147483648`, `2147483648 | int32`, `error: 2147483648 is not an int32`),
			build: func(c *call) Expr {
				return c.unary(func(v value.Value) value.Value { return c.convert.integer(v, 32) })
			},
		},
		{
			Name: "float", Params: "x", result: value.FloatType,
			Help:     "The nearest 32-bit IEEE number, printed as Java prints it.",
			Examples: examples(`4 | float`, `4.0`, `16777217 | float`, `1.6777216E7`, `1e39 | float`, `error: 1e39 is out of range`),
			build: func(c *call) Expr {
				return c.unary(func(v value.Value) value.Value { return c.convert.float(v, 32, "a float").With(value.Float) })
			},
		},
		{
			Name: "double", Params: "x", result: value.DoubleType,
			Help:     "The nearest 64-bit IEEE number, printed as Java prints it.",
			Examples: examples(`'2.50' | double`, `2.5`, `0.0001 | double`, `1.0E-4`, `'NaN' | double`, `error: "NaN" is not a double`),
			build: func(c *call) Expr {
				return c.unary(func(v value.Value) value.Value { return c.convert.float(v, 64, "a double") })
			},
		},
		{
			Name: "type", Params: "x", result: value.StringType,
			Help:     "The JSON type of x: null, bool, number, string, list or object.",
			Examples: examples(`'1' | type`, `"string"`, `null | type`, `"null"`),
			build: func(c *call) Expr {
				x := c.arg(0)
				return Expr{Eval: func() value.Value { return value.NewString(max(c.a.AsData(x.Eval()).Kind(), value.Null).String()) }}
			},
		},
	}
}

// isEmpty reports whether v is missing, null or empty text.
func isEmpty(v value.Value) bool {
	v = v.Scalar()
	return v.IsNull() || v.Kind() == value.String && v.Raw() == ""
}

// firstWhere builds a function that gives the first argument that passes a test, or else the last.
func (c *call) firstWhere(passes func(value.Value) bool, lastIsOptional bool) Expr {
	args := make([]Expr, len(c.node.Args))
	last := len(args) - 1
	for i := range args {
		if i < last || lastIsOptional {
			args[i] = c.optionalArg(i)
		} else {
			args[i] = c.arg(i)
		}
	}
	return Expr{Type: commonType(args...), Eval: func() value.Value {
		for i := range args[:last] {
			if v := args[i].Eval(); passes(v) {
				return v
			}
		}
		return args[last].Eval()
	}}
}

func absenceFunctions() []Function {
	const event = `{"a":"","b":null,"c":0}`
	return []Function{
		{
			Name: "default", Params: "x, fallback",
			Help:     "fallback if x is missing, null or empty text.",
			Examples: examplesOn(event, `a | default('none')`, `"none"`, `c | default(1)`, `0`),
			build:    func(c *call) Expr { return c.firstWhere(func(v value.Value) bool { return !isEmpty(v) }, false) },
		},
		{
			Name: "required", Params: "x",
			Help:     "Rejects the event if x is missing, null or empty text.",
			Examples: examplesOn(event, `c | required`, `0`, `a | required`, `error: "a" is required`),
			build: func(c *call) Expr {
				x, text := c.arg(0), message.Quote(c.textOf(c.node.Args[0]))
				return Expr{Type: x.Type, Eval: func() value.Value {
					v := x.Eval()
					if isEmpty(v) {
						return c.Frame.failf("%s is required, and has no value", text)
					}
					return v
				}}
			},
		},
		{
			Name: "coalesce", Params: "x, …",
			Help:     "The first argument that is neither missing nor null.",
			Examples: examplesOn(event, `coalesce(z, b, a, c)`, `""`),
			build: func(c *call) Expr {
				return c.firstWhere(func(v value.Value) bool { return !v.Scalar().IsNull() }, true)
			},
		},
		{
			Name: "either", Params: "x, …",
			Help:     "The first argument that exists, even if it is null.",
			Examples: examplesOn(event, `either(z, b, c)`, `null`, `either(z, fail('no z'))`, `error: no z`),
			build: func(c *call) Expr {
				// No one of its paths has to match, but one of them should.
				return c.watchResult(c.node.Args[0], c.firstWhere(func(v value.Value) bool { return v.Kind() != value.Missing }, true))
			},
		},
		{
			Name: "exists", Params: "x", result: value.BoolType,
			Help:     "false only if x is missing.",
			Examples: examplesOn(event, `b | exists`, `true`, `z | exists`, `false`),
			build: func(c *call) Expr {
				var x Expr
				if c.optional++; c.node.Args[0].Kind == syntax.PathNode {
					x = c.path(c.node.Args[0], several)
				} else {
					x = c.arg(0)
				}
				c.optional--
				return Expr{Eval: func() value.Value { return value.NewBool(x.Eval().Kind() != value.Missing) }}
			},
		},
		{
			Name: "nullIf", Params: "x, v",
			Help:     "Null if x equals v, and otherwise x.",
			Examples: examples(`'-' | nullIf('-')`, `null`, `5 | nullIf('-')`, `5`),
			build: func(c *call) Expr {
				other := c.arg(1)
				return c.unary(func(v value.Value) value.Value {
					if c.convert.alike(v, other.Eval()) {
						return value.NewNull()
					}
					return v
				})
			},
		},
		{
			Name: "try", Params: "x, fallback?",
			Help:     "x, or fallback if x would reject the event.",
			Examples: examples(`try('n/a' | int, -1)`, `-1`, `try(1 / 0)`, `null`),
			build: func(c *call) Expr {
				f, x, fallback := c.Frame, c.optionalArg(0), constant(value.NewNull())
				if c.has(1) {
					fallback = c.arg(1)
				}
				return Expr{Type: commonType(x, fallback), Eval: func() value.Value {
					earlier := f.Err
					v := x.Eval()
					if f.Err == nil || earlier != nil {
						return v
					}
					f.Err = nil
					return fallback.Eval()
				}}
			},
		},
		{
			Name: "fail", Params: "message",
			Help:     "Rejects the event.",
			Examples: examples(`1 > 0 ? 'fine' : fail('never')`, `"fine"`, `fail('no price')`, `error: no price`),
			build: func(c *call) Expr {
				reason := c.arg(0)
				return Expr{neverReturns: true, Eval: func() value.Value {
					return c.Frame.Fail(errors.New(message.Printable(c.a.Text(reason.Eval()))))
				}}
			},
		},
	}
}
