package expr

import (
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

func flattenFunctions() []Function {
	return []Function{
		{
			Name: "flatten", Params: "object", result: value.ObjectType,
			Help: "The object with the fields of those inside it, under keys joined by dots. Lists stay as " +
				"they are.",
			Examples: examples(`{a: {b: 1, c: [2]}} | flatten`, `{"a.b":1,"a.c":[2]}`),
			build: func(c *call) Expr {
				return c.onObject(func(fields []value.Member) value.Value {
					flat, err := format.Flatten(c.a, nil, c.a.AsData(c.a.ObjectOf(fields)))
					if err != nil {
						return c.Frame.Fail(err)
					}
					c.a.SpendValues(len(flat))
					return c.a.ObjectOf(flat)
				})
			},
		},
		{
			Name: "unflatten", Params: "object", result: value.ObjectType,
			Help: "The object with its keys split at their dots, into objects inside it.",
			Examples: examples(
				`{'a.b': 1, c: 2, 'a.d': 3} | unflatten`, `{"a":{"b":1,"d":3},"c":2}`,
				`{a: 1, 'a.b': 2} | unflatten`, `error: "a" is both a field and the start of another`,
			),
			build: func(c *call) Expr {
				return c.onObject(func(fields []value.Member) value.Value { return c.unflatten(fields, 0) })
			},
		},
	}
}

func (c *call) unflatten(fields []value.Member, depth int) value.Value {
	if depth > format.MaxDepth {
		return c.Frame.failf("a key has more than %d dots", format.MaxDepth)
	}
	var names []string
	inner := map[string][]value.Member{}
	plain := map[string]value.Value{}
	for _, field := range fields {
		name, rest, nested := strings.Cut(field.Key, ".")
		_, isPlain := plain[name]
		switch {
		case isPlain || !nested && inner[name] != nil:
			return c.Frame.failf("%s is both a field and the start of another", message.Quote(name))
		case inner[name] == nil:
			names = append(names, name)
		}
		if nested {
			inner[name] = append(inner[name], value.Member{Key: rest, Value: field.Value})
		} else {
			plain[name] = field.Value
		}
	}
	mark := c.a.Mark()
	for _, name := range names {
		v, isPlain := plain[name]
		if !isPlain {
			v = c.unflatten(inner[name], depth+1)
		}
		c.a.Push(name, v)
	}
	return c.a.Object(mark)
}
