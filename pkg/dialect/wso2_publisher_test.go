package dialect_test

import "testing"

func publisherExamples() []example {
	const event = `{"meta_id":1,"note":"a, \"b\" <c>","level":null,"arbitraryDataMap":{"k":"v"}}`
	examples := []example{
		{
			name: "a lenient JSON template",
			mapping: publisher(
				`type="json"`,
				"<inline>\n {a: {{meta_id}}, 'b': 'it\\'s \"{{note}}\"',\n"+
					"  c: [{d: {{level}}}, word, -1.5e3,], {{meta_id}}: true}\n</inline>",
			),
			input: event,
			want:  `{"a": 1, "b": "it's \"a, \"b\" <c>\"",` + "\n" + `  "c": [{"d": null}, "word", -1.5e3], "1": true}`,
		},
		{
			name: "an XML template stands on its own",
			mapping: publisher(
				`type="xml"`,
				`<inline> <a xmlns="" u:n="{{k}}"><!-- c --><b xmlns="urn:b">`+
					`<c xmlns="">{{note}}</c></b><![CDATA[{{level}}]]></a> </inline>`,
			),
			input: event,
			want: `<a xmlns:u="urn:u" u:n="v"><!-- c --><b xmlns="urn:b">` +
				`<c xmlns="">a, "b" &lt;c&gt;</c></b><![CDATA[]]></a>`,
		},
		{
			name: "text that is like YAML's placeholders",
			mapping: publisher(
				`type="text"`,
				"<inline> {{meta_id}}{{k}} ${payload.x} ${{k}} {{{k}}} {{ }} {{\n\n</inline>",
			),
			input: event,
			want:  " 1v ${payload.x} $v {v} {{ }} {{\n",
			said:  []string{`"${payload.x}" is no placeholder`},
		},
		{
			name:    "an attribute may have the name of a part",
			mapping: publisher(`type="text"`, "<inline>{{event}} {{streamId}}</inline>"),
			input: lines(
				`{"event":"a","streamId":"b"}`,
				`{"streamId":"s","event":{"payloadData":{"event":"c","streamId":"d"}}}`,
			),
			want: "a b\nc d",
		},
		{
			name:    "an attribute of the stream may be absent",
			mapping: publisher(`type="json"`, `<inline>[{{note}},{{level}}]</inline>`),
			files:   map[string]string{"../eventstreams/any.json": tankStream},
			input:   `<e><payloadData><level>1</level></payloadData></e>`,
			want:    `[null,1.0]`,
			said:    []string{`"note" matches nothing`},
		},
		{
			name:    "an array has the length of its section",
			mapping: publisher(`type="json"`, `<inline>[{{note}},{{level}}]</inline>`),
			files:   tank(),
			input: lines(
				`{"payloadData":["a",1,"more"]}`,
				`{"event":{"payloadData":["a"]}}`,
				`{"correlationData":[],"payloadData":["a",1]}`,
			),
			want: `["a",1.0]`,
			said: []string{"payloadData must be 2", "payloadData must be 2"},
		},
		{
			name:    "a missing name is named once",
			mapping: publisher(`type="text"`, `<inline>{{i}}</inline>`),
			input:   lines(`{"i":1}`, `{}`),
			want:    "1",
			said:    []string{"i: the value is missing"},
		},
		{
			name:    "arbitrary data follows in text",
			mapping: publisher(`type="text" customMapping="disable"`),
			input:   `{"a":1,"b":2,"arbitraryDataMap":{"b":3,"a":4}}`,
			want:    "a:1,\nb:2,\nb:3,\n\"a\":4",
		},
		{
			name:    "arbitrary data replaces no attribute in a map",
			mapping: publisher(`type="map" customMapping="disable"`),
			input:   `{"a":1,"b":2,"arbitraryDataMap":{"a":3,"c":4}}`,
			want:    "a=1 b=2 arbitraryDataMap.a=3 c=4",
		},
		{
			name:    "a registry template",
			mapping: publisher(`type="json"`, `<registry>gov:/t/tank</registry>`),
			files:   map[string]string{"t/tank": "{id: {{meta_id}}}\n"},
			input:   event,
			want:    `{"id": 1}`,
		},
		{
			name:    "disable ignores the template",
			mapping: publisher(`type="map" customMapping="disable"`, property(`name="a"`, `name="b"`)),
			input:   `{"a":1}`,
			want:    `a=1`,
			said:    []string{"customMapping"},
		},
		{
			name: "a formatter names its stream in the adapter",
			mapping: `<eventFormatter><mapping type="wso2event">` +
				`<correlationData>` + property(`name="meta_id"`, `name="n" type="double"`) +
				`</correlationData><payloadData/></mapping>` +
				`<to><property name="stream">out</property>` +
				`<property name="version">2.0.0</property></to></eventFormatter>`,
			input: `{"meta_id":1}`,
			want:  `{"streamId":"out:2.0.0","correlationData":{"n":1.0}}`,
		},
	}
	for _, format := range [][2]string{
		{
			"json",
			`{"event":{"metaData":{"id":1},` +
				`"payloadData":{"note":"a, \"b\" <c>","level":null},"arbitraryDataMap":{"k":"v"}}}`,
		},
		{
			"wso2event",
			`{"streamId":"tank:1.0.0","metaData":{"id":1},` +
				`"payloadData":{"note":"a, \"b\" <c>","level":null},"arbitraryDataMap":{"k":"v"}}`,
		},
		{
			"xml",
			`<events><event><metaData><id>1</id></metaData><payloadData><note>a, "b" &lt;c&gt;</note>` +
				`<level></level></payloadData><arbitraryDataMap><k>v</k></arbitraryDataMap></event></events>`,
		},
		{"text", "meta_id:1,\nnote:\"a, \\\"b\\\" <c>\",\nlevel:,\nk:v"},
		{"map", `meta_id=1 note="a, \"b\" <c>" level=null k=v`},
	} {
		attributes := `customMapping="disable" type="` + format[0] + `"`
		readBack := `{"meta_id":1,"note":"a, \"b\" <c>","level":null}`
		if format[0] == "wso2event" || format[0] == "text" {
			readBack = event
		}
		examples = append(examples,
			example{
				name:    "default " + format[0],
				mapping: publisher(attributes),
				files:   tank(),
				input:   event,
				want:    format[1],
			},
			example{
				name:    "default " + format[0] + " by prefixes",
				mapping: publisher(attributes),
				input:   event,
				want:    format[1],
			},
			example{
				name:    "default " + format[0] + " reads back",
				mapping: receiver(attributes),
				files:   tank(),
				input:   format[1],
				want:    readBack,
			},
		)
	}
	return examples
}

func TestEqualsSignAfterAKey(t *testing.T) {
	runExamples(t, []example{{
		name:    "is a colon",
		mapping: publisher(`type="json"`, `<inline>{"from"="a=b", "to" = {{to}}, "q": x=1}</inline>`),
		input:   `{"to":"007"}`,
		want:    `{"from":"a=b", "to" : "007", "q": "x=1"}`,
	}})
}
