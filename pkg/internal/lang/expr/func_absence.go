package expr

import (
	"errors"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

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
			build: func(c *call) Expr {
				return c.firstWhere(func(v value.Value) bool { return !isEmpty(v) }, false)
			},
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
				exists := func(v value.Value) bool { return v.Kind() != value.Missing }
				return c.watchResult(c.node.Args[0], c.firstWhere(exists, true))
			},
		},
		{
			Name: "exists", Params: "x", result: value.BoolType,
			Help:     "false only if x is missing.",
			Examples: examplesOn(event, `b | exists`, `true`, `z | exists`, `false`),
			build: func(c *call) Expr {
				var x Expr
				c.optional++
				if c.node.Args[0].Kind == syntax.PathNode {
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
