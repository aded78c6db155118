package expr

import (
	"slices"

	"github.com/evmap/evmap/pkg/internal/data/value"
)

func mergeApartFunction() Function {
	return Function{
		Name: "mergeApart", Params: "object, more, prefix", result: value.ObjectType,
		Help:     "The fields of object, and then those of more, with prefix before a name that is taken.",
		Examples: examples(`{a: 1} | mergeApart({a: 2, b: 3}, 'more.')`, `{"a":1,"more.a":2,"b":3}`),
		build:    buildMergeApart,
	}
}

func buildMergeApart(c *call) Expr {
	more := c.optionalArg(1)
	prefix, _ := c.literal(2, "the prefix")
	taken := map[string]bool{}
	return c.onObject(func(fields []value.Member) value.Value {
		further, _ := c.convert.object(more.Eval())
		if len(further) > 0 {
			clear(taken)
			for _, field := range fields {
				taken[field.Key] = true
			}
		}
		mark := c.a.Mark()
		c.a.PushAll(fields)
		for _, field := range further {
			for prefix != "" && taken[field.Key] {
				field.Key = prefix + field.Key
			}
			taken[field.Key] = true
			c.a.Push(field.Key, field.Value)
		}
		return c.a.Object(mark)
	})
}

func furtherPairsFunction() Function {
	return Function{
		Name: "furtherPairs", Params: "object, name, …", result: value.ObjectType,
		Help: "What is left of key-value pairs without the first of each name, or null if nothing is. " +
			"A list stands for a repeated key.",
		Examples: examples(
			`{a: 1, b: [2, 3], c: 4} | furtherPairs('a', 'b')`, `{"b":3,"c":4}`,
			`{a: 1} | furtherPairs('a')`, `null`,
		),
		build: buildFurtherPairs,
	}
}

func buildFurtherPairs(c *call) Expr {
	var names []string
	for i := 1; c.has(i); i++ {
		name, _ := c.literal(i, "a name")
		names = append(names, name)
	}
	return c.onObject(func(pairs []value.Member) value.Value {
		mark := c.a.Mark()
		for _, pair := range pairs {
			if slices.Contains(names, pair.Key) {
				pair.Value = c.laterValues(pair.Value)
			}
			if pair.Value.Kind() != value.Missing {
				c.a.Push(pair.Key, pair.Value)
			}
		}
		if c.a.Mark() == mark {
			return value.NewNull()
		}
		return c.a.Object(mark)
	})
}

// laterValues returns what a key would have given without its first pair.
func (c *call) laterValues(v value.Value) value.Value {
	if v.Kind() != value.List {
		return value.Value{}
	}
	items := c.a.Members(v)
	if len(items) > 2 {
		return c.a.ListOf(items[1:])
	}
	return itemAt(c.a, v, 1)
}
