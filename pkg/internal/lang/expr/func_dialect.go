package expr

import (
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format/xml"
)

// dialectFunctions returns the functions that only the translations of other systems' files need.
func dialectFunctions() []Function {
	return []Function{
		{
			Name: "unprefix", Params: "object, text", result: value.ObjectType,
			Help:     "The fields whose names begin with text, under the rest of their names.",
			Examples: examples(`{user_id: 1, n: 2} | unprefix('user_')`, `{"id":1}`),
			build: func(c *call) Expr {
				prefix, _ := c.literal(1, "the text")
				return c.rename(func(key string) (string, bool) { return strings.CutPrefix(key, prefix) })
			},
		},
		{
			Name: "joinPairs", Params: "object, assign, separator, more?", result: value.StringType,
			Help: "The fields as one text, in which null is empty. A name or value that could be misread is " +
				"quoted as in JSON. The fields of the object more follow, even under the same names.",
			Examples: examples(`{a: 1, b: null, c: 'x;y'} | joinPairs('=', '; ')`, `"a=1; b=; c=\"x;y\""`,
				"{`a:b`: '12:30', c: 'null'} | joinPairs(':', ',')", `"\"a:b\":12:30,c:\"null\""`),
			build: buildJoinPairs,
		},
		{
			Name: "markup", Params: "x", result: value.StringType,
			Help: "An XML element that has children as it was written, with the namespaces that it inherits " +
				"and uses, and anything else as string gives it.",
			Examples: examplesOn(`<e><a n="1"><b>x &amp; y</b></a></e>`,
				`a | markup`, `"<a n=\"1\"><b>x &amp; y</b></a>"`,
				`a.b | markup`, `"x & y"`,
			),
			build: buildMarkup,
		},
		xpathAroundFunction(),
		seekFunction(),
		mergeApartFunction(),
		furtherPairsFunction(),
		compareTextFunction(),
	}
}

func buildMarkup(c *call) Expr {
	return c.unary(func(v value.Value) value.Value {
		v = v.Scalar()
		if v.Kind() == value.Element && v.Node().Name != "" {
			return c.built(xml.AppendMarkup(c.a.Buffer(), c.a, v.Node()))
		}
		return c.asString(v)
	})
}

func buildJoinPairs(c *call) Expr {
	assign, _ := c.literal(1, "the sign")
	separator, _ := c.literal(2, "the separator")
	endsValue := "\r\n" + separator[:min(1, len(separator))]
	endsName := endsValue + assign + " "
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
			buf = appendWord(buf, field.Key, stops)
			buf = append(buf, assign...)
			buf = appendWord(buf, c.a.Text(field.Value.Scalar()), endsValue)
			c.a.CheckText(len(buf))
		}
		return c.built(buf)
	})
}

// appendWord appends a name or value, in quotes if it could be misread or has one of the stops.
func appendWord(buf []byte, word, stops string) []byte {
	looksPlain := word != "null" && word == strings.TrimSpace(word) && strings.IndexAny(word, `'"`) != 0
	if looksPlain && !strings.ContainsAny(word, stops) {
		return append(buf, word...)
	}
	buf = append(buf, '"')
	buf = value.AppendJSONEscaped(buf, word)
	return append(buf, '"')
}
