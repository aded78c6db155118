package expr

import (
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
)

func reshapeFunctions() []Function {
	return []Function{
		{
			Name: "omit", Params: "object, name, …", result: value.ObjectType,
			Help:     "The object without the named fields. A name that ends in * stands for all that begin so.",
			Examples: examples(`{a: 1, tmp_b: 2, c: 3} | omit('a', 'tmp_*')`, `{"c":3}`),
			build: func(c *call) Expr {
				named := c.fieldNames()
				return c.reshape(func(key string, v value.Value) (string, value.Value, bool) { return key, v, !named(key) })
			},
		},
		{
			Name: "omitEmpty", Params: "object, …", result: value.ObjectType,
			Help:     "The object without the fields that are null or have no members. Names, as for omit, limit it to those fields.",
			Examples: examples(`{a: {}, b: null, c: ''} | omitEmpty`, `{"c":""}`, `{a: [], b: null} | omitEmpty('a')`, `{"b":null}`),
			build: func(c *call) Expr {
				named, all := c.fieldNames(), !c.has(1)
				return c.reshape(func(key string, v value.Value) (string, value.Value, bool) {
					if !all && !named(key) {
						return key, v, true
					}
					settled := c.a.AsData(v)
					return key, v, !settled.IsNull() && (settled.Kind() <= value.String || len(c.a.Members(settled)) > 0)
				})
			},
		},
		{
			Name: "fillNull", Params: "object, filler", result: value.ObjectType,
			Help:     "The object with filler in each field that is null.",
			Examples: examples(`{a: null, b: ''} | fillNull('-')`, `{"a":"-","b":""}`),
			build: func(c *call) Expr {
				filler := c.arg(1)
				return c.reshape(func(key string, v value.Value) (string, value.Value, bool) {
					if v.Scalar().IsNull() {
						v = filler.Eval().Present()
					}
					return key, v, true
				})
			},
		},
		{
			Name: "prefix", Params: "object, text", result: value.ObjectType,
			Help:     "The object with text before each name.",
			Examples: examples(`{id: 1} | prefix('user_')`, `{"user_id":1}`),
			build: func(c *call) Expr {
				prefix, _ := c.literal(1, "the text")
				return c.reshape(func(key string, v value.Value) (string, value.Value, bool) {
					key = c.a.Keep(append(append(c.a.Buffer(), prefix...), key...))
					return key, v, true
				})
			},
		},
		{
			Name: "unprefix", Params: "object, text", result: value.ObjectType,
			Help:     "The fields whose names begin with text, under the rest of their names.",
			Examples: examples(`{user_id: 1, n: 2} | unprefix('user_')`, `{"id":1}`),
			build: func(c *call) Expr {
				prefix, _ := c.literal(1, "the text")
				return c.reshape(func(key string, v value.Value) (string, value.Value, bool) {
					key, found := strings.CutPrefix(key, prefix)
					return key, v, found
				})
			},
		},
		{
			Name: "joinPairs", Params: "object, assign, separator, more?", result: value.StringType,
			Help: "The fields as one text, in which null is empty. A name or value that could be misread is quoted as in JSON. The fields of the object more follow, even under the same names.",
			Examples: examples(`{a: 1, b: null, c: 'x;y'} | joinPairs('=', '; ')`, `"a=1; b=; c=\"x;y\""`,
				"{`a:b`: '12:30', c: 'null'} | joinPairs(':', ',')", `"\"a:b\":12:30,c:\"null\""`),
			build: buildJoinPairs,
		},
		markupFunction(),
	}
}

// reshape builds a function that changes or leaves out each field of an object.
func (c *call) reshape(change func(key string, v value.Value) (_ string, _ value.Value, keep bool)) Expr {
	return c.onObject(func(fields []value.Member) value.Value {
		mark := c.a.Mark()
		for i := range fields {
			if key, v, keep := change(fields[i].Key, fields[i].Value); keep {
				c.a.Push(key, v)
			}
		}
		return c.a.Object(mark)
	})
}

// fieldNames returns a test for the names that the arguments after the first give.
func (c *call) fieldNames() func(string) bool {
	var names, starts []string
	for i := 1; c.has(i); i++ {
		name, _ := c.literal(i, "a name")
		if start, open := strings.CutSuffix(name, "*"); open {
			starts = append(starts, start)
		} else {
			names = append(names, name)
		}
	}
	return func(key string) bool {
		for _, start := range starts {
			if strings.HasPrefix(key, start) {
				return true
			}
		}
		return slices.Contains(names, key)
	}
}

func buildJoinPairs(c *call) Expr {
	assign, _ := c.literal(1, "the sign")
	separator, _ := c.literal(2, "the separator")
	endsValue := "\r\n" + separator[:min(1, len(separator))]
	endsName := endsValue + assign + " "
	appendWord := func(buf []byte, word, stops string) []byte {
		if word != "null" && !strings.ContainsAny(word, stops) && word == strings.TrimSpace(word) && strings.IndexAny(word, `'"`) != 0 {
			return append(buf, word...)
		}
		return append(value.AppendJSONEscaped(append(buf, '"'), word), '"')
	}
	more := constant(value.NewNull())
	if c.has(3) {
		more = c.optionalArg(3)
	}
	return c.onObject(func(fields []value.Member) value.Value {
		if further, _ := c.convert.object(more.Eval()); len(further) > 0 {
			fields = slices.Concat(fields, further)
		}
		buf := c.a.Buffer()
		for i, field := range fields {
			if i > 0 {
				buf = append(buf, separator...)
			}
			stops := endsName
			if i > 0 && field.Key == fields[0].Key {
				stops += field.Key // without quotes, the first name would begin another event
			}
			buf = append(appendWord(buf, field.Key, stops), assign...)
			buf = appendWord(buf, c.a.Text(field.Value.Scalar()), endsValue)
		}
		return c.built(buf)
	})
}
