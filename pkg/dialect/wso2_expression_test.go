package dialect_test

import "testing"

func textTemplate(text string) string {
	return publisher(`type="text"`, "<inline><![CDATA["+text+"]]></inline>")
}

func expressionExamples() []example {
	return []example{
		{
			name:    "a name as it stands goes first",
			mapping: textTemplate("{{a.b}} {{a + 1}}"),
			input:   `{"a.b":1,"a + 1":2,"a":{"b":0}}`,
			want:    "1 2",
		},
		{
			name:    "a column's name need be no expression",
			mapping: textTemplate("{{price (EUR)}} {{Order ID}} {{2}} {{a.b | upper}}"),
			input:   "price (EUR),Order ID,2,a.b\n1,x,y,z",
			want:    "1 x y Z",
		},
		{
			name:    "attributes have the types of their stream",
			mapping: publisher(`type="json"`, "<inline>[{{[meta_id, level]}}, {{note | default('-')}}]</inline>"),
			files:   tank(),
			input:   `{"metaData":["7"],"payloadData":[null,"2"]}`,
			want:    `[[7,2.0], "-"]`,
		},
		{
			name:    "optional paths",
			mapping: textTemplate("{{a.x | default('-')}} {{coalesce(x[0], a.b)}} {{exists(a.x)}} {{try(x.y | int)}}."),
			input:   `{"a":{"b":1}}`,
			want:    "- 1 false .",
		},
		{
			name:    "null is there",
			mapping: publisher(`type="json"`, "<inline>[{{a.b}}, {{a.b + 1}}]</inline>"),
			input:   `{"a":{"b":null}}`,
			want:    "[null, null]",
		},
		{
			name:    "a path that leads nowhere",
			mapping: textTemplate("{{user.nmae}}"),
			input:   `{"event":{"payloadData":{"user":{"name":"Ann"}}}}`,
			said:    []string{"user.nmae: the value is missing", `did you mean "name"?`},
		},
		{
			name:    "one inside an expression",
			mapping: textTemplate("{{n * prize}}"),
			input:   `{"n":1,"price":2}`,
			said:    []string{"prize is missing", `did you mean "price"?`},
		},
		{
			name:    "a plain name that is misspelt",
			mapping: textTemplate("{{levet}}"),
			input:   `{"level":1}`,
			said:    []string{"levet: the value is missing", `did you mean "level"?`},
		},
		{
			name:    "a list that is not there is not empty",
			mapping: textTemplate("{{l[*].n | sum}} {{l[n > 1][0].n}}"),
			input:   lines(`{"l":[{"n":1},{"n":2}]}`, `{}`, `{"l":[]}`),
			want:    "3 2",
			said:    []string{"l is missing", "l[n > 1][0].n: the value is missing"},
		},
		{
			name:    "an invalid expression",
			mapping: textTemplate("{{a | uper}}"),
			input:   `{"a":"x"}`,
			said:    []string{`no function "uper"; did you mean "upper"?`},
		},
		{
			name: "quotes and braces in JSON",
			mapping: publisher(`type="json"`,
				`<inline>{'a': '{{x | default('-')}}', "b": "{{x | default("}}")}}", c: {d: {{ [{n: n}] }}}}</inline>`),
			input: `{"n":1}`,
			want:  `{"a": "-", "b": "}}", "c": {"d": [{"n":1}]}}`,
		},
		{
			name:    "entities in XML",
			mapping: publisher(`type="xml"`, `<inline><a b="{{n &lt; 2 &amp;&amp; n > 0}}">{{n}}</a></inline>`),
			input:   `{"n":1}`,
			want:    `<a b="true">1</a>`,
		},
		{
			name: "properties",
			mapping: publisher(`type="map"`,
				property(`name="user.name"`, `name="who"`), property(`name="n + 1"`, `name="n" type="double"`)),
			input: `{"user":{"name":"Ann"},"n":1}`,
			want:  "who=Ann n=2.0",
		},
	}
}

func TestWSO2Expressions(t *testing.T) { runExamples(t, expressionExamples()) }

func TestWSO2ExpressionsReadEveryShape(t *testing.T) {
	const template = "{{user.name}} {{tags[-1]}} {{(meta_t * 2) | round(1)}} {{(user).name.upper()}} " +
		"{{l[n > $.meta_t].n | join('+')}} {{l.map(n + $.meta_t) | sum}} {{user.* | length}}"
	const payload = `"user":{"name":"Ann"},"tags":["x","y"],"l":[{"n":1},{"n":2},{"n":3}]`
	var examples []example
	for name, input := range map[string]string{
		"flat":      `{"meta_t":1.5,` + payload + `}`,
		"sections":  `{"metaData":{"t":1.5},"payloadData":{` + payload + `}}`,
		"wrapped":   `{"event":{"metaData":{"t":1.5},"payloadData":{` + payload + `}}}`,
		"arbitrary": `{"arbitraryDataMap":{"meta_t":1.5,` + payload + `}}`,
	} {
		const want = "Ann y 3.0 ANN 2+3 10.5 1"
		examples = append(examples, example{name: name, mapping: textTemplate(template), input: input, want: want})
	}
	examples = append(examples, example{
		name:    "XML",
		mapping: textTemplate("{{user.name}} {{l[-1]}} {{l[$ > 1] | sum}} {{l[*] | length}}"),
		input:   "<e><payloadData><user><name>Ann</name></user><l>1</l><l>2</l><l>3</l></payloadData></e>",
		want:    "Ann 3 5 3",
	})
	runExamples(t, examples)
}
