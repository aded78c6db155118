package expr

import (
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/value"
)

func reshapeFunctions() []Function {
	return []Function{
		{
			Name: "omit", Params: "object, name, …", result: "object",
			Help:     "The object without the named fields. A name that ends in * stands for all that begin so.",
			Examples: examples(`{a: 1, tmp_b: 2, c: 3} | omit('a', 'tmp_*')`, `{"c":3}`),
			build: func(c *call) Expr {
				named := c.fieldNames()
				return c.reshape(func(field value.Member) (value.Member, bool) { return field, !named(field.Key) })
			},
		},
		{
			Name: "omitEmpty", Params: "object, …", result: "object",
			Help:     "The object without the fields that are null or have no members. Names, as for omit, limit it to those fields.",
			Examples: examples(`{a: {}, b: null, c: ''} | omitEmpty`, `{"c":""}`, `{a: [], b: null} | omitEmpty('a')`, `{"b":null}`),
			build: func(c *call) Expr {
				named, all := c.fieldNames(), !c.has(1)
				return c.reshape(func(field value.Member) (value.Member, bool) {
					if !all && !named(field.Key) {
						return field, true
					}
					v := c.a.Settle(field.Value)
					return field, !v.IsNull() && (v.Kind() <= value.String || len(c.a.Members(v)) > 0)
				})
			},
		},
		{
			Name: "fillNull", Params: "object, filler", result: "object",
			Help:     "The object with filler in each field that is null.",
			Examples: examples(`{a: null, b: ''} | fillNull('-')`, `{"a":"-","b":""}`),
			build: func(c *call) Expr {
				filler := c.arg(1)
				return c.reshape(func(field value.Member) (value.Member, bool) {
					if field.Value.Scalar().IsNull() {
						field.Value = filler.Eval().Present()
					}
					return field, true
				})
			},
		},
		{
			Name: "prefix", Params: "object, text", result: "object",
			Help:     "The object with text before each name.",
			Examples: examples(`{id: 1} | prefix('user_')`, `{"user_id":1}`),
			build: func(c *call) Expr {
				prefix, _ := c.literal(1, "the text")
				return c.reshape(func(field value.Member) (value.Member, bool) {
					field.Key = c.a.Keep(append(append(c.a.Buffer(), prefix...), field.Key...))
					return field, true
				})
			},
		},
		{
			Name: "unprefix", Params: "object, text", result: "object",
			Help:     "The fields whose names begin with text, under the rest of their names.",
			Examples: examples(`{user_id: 1, n: 2} | unprefix('user_')`, `{"id":1}`),
			build: func(c *call) Expr {
				prefix, _ := c.literal(1, "the text")
				return c.reshape(func(field value.Member) (_ value.Member, found bool) {
					field.Key, found = strings.CutPrefix(field.Key, prefix)
					return field, found
				})
			},
		},
		{
			Name: "joinPairs", Params: "object, assign, separator", result: "string",
			Help: "The fields as one text, in which null is empty. A name or value that could be misread is quoted as in JSON.",
			Examples: examples(`{a: 1, b: null, c: 'x;y'} | joinPairs('=', '; ')`, `"a=1; b=; c=\"x;y\""`,
				"{`a:b`: '12:30', c: 'null'} | joinPairs(':', ',')", `"\"a:b\":12:30,c:\"null\""`),
			build: buildJoinPairs,
		},
		{
			Name: "markup", Params: "x", result: "string",
			Help:     "An XML element that has children as it was written, and anything else as string gives it.",
			Examples: examplesOn(`<e><a n="1"><b>x &amp; y</b></a></e>`, `a | markup`, `"<a n=\"1\"><b>x &amp; y</b></a>"`, `a.b | markup`, `"x & y"`),
			build: func(c *call) Expr {
				return c.unary(func(v value.Value) value.Value {
					switch v = v.Scalar(); {
					case v.Kind() == value.String:
						return v
					case v.Kind() == value.Element && v.Node().Source != "":
						return value.NewString(v.Node().Source)
					}
					return value.NewString(c.a.Text(v))
				})
			},
		},
	}
}

// reshape builds a function that changes or leaves out each field of an object.
func (c *call) reshape(change func(value.Member) (changed value.Member, keep bool)) Expr {
	return c.onObject(func(fields []value.Member) value.Value {
		mark := c.a.Mark()
		for _, field := range fields {
			if changed, keep := change(field); keep {
				c.a.Push(changed.Key, changed.Value)
			}
		}
		return c.a.Object(mark)
	})
}

// fieldNames returns a test for the names that the arguments after the first give.
func (c *call) fieldNames() func(string) bool {
	var names []string
	for i := 1; c.has(i); i++ {
		name, _ := c.literal(i, "a name")
		names = append(names, name)
	}
	return func(key string) bool {
		return slices.ContainsFunc(names, func(name string) bool {
			start, open := strings.CutSuffix(name, "*")
			return key == name || open && strings.HasPrefix(key, start)
		})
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
	return c.onObject(func(fields []value.Member) value.Value {
		buf := c.a.Buffer()
		for i, field := range fields {
			if i > 0 {
				buf = append(buf, separator...)
			}
			buf = append(appendWord(buf, field.Key, endsName), assign...)
			buf = appendWord(buf, c.a.Text(field.Value.Scalar()), endsValue)
		}
		return c.built(buf)
	})
}
