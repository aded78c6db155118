package dialect_test

import "testing"

// siddhiMessageExamples has the less usual messages that a mapper takes.
func siddhiMessageExamples() []example {
	const event = `{"sku":"a","qty":2}`
	return []example{
		{
			name:    "a sink alone reads wrapped events",
			mapping: sink(`type='csv'`),
			input:   lines(event, `{"event":{"sku":"b","qty":3}}`, `{"sku":"c","qty":4,"event":{"sku":"inner"}}`),
			want:    "a,2\nb,3\nc,4",
		},
		{
			name:    "a sink without attributes reads wrapped events",
			mapping: `CREATE SINK Out WITH (type='keyvalue')`,
			input:   lines(`{"event":{"a":1}}`, `{"event":"login"}`, `{"a":2}`),
			want:    "a:1\nevent:'login'\na:2",
		},
		{
			name:    "a sink without attributes reads any columns",
			mapping: `CREATE SINK Out WITH (type='keyvalue')`,
			input:   "a,b\nx,y\n",
			want:    "a:'x' b:'y'",
		},
		{
			name:    "repeated elements called event wrap nothing",
			mapping: `CREATE SINK Out WITH (type='log')`,
			input:   `<r><event>a</event><event>b</event></r>`,
			want:    `{"event":["a","b"]}`,
		},
		{
			name:    "an attribute may be called event",
			mapping: `define stream S (event object, id int)`,
			input:   `{"event":{"id":1}}`,
			want:    `{"event":{"id":1},"id":null}`,
			said:    []string{`"id" matches nothing`},
		},
		{
			name: "a leaf element as the event",
			mapping: source(`type='xml', enclosing.element='/r/Qty', enclosing.element.as.event='true', ` +
				`@attributes(sku='@id', qty='qty')`),
			input: `<r><Qty id="a">2</Qty><Qty id="b"><qty>3</qty></Qty><Qty id="c"><other>4</other></Qty></r>`,
			want:  lines(event, `{"sku":"b","qty":3}`),
			said:  []string{"qty: the value is missing"},
		},
		{name: "tabs trim cells", mapping: source(`type='csv', delimiter='\t'`), input: " a \t 2\n", want: event},
		{name: "commas do not", mapping: source(`type='csv'`), input: " a,2\n", want: `{"sku":" a","qty":2}`},
		{
			name:    "a delimiter of several characters",
			mapping: `@source(@map(type='csv', delimiter='|~')) @sink(@map(type='csv', delimiter='::'))` + stock,
			input:   "a|b|~2\n",
			want:    "a|b::2",
		},
		{
			name:    "suffixes in csv",
			mapping: `@source(@map(type='csv')) define stream S (f float, d double, s string);`,
			input:   "1.5f,10.15d,2d\n1,2x,\n",
			want:    `{"f":1.5,"d":10.15,"s":"2d"}`,
			said:    []string{`"2x" is not a double`},
		},
		{
			name: "four quotes around a payload",
			mapping: `CREATE SINK Out WITH (map.type='json', map.payload=""""{"s": "{{sku}}", "q": {{qty}}}"""")` +
				` (sku string, qty int)`,
			input: event,
			want:  `{"s": "a", "q": 2}`,
		},
		{
			name:    "an empty number in json is missing, and null is not",
			mapping: source(`type='json'`),
			input:   lines(`{"sku":"","qty":""}`, `{"sku":"","qty":null}`),
			want:    `{"sku":"","qty":null}`,
			said:    []string{"qty: the value is missing"},
		},
		{
			name:    "an empty number in xml is missing, and nil is not",
			mapping: source(`type='xml'`),
			input: `<events><event><sku/><qty> </qty></event>` +
				`<event><sku/><qty xsi:nil="true"/></event></events>`,
			want: `{"sku":"","qty":null}`,
			said: []string{"qty: the value is missing"},
		},
		{
			name:    "an empty number may be null",
			mapping: source(`type='json', fail.on.missing.attribute='false'`),
			input:   `{"sku":"","qty":""}`,
			want:    `{"sku":"","qty":null}`,
		},
		{
			name:    "the target names what is selected without a name",
			mapping: stock + `define stream O (sku string, twice long); from Stock select sku, qty * 2 insert into O`,
			input:   event,
			want:    `{"sku":"a","twice":4}`,
		},
	}
}

// siddhiSlipExamples has the mistakes that Siddhi passes over in silence.
func siddhiSlipExamples() []example {
	const event = `{"sku":"a","qty":2}`
	slip := func(name, mapping string, said ...string) example {
		return example{name: name, mapping: mapping, input: event, want: event, said: said}
	}
	macrometa := func(options string) string {
		return `CREATE SOURCE S WITH (type='http', map.type='json', ` + options + `) (sku string, qty int)`
	}
	const unjoined = `@source(type='http') define stream In (a int); @sink(type='log')` + stock
	return []example{
		slip("an option", source(`type='json', fail.on.mising.attribute='false'`), `did you mean "fail.on.missing`),
		slip("an option of another mapper", source(`type='json', delimiter=';'`), `ignores the option "delimiter"`),
		slip("an option of a sink", sink(`type='passThrough', paylaod='x'`), `did you mean "payload"`),
		slip("an annotation", source(`type='json', @attribbutes('a', 'b')`), `did you mean "attributes"`),
		slip("an option after map", macrometa(`map.attribbutes="sku='a'"`), `did you mean "attributes"`),
		slip("an option without map", macrometa(`attribbutes.sku='a'`), `did you mean "attributes"`),
		slip("the transport's options", macrometa(`headers='a', topic='b', receiver.url='c', source.type='d'`)),
		slip("a source that no query reads", unjoined, "the source In is not used"),
		{
			name:     "a source beside the pipeline",
			mapping:  `@source(type='http') define stream In (a int);` + source(`type='json'`),
			pipeline: "Stock",
			input:    event,
			want:     event,
		},
		{
			name:    "a name in a stream without a source",
			mapping: `define stream S (skus string)`,
			input:   event,
			want:    `{"skus":null}`,
			said:    []string{`did you mean "sku"`},
		},
		{
			name: "a regex that never matches",
			mapping: source(`type='text', fail.on.missing.attribute='false', regex.A='id=(\d+)', regex.B='(\d+)', ` +
				`@attributes('A', 'B')`),
			input: "ID=2\n",
			want:  `{"sku":null,"qty":2}`,
			said:  []string{"matches nothing"},
		},
		{
			name:    "a regex that spans lines",
			mapping: source(`type='text', regex.A='(\w+)\n(\d+)', @attributes('A', 'A[2]')`),
			input:   "a\n",
			said:    []string{"-I separator="},
		},
	}
}

func TestSiddhiMessages(t *testing.T) { runExamples(t, siddhiMessageExamples()) }
func TestSiddhiSlips(t *testing.T)    { runExamples(t, siddhiSlipExamples()) }

func TestSiddhiTransportProperties(t *testing.T) {
	t.Setenv("partition", "7")
	runExamples(t, []example{
		{
			name:    "one takes no column",
			mapping: source(`type='csv', @attributes(sku='0', qty='trp:partition')`),
			input:   "a\n",
			want:    `{"sku":"a","qty":7}`,
		},
		{
			name:    "one that is not set",
			mapping: source(`type='json', @attributes('trp:evmap.unset', 'n')`),
			input:   `{"n":1}`,
			said:    []string{"--env evmap.unset="},
		},
		{
			name:    "one that need not be set",
			mapping: source(`type='json', fail.on.missing.attribute='false', @attributes('trp:evmap.unset', 'n')`),
			input:   `{"n":1}`,
			want:    `{"sku":null,"qty":1}`,
		},
	})
}
