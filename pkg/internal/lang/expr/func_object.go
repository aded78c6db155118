package expr

import (
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/path"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

func objectFunctions() []Function {
	return []Function{
		{
			Name: "keys", Params: "object", result: value.ListType,
			Help:     "The names of the fields. object.* gives their values.",
			Examples: examples(`{b: 1, a: 2} | keys`, `["b","a"]`),
			build: func(c *call) Expr {
				return c.onObject(func(fields []value.Member) value.Value {
					mark := c.a.Mark()
					for _, field := range fields {
						c.a.Push("", value.NewString(field.Key))
					}
					return c.a.List(mark)
				})
			},
		},
		{
			Name: "entries", Params: "object", result: value.ListType,
			Help:     "The fields as a list of objects with key and value.",
			Examples: examples(`{a: 1} | entries`, `[{"key":"a","value":1}]`),
			build: func(c *call) Expr {
				return c.onObject(func(fields []value.Member) value.Value {
					list := c.a.Mark()
					for _, field := range fields {
						entry := c.a.Mark()
						c.a.Push("key", value.NewString(field.Key))
						c.a.Push("value", field.Value)
						c.a.Push("", c.a.Object(entry))
					}
					return c.a.List(list)
				})
			},
		},
		{
			Name: "pivot", Params: "list, keyName, valueName", result: value.ObjectType,
			Help: "An object with a field for each item. A missing or repeated key rejects the event.",
			Examples: examplesOn(`{"tags":[{"k":"env","v":"prod"},{"k":"team","v":"web"}]}`,
				`pivot(tags, 'k', 'v')`, `{"env":"prod","team":"web"}`,
				`pivot(tags, 'name', 'v')`, `error: has no "name"`,
			),
			build: buildPivot,
		},
		{
			Name: "merge", Params: "object, …", result: value.ObjectType,
			Help: "The fields of all the objects. A later one replaces an earlier in its place, and null adds " +
				"nothing.",
			Examples: examples(`merge({a: 1, b: 2}, null, {a: 3})`, `{"a":3,"b":2}`),
			build:    buildMerge,
		},
	}
}

func buildMerge(c *call) Expr {
	var objects []Expr
	for i := 0; c.has(i); i++ {
		objects = append(objects, c.optionalArg(i))
	}
	return Expr{Eval: func() value.Value {
		first := objects[0].Eval()
		own, _ := c.convert.object(first)
		mark := c.a.Mark()
		for _, object := range objects[1:] {
			fields, _ := c.convert.object(object.Eval())
			c.a.PushAll(fields)
		}
		added := c.a.Members(c.a.UniqueObject(mark))
		c.a.PushAll(own)
		c.a.PushAll(added)
		return c.reshaped(first, c.a.UniqueObject(mark), added)
	}}
}

func buildPivot(c *call) Expr {
	keyName, _ := c.literal(1, "the key's name")
	valueName, _ := c.literal(2, "the value's name")
	field := func(item value.Value, name string) value.Value {
		v := c.a.Get(item, name)
		if v.Kind() == value.Missing && strings.Contains(name, ".") {
			v = path.Get(c.a, item, strings.Split(name, "."))
		}
		return c.Frame.single(v)
	}
	return c.onList(func(items []value.Member) value.Value {
		mark := c.a.Mark()
		for _, item := range items {
			opened := c.a.Open(item.Value)
			key, ok := c.convert.text(field(opened, keyName))
			if !ok {
				c.Frame.misfit(item.Value, "has no "+message.Quote(keyName))
			}
			c.a.Push(key, field(opened, valueName).Present())
		}
		if key, repeated := c.a.RepeatedKey(mark); repeated {
			c.Frame.failf("the key %s comes twice", message.Quote(key))
		}
		return c.a.Object(mark)
	})
}
