package expr

import (
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/path"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

func collectionFunctions() []Function {
	return slices.Concat(listFunctions(), objectFunctions(), reshapeFunctions())
}

func listFunctions() []Function {
	return []Function{
		{
			Name: "first", Params: "list",
			Help:     "The first item.",
			Examples: examples(`[4, 5] | first`, `4`, `[] | first`, `null`),
			build:    func(c *call) Expr { return c.itemAt(0) },
		},
		{
			Name: "last", Params: "list",
			Help:     "The last item.",
			Examples: examples(`'a/b/c' | split('/') | last`, `"c"`),
			build:    func(c *call) Expr { return c.itemAt(-1) },
		},
		{
			Name: "get", Params: "x, key",
			Help:     "The field or item whose name or index is computed.",
			Examples: examplesOn(`{"lang":"sv","title":{"en":"Hi","sv":"Hej"}}`, `title | get(lang)`, `"Hej"`, `[4, 5] | get(0 - 1)`, `5`),
			build: func(c *call) Expr {
				key := c.arg(1)
				return c.unary(func(v value.Value) value.Value {
					name, ok := c.convert.text(key.Eval())
					if !ok {
						return value.NewNull()
					}
					if index, ok := parseIndex(name); ok && v.Kind() == value.List {
						return pick(syntax.Step{Kind: syntax.IndexStep, Index: index}, c.a, v)
					}
					if v = path.Get(c.a, v, []string{name}); v.Kind() >= value.Repeated {
						return c.Frame.singular(v)
					}
					return v
				})
			},
		},
		{
			Name: "map", Params: "list, expression", result: value.ListType,
			Help:     "The expression for each item. In it, paths start at the item and $ alone is the item, as in a filter.",
			Examples: examplesOn(`{"lines":[{"qty":2,"price":1.5},{"qty":1,"price":4}]}`, `lines | map(qty * price) | sum`, `7`, `['1', '2'] | map($ | int)`, `[1,2]`),
			build: func(c *call) Expr {
				f := c.Frame
				c.filters++
				each := c.arg(1)
				c.filters--
				return c.onList(func(items []value.Member) value.Value {
					outer, mark := f.item, c.a.Mark()
					for _, item := range items {
						f.item = c.a.Open(item.Value)
						c.a.Push("", each.Eval().Present())
					}
					f.item = outer
					return c.a.List(mark)
				})
			},
		},
		{
			Name: "sort", Params: "list", result: value.ListType,
			Help:     "The items from least to greatest, with null first.",
			Examples: examples(`['10', null, '9'] | sort`, `[null,"9","10"]`),
			build: func(c *call) Expr {
				return c.onList(func(items []value.Member) value.Value {
					mark := c.a.Mark()
					c.a.PushAll(items)
					sorted := c.a.Take(mark)
					slices.SortStableFunc(sorted, func(x, y value.Member) int {
						if sign, ok := c.convert.order(x.Value, y.Value); ok {
							return sign
						}
						return int(truthOf(isEmpty(y.Value))) - int(truthOf(isEmpty(x.Value)))
					})
					return c.a.ListOf(sorted)
				})
			},
		},
		{
			Name: "unique", Params: "list", result: value.ListType,
			Help:     "The items without repeats, in the order of their first appearance.",
			Examples: examples(`['b', 'a', 'b'] | unique`, `["b","a"]`),
			build: func(c *call) Expr {
				return c.onList(func(items []value.Member) value.Value {
					mark := c.a.Mark()
					for _, item := range items {
						v := c.a.AsData(item.Value)
						c.a.Push(c.a.Keep(c.a.AppendText(append(c.a.Buffer(), byte(v.Kind())), v)), item.Value)
					}
					return c.values(c.a.Members(c.a.UniqueObject(mark)))
				})
			},
		},
	}
}

func (c *call) itemAt(index int) Expr {
	return c.unary(func(v value.Value) value.Value {
		c.convert.list(v)
		return pick(syntax.Step{Kind: syntax.IndexStep, Index: index}, c.a, v)
	})
}

func (c *call) values(fields []value.Member) value.Value {
	mark := c.a.Mark()
	for _, field := range fields {
		c.a.Push("", field.Value)
	}
	return c.a.List(mark)
}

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
				`pivot(tags, 'k', 'v')`, `{"env":"prod","team":"web"}`, `pivot(tags, 'name', 'v')`, `error: has no "name"`),
			build: buildPivot,
		},
		{
			Name: "merge", Params: "object, …", result: value.ObjectType,
			Help:     "The fields of all the objects. A later one replaces an earlier in its place, and null adds nothing.",
			Examples: examples(`merge({a: 1, b: 2}, null, {a: 3})`, `{"a":3,"b":2}`),
			build: func(c *call) Expr {
				var objects []Expr
				for i := 0; c.has(i); i++ {
					objects = append(objects, c.optionalArg(i))
				}
				return Expr{Eval: func() value.Value {
					mark := c.a.Mark()
					for _, object := range objects {
						fields, _ := c.convert.object(object.Eval())
						c.a.PushAll(fields)
					}
					return c.a.UniqueObject(mark)
				}}
			},
		},
	}
}

func buildPivot(c *call) Expr {
	keyName, _ := c.literal(1, "the key's name")
	valueName, _ := c.literal(2, "the value's name")
	field := func(item value.Value, name string) value.Value {
		v := c.a.Get(item, name)
		if v.Kind() == value.Missing && strings.Contains(name, ".") {
			v = path.Get(c.a, item, strings.Split(name, "."))
		}
		if v.Kind() >= value.Repeated {
			return c.Frame.singular(v)
		}
		return v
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
