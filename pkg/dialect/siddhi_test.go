package dialect_test

import (
	"slices"
	"testing"
)

const stock = ` define stream Stock (sku string, qty int);`

func source(mapper string) string { return `@source(type='http', @map(` + mapper + `))` + stock }
func sink(mapper string) string   { return `@sink(type='log', @map(` + mapper + `))` + stock }

func siddhiMapperExamples() []example {
	const event, withNull = `{"sku":"A<1","qty":2}`, `{"sku":"a \"b\"","qty":null}`
	return []example{
		{
			name:    "json source",
			mapping: source(`type='json'`),
			input:   lines(`{"event":{"sku":"A<1","qty":"2","more":1}}`, `[`+withNull+`]`, `{"sku":"b"}`),
			want:    lines(event, withNull),
			said:    []string{"qty: the value is missing"},
		},
		{
			name: "json source by position",
			mapping: source(
				`type="JSON", fail.on.missing.attribute='FALSE', ` +
					`enclosing.element='a.rows', @attributes('$.p.id', 'q[0]')`,
			),
			input: `{"a":{"rows":{"p":{"id":{"x":1}}}}}`,
			want:  `{"sku":"{\"x\":1}","qty":null}`,
		},
		{
			name:    "enclosing.element needs attributes",
			mapping: source(`type='json', enclosing.element='$.a'`),
			input:   event,
			want:    event,
			said:    []string{"ignored"},
		},
		{
			name:    "xml source",
			mapping: source(`type='xml'`),
			input: `<events><event><qty>2</qty><sku>A&lt;1</sku></event>` +
				`<event><sku/></event></events><other><event/></other>`,
			want: event,
			said: []string{"qty: the value is missing", "has no events"},
		},
		{
			name: "xml source with the match as the event",
			mapping: source(
				`type='xml', namespaces='s=urn:s, t=urn:t', enclosing.element='//s:i', ` +
					`enclosing.element.as.event='true', ` +
					`fail.on.missing.attribute='false', @attributes(qty='s:q', sku='@id')`,
			),
			input: `<r xmlns="urn:s"><i id="A&lt;1"><q>2</q></i><i><q>many</q></i></r>`,
			want:  lines(event, `{"sku":null,"qty":null}`),
		},
		{
			name:    "xml source from the root",
			mapping: source(`type='xml', @attributes('event/s', '/events/q')`),
			input:   `<events><event><s>A&lt;1</s></event><q>2</q></events>`,
			want:    event,
		},
		{
			name:    "csv source",
			mapping: source(`type='csv'`),
			input:   "short\nA<1,2,extra\nb,\n",
			want:    event,
			said:    []string{"1 cell", "column 1 is missing"},
		},
		{
			name: "csv source with a header that is not used",
			mapping: source(
				`type='csv', header='true', delimiter='\t', ` +
					`fail.on.unknown.attribute='false', @attributes(sku='2', qty='0')`,
			),
			input: "sku\tx\tqty\n2\t-\tA<1\nmany\t-\tnull\n",
			want:  lines(event, `{"sku":"null","qty":null}`),
		},
		{
			name:    "text source",
			mapping: source(`type='text', event.grouping.enabled='true'`),
			input:   "qty:2,\nsku:\"A<1\"\n~~~~~~~~~~\nsku:\"b\",\nqty:3\n",
			want:    lines(event, `{"sku":"b","qty":3}`),
		},
		{
			name:    "text source with groups",
			mapping: source(`type='text', regex.A='(\S+) x(\d+)', @attributes(sku='A', qty='A[2]')`),
			input:   "A<1 x2\nnothing\n",
			want:    event,
			said:    []string{"a match for regex.A is missing"},
		},
		{
			name:    "keyvalue source",
			mapping: source(`type='keyvalue'`),
			input:   "sku:'A<1' qty:2\nsku:null qty:1\nsku:'b' qty:1.5",
			want:    event,
			said:    []string{"sku: the value is missing", "not an int32"},
		},
		{
			name:    "keyvalue source with a blank",
			mapping: source(`type='keyvalue'`),
			input:   "sku:New York qty:1",
			said:    []string{"is no key-value pair"},
		},
		{
			name:    "text source without escapes",
			mapping: source(`type='text'`),
			input: lines(
				`sku:"C:\new\",`,
				`qty:1`,
				`qty:2,`,
				`sku:"say "hi", x:"y""`,
				`sku:"a",qty:3`,
				`sku:'it\'s\n\"',`,
				`qty:4`,
				`sku:"a",`,
				`qty:1,000`,
			),
			want: lines(
				`{"sku":"C:\\new\\","qty":1}`,
				`{"sku":"say \"hi\", x:\"y\"","qty":2}`,
				`{"sku":"a","qty":3}`,
				`{"sku":"it's\n\"","qty":4}`,
			),
			said: []string{"is no key-value pair"},
		},
		{
			name:    "text sink without escapes",
			mapping: sink(`type='text'`),
			input:   lines(`{"sku":"C:\\new\\","qty":1}`, `{"sku":"it's\n\"","qty":4}`, `{"sku":null,"qty":5}`),
			want:    lines(`sku:"C:\new\",`, `qty:1`, `sku:'it\'s\n\"',`, `qty:4`, `sku:null,`, `qty:5`),
		},
		{
			name:    "passThrough",
			mapping: `@source(type='inMemory') @sink(type='log', prefix='${UNSET}')` + stock,
			input:   "qty,sku\n2,A<1\n",
			want:    event,
		},

		{
			name:    "json sink",
			mapping: sink(`type='json', enclosing.element='$.a.b'`),
			input:   withNull,
			want:    `{"a":{"b":{"event":` + withNull + `}}}`,
		},
		{
			name:    "json sink with a payload",
			mapping: sink(`type='json', enclosing.element='$.a', @payload("""{s: "{{sku}}", "q":{{qty}}}""")`),
			input:   withNull,
			want:    `{"a":{"s": "a \"b\"", "q":null}}`,
		},
		{
			name:    "xml sink",
			mapping: sink(`type='xml'`),
			input:   lines(event, withNull),
			want: lines(
				`<events><event><sku>A&lt;1</sku><qty>2</qty></event></events>`,
				`<events><event><sku>a "b"</sku>`+
					`<qty xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:nil="true"/></event></events>`,
			),
		},
		{
			name:    "xml sink in another element",
			mapping: sink(`type='xml', enclosing.element="<all n='1'>"`),
			input:   event,
			want:    `<all n="1"><event><sku>A&lt;1</sku><qty>2</qty></event></all>`,
		},
		{
			name:    "xml sink with a payload",
			mapping: sink(`type='xml', enclosing.element='<all>', @payload("<i q='{{qty}}'>{{sku}}</i>")`),
			input:   event,
			want:    `<all><i q='2'>A&lt;1</i></all>`,
		},
		{name: "csv sink", mapping: sink(`type='csv'`), input: withNull, want: `"a ""b""",null`},
		{
			name:    "csv sink with positions",
			mapping: sink(`type='csv', header='true', @payload(sku='1', qty='0')`),
			input:   event,
			want:    "qty,sku\n2,A<1",
		},
		{
			name:    "text sink",
			mapping: sink(`type='text', event.grouping.enabled='true', delimiter='--'`),
			input:   lines(event, withNull),
			want:    "sku:\"A<1\",\nqty:2\n--\nsku:\"a \"b\"\",\nqty:null",
		},
		{
			name:    "text sink with a payload",
			mapping: sink(`type='text', @payload('{ {{sku}} x {{qty}} }')`),
			input:   withNull,
			want:    `{ a "b" x null }`,
		},
		{
			name:    "mustache",
			mapping: sink(`type='text', mustache.enabled='true', @payload('{{sku}} {{{sku}}}')`),
			input:   event,
			want:    `A&lt;1 A<1`,
		},
		{
			name:    "mustache between braces",
			mapping: sink(`type='text', mustache.enabled='true', @payload('{a:{b:{{sku}}}} {c:{{{sku}}}}')`),
			input:   event,
			want:    `{a:{b:A&lt;1}} {c:A<1}`,
		},
		{
			name: "keyvalue sink",
			mapping: sink(
				"type='keyvalue', @payload('a.b'=' qty ', c='{{qty}}', d='`qty`', e='`a b`', f='qyt', g='`{{sku}}!`')",
			),
			input: withNull,
			want:  "a.b:null c:'null' d:'qty' e:'`a b`' f:'qyt' g:'a \"b\"!'",
		},
		{
			name:    "the sink that has a format counts",
			mapping: `@sink(type='log') @sink(@map(type='csv')) ` + sink(`type='json'`),
			input:   event,
			want:    `A<1,2`,
			said:    []string{"several sinks"},
		},

		{
			name:    "a sink whose type is the mapper",
			mapping: `CREATE SINK Out WITH (type="keyvalue")`,
			input:   event,
			want:    `sku:'A<1' qty:2`,
		},
		{
			name: "Macrometa's spellings",
			mapping: `@App:name("x") @App:qlVersion("2")
				create source In with (source.type='file', map.type='text', regex.A='(\S+) (\d+)',
					attributes.sku='A[1]', attributes.qty='A[2]',) (sku string, qty int)
				CREATE STREAM Mid (sku string, qty int);
				CREATE SINK STREAM GLOBAL Out (sku string, qty int);
				INSERT INTO Mid SELECT * FROM In[qty > 1];
				@info(name='second') INSERT INTO Out SELECT m.sku, m.qty FROM Mid AS m WHERE sku != 'b'`,
			input: "A<1 2\nb 2\nc 1\n",
			want:  event,
		},
		{
			name:    "a csv payload in one string",
			mapping: `CREATE SINK Out WITH (type='file', map.type='csv', map.payload="qty='0'") (sku string, qty int)`,
			input:   event,
			want:    `2`,
		},
	}
}

func siddhiQueryExamples() []example {
	const in = `define stream In (s string, i int, l long, f float, b bool); `
	query := func(name, text, want string) example {
		return example{
			name:    name,
			mapping: in + text,
			input: lines(
				`{"s":"a,B","i":-7,"l":100000000000000000,"f":1.5,"b":true}`,
				`{"s":null,"i":null,"l":0,"f":null,"b":null}`,
			),
			want: want,
		}
	}
	return []example{
		query(
			"arithmetic keeps Java's types",
			`from In select i / 2 as a, i % 2 as m, f * 2 as g, `+
				`-(i - 1) * 2.0 as d, (l - 1) / l as q, 1 / l as z insert into Out`,
			lines(
				`{"a":-3,"m":-1,"g":3.0,"d":16.0,"q":0,"z":0}`,
				`{"a":null,"m":null,"g":null,"d":null,"q":null,"z":null}`,
			),
		),
		query(
			"null compares as false",
			`from In select i == i as eq, i != i as ne, i < 0 as lt, not b as n, `+
				`s is null as none, not (s is null) and (b or i > 0) as c insert into Out`,
			lines(
				`{"eq":true,"ne":false,"lt":true,"n":false,"none":false,"c":true}`,
				`{"eq":false,"ne":true,"lt":false,"n":true,"none":true,"c":false}`,
			),
		),
		query(
			"core functions",
			`from In select convert(f, 'int') as c, cast(i, 'string') as s, default(i, 0) as d,
				ifThenElse(b, 1, 2.5) as t, maximum(i, 3L) as m,
				instanceOfInteger(i) as n, convert(b, 'int') as x insert into Out`,
			lines(
				`{"c":1,"s":"-7","d":-7,"t":1.0,"m":3,"n":true,"x":1}`,
				`{"c":null,"s":null,"d":0,"t":2.5,"m":3,"n":false,"x":null}`,
			),
		),
		query(
			"text functions",
			`from In[str:contains(s, 'B')] select str:concat(str:upper(s), '/', f * 2) as c,
				str:split(s, ',', 1) as p, str:split(s, '[,;]', 0) as q,
				str:replaceAll(s, '(\w),', '$1x\$') as r, str:substr(s, 1, 1) as u,
				regex:matches('a', s) as m, regex:find('a', s) as f, regex:group('(\w)$', s, 1) as g,
				str:equalsIgnoreCase(s, 'A,b') as e, math:round(-f) as h,
				json:getInt("""{"a":[4]}""", '$.a[0]') as j insert into Out`,
			`{"c":"A,B/3.0","p":"B","q":"a","r":"ax$B","u":",","m":false,"f":true,"g":"B","e":true,"h":-1,"j":4}`,
		),
		query(
			"having sees what is selected",
			`from In#log('seen')[l >= 0] select l + 1 as n having n == 1 insert current events into Out;`,
			`{"n":1}`,
		),
		query(
			"several queries into one stream",
			`from In[b] select 'on' as state, l insert into Out; from In select 'any' as state, l insert into Out;`,
			lines(
				`{"state":"on","l":100000000000000000}`,
				`{"state":"any","l":100000000000000000}`,
				`{"state":"any","l":0}`,
			),
		),
		{
			name:     "a pipeline that does not need what is refused",
			pipeline: "Out",
			mapping: in + `define table T (a int); define function f[js] return int { return "1;" };
				partition with (s of In) begin from In select count() as n insert into #X; from #X insert into N; end;
				from In select i insert into Out; -- the end`,
			input: `{"s":"","i":1,"l":1,"f":1,"b":true}`,
			want:  `{"i":1}`,
		},
	}
}

func siddhiRefusals() []refusal {
	query := func(text string) string { return stock + " from Stock" + text + " insert into Out;" }
	return []refusal{
		{query(`#window.time(1 min) select sku`), "the window #window.time"},
		{stock + `INSERT INTO Out SELECT sku FROM Stock WINDOW SLIDING_LENGTH(5);`, "a window"},
		{query(` as a join Stock as b on a.sku == b.sku select a.sku`), "a join"},
		{stock + `from every a=Stock -> b=Stock select a.sku insert into Out;`, "a pattern"},
		{stock + `from a=Stock, b=Stock select a.sku insert into Out;`, "a pattern"},
		{query(` select sku, sum(qty) as n group by sku`), "group by"},
		{query(` select count() as n`), "the aggregate count"},
		{query(` select sku output last every 5 sec`), "an output rate"},
		{query(`[sku in T]`), "a table"},
		{query(`#json:tokenize(sku, '$')`), "#json:tokenize"},
		{query(` select geo:distance(sku) as d`), "the function geo:distance"},
		{query(` select qyt`), `did you mean "qty"`},
		{query(` select qty + 1`), "needs a name"},
		{query(` select sku + 'a' as s`), "takes numbers"},
		{stock + `INSERT INTO Out SELECT sku FROM Stock WHERE qty = 1;`, "written =="},
		{query(`[qty = 1]`), "written =="},
		{query(`[qty]`), "must be a bool"},
		{query(`[sku == 1]`), "cannot compare"},
		{query(`[sku == '${EVMAP_UNSET}']`), "EVMAP_UNSET is not set"},
		{`define stream Out (qty int);` + query(``), "the query gives (sku, qty), but Out has (qty)"},
		{`define stream Out (sku int);` + query(` select sku`), "the type of sku"},
		{`from In insert into Out`, "In is not defined"},
		{`@sink(type='log')` + stock + `from Stock insert into Stock`, "a loop"},
		{stock + `define table T (a int);`, "the table T"},
		{`@sink(type='log') define stream A (a int); @sink(type='log') define stream B (a int);`, "--pipeline: A, B"},
		{source(`type='protobuf'`), `the mapper "protobuf"`},
		{source(`type='json', @attributes(sku='a')`), `leaves out the attribute "qty"`},
		{source(`type='json', @attributes(sku='a', 'b')`), "all mapped by name"},
		{source(`type='json', @attributes('a')`), "gives 1"},
		{source(`type='text', @attributes('A', 'A[2]')`), "regex.A="},
		{sink(`type='json', @payload('sku')`), "write {{sku}}"},
		{sink(`type='text', @payload('{{nope}}')`), `no attribute "nope"`},
		{sink(`type='csv', @payload(sku='2', qty='0')`), "from 0 to 1"},
		{sink(`type='keyvalue', @payload(a='sku', a='qty')`), `"a" twice`},
		{sink(`type='json`), "not closed"},
		{`define stream S (a date)`, `the type is "date"`},
	}
}

func TestSiddhiMappers(t *testing.T)  { runExamples(t, siddhiMapperExamples()) }
func TestSiddhiQueries(t *testing.T)  { runExamples(t, siddhiQueryExamples()) }
func TestSiddhiRefusals(t *testing.T) { runRefusals(t, siddhiRefusals()) }

func TestSiddhiEnvironment(t *testing.T) {
	t.Setenv("LEAST", "2")
	runExamples(t, []example{{
		name:    "in a number and in a string",
		mapping: stock + `from Stock[qty >= ${LEAST}] select '>=${LEAST}' as a insert into Out`,
		input:   "sku,qty\na,1\nb,2\n",
		want:    `{"a":">=2"}`,
	}})
}

func FuzzSiddhi(f *testing.F) {
	examples := slices.Concat(siddhiMapperExamples(), siddhiQueryExamples(), siddhiMessageExamples(),
		siddhiSlipExamples(), siddhiFunctionExamples())
	fuzz(f, examples, slices.Concat(siddhiRefusals(), siddhiFunctionRefusals()))
}
