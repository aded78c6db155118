package engine_test

import "testing"

func TestEach(t *testing.T) {
	const order = `{"no":1,"lines":[{"q":1},{"q":5}],"late":"z"}`
	const feed = `<d n="1"><h><t>T</t></h><g k="a"><e>1</e><e>2</e></g><g k="b"/><z>Z</z></d>`
	checkExamples(t, []example{
		{
			name:    "late root field",
			mapping: "each: lines\nmap: ['{{ q }}', '{{ $root.no }}', '{{ $parent.late }}', '{{ $index }}']",
			input:   order,
			want:    `[1,1,"z",0] [5,1,"z",1]`,
		},
		{
			name:    "root that holds the events",
			mapping: "each: lines\nmap: '{{ $root.lines | length }}'",
			input:   order,
			want:    `2 2`,
		},
		{
			name:    "filter",
			mapping: "each: lines[q > $.no]\nmap: ['{{ q }}', '{{ $parent.no }}', '{{ $index }}']",
			input:   order,
			want:    `[5,1,0]`,
		},
		{name: "index", mapping: "each: lines[-1]", input: order, want: `{"q":5}`},
		{name: "index after a filter", mapping: "each: lines[q > 0][1]", input: order, want: `{"q":5}`},
		{name: "object", mapping: "each: a", input: `{"a":{"b":1}}`, want: `{"b":1}`},
		{name: "values", mapping: "each: a.*", input: `{"a":{"b":1,"c":2}}`, want: `1 2`},
		{
			name:    "lists on the way",
			mapping: "each: g.l\nmap: ['{{ $ }}', '{{ $parent.k }}']",
			input:   `{"g":[{"l":[1,2],"k":"a"},{"k":"b"},{"k":"c","l":3}]}`,
			want:    `[1,"a"] [2,"a"] [3,"c"]`,
		},
		{
			name:    "grandparent",
			mapping: "each: g[*].l\nmap: '{{ $parent.$parent.n }}'",
			input:   `{"g":[{"l":[1]}],"n":7}`,
			want:    `7`,
		},
		{name: "list of lists", mapping: "each: l[*][*]", input: `{"l":[[1,2],[3]]}`, want: `1 2 3`},
		{
			name:    "expression",
			mapping: "each: tags | split(',')\nmap: ['{{ $ }}', '{{ $parent.id }}']",
			input:   "id,tags\n1,\"a,b\"\n2,\n",
			want:    `["a","1"] ["b","1"]`,
		},
		{
			name:    "batch of documents",
			mapping: "each: l\nmap: ['{{ $ }}', '{{ $root.k }}']",
			input:   `[{"l":[1],"k":1},{"l":[2],"k":2}]`,
			want:    `[1,1] [2,2]`,
		},
		{
			name:    "jsonpath over a top-level array",
			mapping: "each: jsonpath('$[?@.n > 1]')",
			input:   `[{"n":1},{"n":2}]`,
			want:    `{"n":2}`,
		},
		{
			name:    "jsonpath wildcard over an object",
			mapping: "each: jsonpath('$.m[*]')",
			input:   `{"m":{"z":{"n":1},"a":[2]}}`,
			want:    `{"n":1} [2]`,
		},
		{name: "gjson", mapping: "each: gjson('lines.#(q>2)#')", input: order, want: `{"q":5}`},
		{name: "any depth", mapping: "each: ..n", input: `{"x":{"n":1},"n":[2,3]}`, want: `1 2 3`},
		{name: "empty and null", mapping: "each: l", input: `{"l":[]} {"l":null}`},
		{
			name:    "keep-empty",
			mapping: "each: l\nkeep-empty: true\nmap: ['{{ a }}', '{{ $parent.k }}']",
			input:   `{"l":[],"k":1} {"l":[{"a":1}],"k":2}`,
			want:    `[null,1] [1,2]`,
		},
		{
			name:    "keep-empty after a filter",
			mapping: "each: lines[q > 9]\nkeep-empty: true\nmap: ['{{ q }}', '{{ $parent.no }}']",
			input:   order,
			want:    `[null,1]`,
		},
		{
			name:    "keep-empty for an item without the list",
			mapping: "each: o.l\nkeep-empty: true\nmap: '{{ $parent.k }}'",
			input:   `{"o":[{"k":1,"l":[]},{"k":2}]}`,
			want:    `1 2`,
		},
		{
			name:    "root field that comes again",
			mapping: "each: l\nmap: '{{ $root.k }}'",
			input:   `{"k":1,"l":[0],"k":2}`,
			want:    `1`,
			message: `failed: in:1: "k" comes again`,
		},
		{
			name:    "document cut off after a comma",
			mapping: "each: l",
			input:   "{\"l\":[1,\n{\"l\":[5]}\n{\"l\":[\n{\"l\":6}]}",
			want:    `1 5 {"l":6}`,
			message: "in:1: invalid JSON: the document is cut off",
		},
		{
			name:    "lacking",
			mapping: "each: line",
			input:   order + "\n{\"line\":[1]}",
			want:    `1`,
			message: `in:1: each: the document has no line; did you mean "lines"?`,
		},
		{name: "lacking, not streamed", mapping: "each: line[0]", input: order, message: `has no line`},
		{
			name:    "broken document among others",
			mapping: "each: l",
			input:   "{\"l\":[1,{\"a\":\n{\"l\":[2]}\n{\"l\":[3]}",
			want:    `1 2 3`,
			message: "in:1: invalid JSON",
		},
		{
			name:    "cut-off document",
			mapping: "each: l",
			input:   `{"l":[1,2,`,
			want:    `1 2`,
			message: "failed: in:1: JSON ends too soon",
		},
		{
			name:    "lines of matches",
			mapping: "each: ..l\nmap: '{{ $line }}'",
			input:   "{\"l\":[\r\n{},\r\n\r\n{}]}",
			want:    `2 4`,
		},

		{
			name: "XML scopes",
			mapping: "each: d.g.e\n" +
				"map: ['{{ #text }}', '{{ $parent.@k }}', '{{ $root.d.h.t }}', '{{ $root.z }}', '{{ $root.@n }}']",
			input: feed,
			want:  `["1","a","T","Z","1"] ["2","a","T","Z","1"]`,
		},
		{
			name:    "XML keep-empty",
			mapping: "each: d.g.e\nkeep-empty: true\nmap: ['{{ #text }}', '{{ $parent.@k }}']",
			input:   feed,
			want:    `["1","a"] ["2","a"] [null,"b"]`,
		},
		{
			name:    "XML keep-empty at any depth",
			mapping: "each: ..e\nkeep-empty: true\nmap: '{{ #text }}'",
			input:   feed + "<d><g/></d>",
			want:    `"1" "2" null`,
		},
		{
			name:    "XML not streamed",
			mapping: "each: d.g[0].e[1]\nmap: ['{{ $ | int }}', '{{ $root.z }}']",
			input:   feed,
			want:    `[2,"Z"]`,
		},
		{
			name:    "XML field that comes again",
			mapping: "each: r.e\nmap: '{{ $parent.h }}'",
			input:   `<r><e/><h>1</h><e/><h>2</h></r>`,
			want:    `"1" "1"`,
			message: `failed: in:1: "h" comes again`,
		},
		{
			name:    "XML to XML keeps prefixes",
			mapping: "each: r.e\noutput: {format: xml, wrap: false}",
			input:   `<r xmlns:p="u" xmlns:q="v"><e p:a="1"><p:x/></e></r>`,
			want:    `<e xmlns:p="u" xmlns:q="v" p:a="1"><p:x/></e>`,
		},
		{
			name:    "XML in two encodings",
			input:   `<?xml version="1.0" encoding="latin1"?><e/><?xml version="1.0"?><e/>`,
			want:    `{}`,
			message: "another encoding",
		},
		{name: "XML filter", mapping: "each: d.g[@k == 'b']", input: feed, want: `{"@k":"b"}`},
		{
			name:    "XML nested matches",
			mapping: "each: ..s\nmap: '{{ @n }}'",
			input:   `<s n="1"><s n="2"><s n="3"/></s><s n="4"/></s>`,
			want:    `"1" "2" "3" "4"`,
		},
		{
			name:    "XML last name",
			mapping: "each: d.g.ee",
			input:   feed,
			message: `warning: in:1: each: the document has no d.g.ee; did you mean "e"?`,
		},
		{
			name:    "XML earlier name",
			mapping: "each: d.x.e",
			input:   feed,
			message: `in:1: each: the document has no d.x.e`,
		},
		{
			name:    "XML prefix only where no bare name",
			mapping: "each: r.l\nmap: '{{ #text }}'",
			input:   `<r><a:l>x</a:l><l>y</l></r><r><a:l>z</a:l></r>`,
			want:    `"y" "z"`,
		},
		{
			name:    "XPath with a predicate",
			mapping: "each: xpath('//e[. > 1]')\nmap: \"{{ xpath('../@k') }}\"",
			input:   feed,
			want:    `"a"`,
		},
		{
			name:    "XPath sees no other event",
			mapping: "each: d.g.e\nmap: \"{{ xpath('count(//e)') }}\"",
			input:   feed,
			want:    `1 1`,
		},
		{
			name:    "XML after an earlier step",
			mapping: "steps:\n- where: \"@n == 1\"\n- each: d.g\n  map: '{{ @k }}'",
			input:   feed,
			want:    `"a" "b"`,
		},
	})
}

func TestNestedLists(t *testing.T) {
	checkExamples(t, []example{
		{
			name: "scopes",
			mapping: "map:\n  $each: a.l\n  i: '{{ $index }}'\n  k: '{{ $parent.k }}'\n" +
				"  top: '{{ $root.n }}'\n  m: {$each: m, v: '{{ $ }}', up: '{{ $parent.x }}'}",
			input: `{"n":0,"a":{"k":1,"l":[{"x":2,"m":[3,4]},{"x":5}]}}`,
			want:  `[{"i":0,"k":1,"top":0,"m":[{"v":3,"up":2},{"v":4,"up":2}]},{"i":1,"k":1,"top":0,"m":[]}]`,
		},
		{
			name:    "the inner field is blamed",
			mapping: "map:\n  l:\n    $each: l\n    n: '{{ n | int }}'",
			input:   `{"l":[{"n":"x"}]}`,
			message: `l[*].n: "x" is not an int (m.yaml:4)`,
		},
		{
			name:    "repeated holder",
			mapping: "map: {$each: g.e, v: '{{ #text }}'}",
			input:   `<d><g><e>1</e></g><g><e>2</e></g></d>`,
			want:    `[{"v":"1"},{"v":"2"}]`,
		},
		{
			name:    "XPath from an item",
			mapping: "map: {$each: e, v: \"{{ xpath('.') }}\", k: \"{{ xpath('../k') }}\"}",
			input:   `<d><k>K</k><e>1</e></d>`,
			want:    `[{"v":"1","k":"K"}]`,
		},
	})
}

func TestSetAndDrop(t *testing.T) {
	checkExamples(t, []example{
		{
			name:    "values see the event as it came",
			mapping: "set: {a: '{{ b }}', b: '{{ a }}', c: 1}",
			input:   `{"a":1,"b":2}`,
			want:    `{"a":2,"b":1,"c":1}`,
		},
		{
			name:    "items",
			mapping: "set: {'l[n > 1].n': '{{ $value * 2 }}', 'l[0].new': true}\ndrop: ['l[-1]']",
			input:   `{"l":[{"n":1},{"n":2},{"n":3}]}`,
			want:    `{"l":[{"n":1,"new":true},{"n":4}]}`,
		},
		{
			name:    "escaped key at any depth",
			mapping: "set: {..pin: x}",
			input:   `{"a":[{"p\u0069n":1}]}`,
			want:    `{"a":[{"pin":"x"}]}`,
		},
		{
			name:    "repeated key is masked once for all",
			mapping: "set: {pin: x}",
			input:   `{"pin":1,"pin":2}`,
			want:    `{"pin":"x"}`,
		},
		{
			name:    "columns",
			mapping: "set: {user.mail: x, ..pin: y, a.b: 1}\ndrop: id",
			input:   "ID,User.Mail,card.pin\n1,m,2\n",
			want:    `{"User.Mail":"x","card.pin":"y","a.b":1}`,
		},
		{
			name: "XML", mapping: "set: {mail: x, p: '{{ $value * 2 }}', t.@k: 1}\ndrop: g.s",
			input: `<e><u:mail>1</u:mail><u:mail>2</u:mail><p c="E">3</p><t>a</t><g><s/></g><g><s/><k/></g></e>`,
			want:  `{"u:mail":["x","x"],"p":{"@c":"E","#text":6},"t":{"@k":1,"#text":"a"},"g":[{},{"k":""}]}`,
		},
		{
			name:    "XML in a later step",
			mapping: "steps:\n- drop: x\n- set: {..mail: m}\n- map: ['{{ z }}', '{{ mail }}']",
			input:   `<e><x/><p:z>1</p:z><p:mail>a</p:mail></e>`,
			want:    `["1","m"]`,
		},
		{
			name: "XML stays XML for a map",
			mapping: "set: {n: 1, o: {k: [2]}, z: null}\ndrop: g.s\n" +
				"map: ['{{ a }}', '{{ t[*] }}', \"{{ xpath('count(t) + n') }}\", '{{ $ }}']",
			input: `<e><a k="1">x</a><t>1</t><t>2</t><g><s/></g></e>`,
			want:  `["x",["1","2"],3,{"a":{"@k":"1","#text":"x"},"t":["1","2"],"g":{},"n":1,"o":{"k":[2]},"z":null}]`,
		},
		{
			name:    "indexes are those of the event as it came",
			mapping: "drop: ['a[0]', 'a[1]', 'a[-1]']",
			input:   `{"a":[1,2,3,4]}`,
			want:    `{"a":[3]}`,
		},
		{
			name:    "and so are filters",
			mapping: "set: {'a[k == 1].k': 2, 'a[k == 1].s': 9}\ndrop: ['a[*].k', 'a[k == 2].x']",
			input:   `{"a":[{"k":1,"s":1,"x":1},{"k":3,"x":1}]}`, want: `{"a":[{"s":9},{"x":1}]}`,
		},
		{name: "no object", mapping: "set: {a: 1}", input: `[1]`, message: "1 is not an object"},
		{
			name:    "misspelt drop",
			mapping: "drop: [pasword]",
			input:   `{"password":1}`,
			want:    `{"password":1}`,
			message: `did you mean "password"?`,
		},
	})
}

func TestStepsAndChains(t *testing.T) {
	checkExamples(t, []example{
		{
			name:    "ids",
			mapping: "steps:\n- id: in\n- map: {b: '${payload.a}'}\n- map: ['{{ b }}', '${in|payload.c}']",
			input:   `{"a":1,"c":2}`,
			want:    `[1,2]`,
		},
		{
			name:    "a late where keeps the columns",
			mapping: "steps:\n- map: {b: '{{ a }}'}\n- where: b > 5\noutput: {format: csv}",
			input:   `{"a":1}`,
			want:    `b`,
		},
		{
			name:    "a list is a batch to the next mapping",
			mapping: "map: '{{ l }}'\n---\nmap: '{{ $root.a }}'",
			input:   `{"l":[{"a":1},{"a":2}]}`,
			want:    `1 2`,
		},
		{
			name:    "the next mapping numbers its own events",
			mapping: "where: a > 1\n---\nmap: '{{ $index }}'",
			input:   `{"a":1} {"a":2} {"a":3}`,
			want:    `0 1`,
		},
		{
			name:    "JSON template in a chain",
			mapping: "template: '{\"s\": \"<{{ a }}>\"}'\noutput: {format: json}\n---\nmap: '{{ s }}'",
			input:   `{"a":"\""}`,
			want:    `"<\">"`,
		},
		{
			name:    "a failure spares the next match",
			mapping: "steps:\n- map: '{{ $ }}'\n- each: l\n  map: '{{ 6 / $ }}'",
			input:   `{"l":[0,2]}`,
			want:    `3`,
			message: "division by zero",
		},
	})
}

func TestAMappingMayStateItsYAMLVersion(t *testing.T) {
	checkExamples(t, []example{{name: "1.2", mapping: "%YAML 1.2\n--- {map: [no]}", input: `{}`, want: `["no"]`}})
}

func TestPathWarnings(t *testing.T) {
	checkExamples(t, []example{
		{
			name:    "nearest name",
			mapping: "map: '{{ user.nmae }}'",
			input:   `{"user":{"name":1}}`,
			want:    `null`,
			message: `"user.nmae" matches nothing (m.yaml:1); did you mean "name"?`,
		},
		{name: "list", mapping: "map: '{{ l.a }}'", input: `{"l":[{"a":1}]}`, want: `null`, message: "write l[*].a"},
		{name: "index", mapping: "map: '{{ l.0.a }}'", input: `{"l":[{"a":1}]}`, want: `null`, message: "write l[0].a"},
		{name: "further in", mapping: "map: '{{ a }}'", input: `{"o":{"a":1}}`, want: `null`, message: "is inside o"},
		{name: "in items", mapping: "map: '{{ a }}'", input: `{"l":[{"a":1}]}`, want: `null`, message: "items of l"},
		{
			name:    "dotted key",
			mapping: "map: '{{ a.b }}'",
			input:   `{"a.b":1}`,
			want:    `null`,
			message: "is written `a.b`",
		},
		{
			name:    "root element",
			mapping: "map: '{{ e.a }}'",
			input:   `<e><a/></e>`,
			want:    `null`,
			message: "paths start inside <e>",
		},
		{
			name:    "none of several",
			mapping: "map: '{{ either(a, b.a) }}'",
			input:   `{}`,
			want:    `null`,
			message: `"a" matches nothing`,
		},
		{
			name:    "an optional column that is also a value",
			mapping: "map: '{{ price | default(0) }}'",
			input:   "id,kind\n1,price\n2,x\n",
			want:    `0 0`,
		},
		{name: "found later", mapping: "map: '{{ a }}'", input: `{} {"a":1}`, want: `null 1`},
		{
			name:    "optional",
			mapping: "map: ['{{ a | default(1) }}', '{{ try(b) }}', '{{ c | exists }}', '{{ coalesce(d, e) }}']",
			input:   `{}`,
			want:    `[1,null,false,null]`,
		},
		{
			name:    "empty list or null on the way",
			mapping: "map: ['{{ l[*].a }}', '{{ n.a }}']",
			input:   `{"l":[],"n":null}`,
			want:    `[[],null]`,
		},
	})
}

func TestWriters(t *testing.T) {
	checkExamples(t, []example{
		{
			name:    "JSON array, indented, without nulls",
			mapping: "output: {array: true, indent: 1, omit-null: true}",
			input:   `{"a":null,"b":[null,{"c":null}]} 2`,
			want:    `[  {   "b": [    null,    {}   ]  },  2 ]`,
		},
		{name: "empty JSON array", mapping: "output: {array: true}", want: `[ ]`},
		{
			name:    "XML lists and text",
			mapping: "output: {format: xml, wrap: false}",
			input:   `{"l":[[1],null],"e":"","t":{"#text":"a\r","@k":"\t","@n":null},"z":[]}`,
			want:    `<event><l><item>1</item></l><l/><e></e><t k="&#9;">a&#13;</t></event>`,
		},
		{
			name:    "XML prefixes",
			mapping: "output: {format: xml, wrap: false}",
			input:   `{"a:b":1,"c:d":{"@xmlns:c":"u"},"pos_x":1}`,
			want:    `<event><a_x003A_b>1</a_x003A_b><c:d xmlns:c="u"/><pos_x>1</pos_x></event>`,
		},
		{
			name:    "XML indented inside before",
			mapping: "output: {format: xml, indent: 1, before: '<a><h/><b>', after: '</b></a>'}",
			input:   `{}`,
			want:    `<a><h/><b>   <root>    <event/>   </root> </b></a>`,
		},
		{
			name:    "XML template contexts",
			mapping: "template: \"<a b='{{ s }}'>{{ e }}><![CDATA[{{ e }}>]]></a>\"\noutput: {format: xml}",
			input:   `{"s":"'\"","e":"]]"}`,
			want:    `<a b='&apos;"'>]]&gt;<![CDATA[]]]]><![CDATA[>]]></a>`,
		},
		{
			name:    "CSV of a mapping",
			mapping: "map: {a: {b: '{{ x }}'}, c: '{{ y }}'}\noutput: {format: csv, 'null': NA}",
			input:   `{"x":{"k":1},"y":"NA"} {"x":null,"y":null}`,
			want:    `a.b,c "{""k"":1}","NA" NA,NA`,
		},
		{
			name:    "CSV keys that collide",
			mapping: "output: {format: csv}",
			input:   `{"a.b":1,"a":{"b":2}} {"c":{}}`,
			want:    `c {}`,
			message: `both called "a.b"`,
		},
		{
			name:    "CSV with too many columns",
			mapping: "output: {format: csv, max-columns: 1}",
			input:   `{"a":1,"b":2}`,
			message: "more than 1 different fields",
		},
		{
			name: "typed pairs",
			mapping: "map: {s: '{{ s }}', f: '{{ 1 | float }}', l: '{{ 2 | int }}', d: '{{ 3 | double }}'}\n" +
				"output: {format: kv, style: typed}",
			input: `{"s":"it's"}`,
			want:  `s:'it\'s' f:1.0f l:2L d:3.0`,
		},
		{
			name:    "text between separators",
			mapping: "template: 'a {{ a }}'\noutput: {separator: --, before: head, after: foot}",
			input:   `{"a":1} {"a":null}`,
			want:    `head a 1 -- a  foot`,
		},
		{
			name:    "a character that the encoding lacks",
			mapping: "output: {encoding: iso-8859-1}",
			input:   `["é", "東"]`,
			want:    "\"\xe9\"",
			message: `has no '東'`,
		},
	})
}
