package expr

import (
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/number"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
)

// call is a use of a function, as its declaration builds it.
type call struct {
	*Compiler
	convert *converter
	a       *value.Arena
	node    *syntax.Node
}

func (c *call) has(i int) bool { return i < len(c.node.Args) }

func (c *call) arg(i int) Expr { return c.compile(c.node.Args[i]) }

// optionalArg compiles an argument whose absence the function provides for.
func (c *call) optionalArg(i int) Expr {
	c.optional++
	defer func() { c.optional-- }()
	return c.arg(i)
}

// literal returns an argument that has to be known when the mapping is loaded.
func (c *call) literal(i int, what string) (string, bool) {
	arg := c.node.Args[i]
	if arg.Kind != syntax.LiteralNode {
		c.faultf(arg, "%s of %s must be written out, not computed", what, c.node.Name)
	}
	return arg.Value.Raw(), arg.Kind == syntax.LiteralNode
}

// fault reports an error about argument i.
func (c *call) fault(i int, err error) Expr { return c.faultf(c.node.Args[i], "%v", err) }

// unary builds a function of the first argument, which null passes through.
func (c *call) unary(apply func(value.Value) value.Value) Expr { return c.nullable(c.arg(0), apply) }

func (c *call) nullable(x Expr, apply func(value.Value) value.Value) Expr {
	f := c.Frame
	return Expr{Eval: func() value.Value {
		v := f.Value(&x)
		if v.IsNull() || v.Has(value.Nil) {
			return absent(v)
		}
		return apply(v)
	}}
}

// onText builds a function of the first argument as text.
func (c *call) onText(apply func(string) value.Value) Expr {
	return c.unary(func(v value.Value) value.Value {
		if text, ok := c.convert.text(v); ok {
			return apply(text)
		}
		return value.NewNull()
	})
}

// onTexts builds a function of all arguments as text. It gives null if any is null.
func (c *call) onTexts(apply func([]string) value.Value) Expr {
	var rest []Expr
	for i := 1; c.has(i); i++ {
		rest = append(rest, c.arg(i))
	}
	texts := make([]string, 1+len(rest))
	return c.onText(func(first string) value.Value {
		texts[0] = first
		for i, arg := range rest {
			text, ok := c.convert.text(arg.Eval())
			if !ok {
				return value.NewNull()
			}
			texts[i+1] = text
		}
		return apply(texts)
	})
}

// onList builds a function of the first argument as a list.
func (c *call) onList(apply func([]value.Member) value.Value) Expr {
	return c.unary(func(v value.Value) value.Value {
		if items, ok := c.convert.list(v); ok {
			return apply(items)
		}
		return value.NewNull()
	})
}

// onObject builds a function of the first argument as an object.
func (c *call) onObject(apply func([]value.Member) value.Value) Expr {
	return c.unary(func(v value.Value) value.Value {
		if fields, ok := c.convert.object(v); ok {
			return apply(fields)
		}
		return value.NewNull()
	})
}

// count compiles an argument that is a small whole number, or fallback if it is left out.
func (c *call) count(i, fallback int) func() (int, bool) {
	if !c.has(i) {
		return func() (int, bool) { return fallback, true }
	}
	operand := c.asNumber(c.arg(i))
	return func() (int, bool) {
		d, ok := operand()
		n, whole := d.Int64()
		if ok && (!whole || n != int64(int32(n))) {
			c.Frame.failf("%s takes a whole number, not %s", c.node.Name, d.Append(nil, 0))
			return 0, false
		}
		return int(n), ok
	}
}

// built returns the string that has been appended to the arena's buffer.
func (c *call) built(buf []byte) value.Value { return value.NewString(c.a.Keep(buf)) }

func (c *call) numberValue(d number.Decimal, places int) value.Value {
	return value.NewNumber(c.a.Keep(d.Append(c.a.Buffer(), places)))
}

// made returns a string that has been built outside the arena, and counts it as one inside.
func (c *call) made(text string) value.Value {
	c.a.SpendText(len(text))
	return value.NewString(text)
}

// prepared compiles an argument that is text to be made ready, such as a pattern. A literal is checked at once,
// and computed text whenever it changes. The result is false for null, and if the text is at fault.
func prepared[T any](c *call, i int, prepare func(string) (T, error)) func() (T, bool) {
	var latest struct {
		text  string
		known bool
		ready T
		err   error
	}
	update := func(text string) {
		latest.text = strings.Clone(text)
		latest.known = true
		latest.ready, latest.err = prepare(latest.text)
	}
	if text, isLiteral := c.node.Args[i].Text(); isLiteral {
		update(text)
		if latest.err != nil {
			c.fault(i, latest.err)
		}
		return func() (T, bool) { return latest.ready, latest.err == nil }
	}
	arg := c.arg(i)
	return func() (T, bool) {
		text, ok := c.convert.text(arg.Eval())
		if !ok {
			return latest.ready, false
		}
		if !latest.known || text != latest.text {
			update(text)
		}
		if latest.err != nil {
			c.Frame.Fail(latest.err)
		}
		return latest.ready, latest.err == nil
	}
}

// argsFrom compiles the arguments from first on.
func (c *call) argsFrom(first int) []Expr {
	var args []Expr
	for i := first; c.has(i); i++ {
		args = append(args, c.arg(i))
	}
	return args
}

// argOr compiles an argument, or stands for it with fallback if it is left out.
func (c *call) argOr(i int, fallback value.Value) Expr {
	if c.has(i) {
		return c.arg(i)
	}
	return constant(fallback)
}
