package expr

import (
	"slices"

	"github.com/evmap/evmap/pkg/internal/data/path"
	"github.com/evmap/evmap/pkg/internal/data/value"
)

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
			Help: "The field or item whose name or index is computed.",
			Examples: examplesOn(`{"lang":"sv","title":{"en":"Hi","sv":"Hej"}}`,
				`title | get(lang)`, `"Hej"`,
				`[4, 5] | get(0 - 1)`, `5`,
			),
			build: buildGet,
		},
		{
			Name: "map", Params: "list, expression", result: value.ListType,
			Help: "The expression for each item. In it, paths start at the item and $ alone is the item, as in " +
				"a filter.",
			Examples: examplesOn(`{"lines":[{"qty":2,"price":1.5},{"qty":1,"price":4}]}`,
				`lines | map(qty * price) | sum`, `7`,
				`['1', '2'] | map($ | int)`, `[1,2]`,
			),
			loops: true,
			build: buildMap,
		},
		{
			Name: "sort", Params: "list, key?", result: value.ListType,
			Help: "The items from least to greatest, with null first. key is an expression for each item, as in map; " +
				"a list of several sorts by one after another.",
			Examples: examplesOn(`{"l":[{"n":2,"s":"a"},{"n":1,"s":"b"},{"n":1,"s":"a"}]}`,
				`['10', null, '9'] | sort`, `[null,"9","10"]`,
				`l | sort(n) | first`, `{"n":1,"s":"b"}`,
				`l | sort([n, s]) | first`, `{"n":1,"s":"a"}`,
			),
			loops: true,
			build: buildSort,
		},
		{
			Name: "reverse", Params: "x",
			Help:     "The items of a list, or the characters of text, from last to first.",
			Examples: examples(`[1, 2] | reverse`, `[2,1]`, `'Åre' | reverse`, `"erÅ"`),
			build:    buildReverse,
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

func buildGet(c *call) Expr {
	key := c.arg(1)
	return c.nullable(c.holder(c.node.Args[0]), func(v value.Value) value.Value {
		name, ok := c.convert.text(key.Eval())
		if !ok {
			return value.NewNull()
		}
		if v.Kind() == value.List {
			if index, ok := parseIndex(name); ok {
				return itemAt(c.a, v, index)
			}
		}
		return c.Frame.single(path.Get(c.a, v, []string{name}))
	})
}

func buildMap(c *call) Expr {
	f := c.Frame
	var each Expr
	c.perItem(func() { each = c.arg(1) })
	return c.onList(func(items []value.Member) value.Value {
		outer, mark := f.item, c.a.Mark()
		for _, item := range items {
			f.item = c.a.Open(item.Value)
			c.a.Push("", each.Eval().Present())
		}
		f.item = outer
		return c.a.List(mark)
	})
}

// sortable is an item with what it is sorted by.
type sortable struct {
	key  value.Value
	item value.Member
}

func buildSort(c *call) Expr {
	f := c.Frame
	key := Expr{Eval: func() value.Value { return f.item }}
	if c.has(1) {
		c.perItem(func() { key = c.arg(1) })
	}
	return c.onList(func(items []value.Member) value.Value {
		outer := f.item
		keyed := make([]sortable, len(items))
		for i, item := range items {
			f.item = c.a.Open(item.Value)
			keyed[i] = sortable{c.a.Open(key.Eval()), item}
		}
		f.item = outer
		slices.SortStableFunc(keyed, func(x, y sortable) int { return c.convert.rank(x.key, y.key) })
		mark := c.a.Mark()
		for _, sorted := range keyed {
			c.a.Push("", sorted.item.Value)
		}
		return c.a.List(mark)
	})
}

func buildReverse(c *call) Expr {
	return c.unary(func(v value.Value) value.Value {
		if v.Kind() == value.List {
			items := c.a.CopyMembers(c.a.Members(v))
			slices.Reverse(items)
			return c.a.ListOf(items)
		}
		text, _ := c.convert.text(v)
		characters := []rune(text)
		slices.Reverse(characters)
		return c.made(string(characters))
	})
}

func (c *call) itemAt(index int) Expr {
	return c.unary(func(v value.Value) value.Value {
		c.convert.list(v)
		return itemAt(c.a, v, index)
	})
}

func (c *call) values(fields []value.Member) value.Value {
	mark := c.a.Mark()
	for _, field := range fields {
		c.a.Push("", field.Value)
	}
	return c.a.List(mark)
}
