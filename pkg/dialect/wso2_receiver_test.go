package dialect_test

func receiverExamples() []example {
	const flat = `{"meta_id":1,"note":"a","level":2.0}`
	return []example{
		{
			name: "xml: missing, empty and nil",
			mapping: receiver(
				`type="xml"`,
				property(`xpath="/t/s"`, `name="s" type="string"`),
				property(`xpath="/t/n"`, `name="n" type="int"`),
				property(`xpath="/t/d"`, `name="d" type="string" default="x"`),
				property(`xpath="/t/@k"`, `name="meta_k" type="float" default="1"`),
			),
			input: lines(
				`<t><s> </s><n/><d/></t>`,
				`<t k="2.3"><n>1</n><d xsi:nil="true"/><s><i>a</i></s></t>`,
				`<t><s>no n</s></t>`,
			),
			want: lines(
				`{"meta_k":1.0,"s":" ","n":null,"d":""}`,
				`{"meta_k":2.3,"s":"<s><i>a</i></s>","n":1,"d":"x"}`,
			),
			said: []string{"/t/n is missing"},
		},
		{
			name: "xml: paths that reach the event in different ways",
			mapping: receiver(
				`type="xml"`,
				property(`xpath="//o/id"`, `name="id" type="int"`),
				property(`xpath="/all/o//sku"`, `name="sku" type="string"`),
				property(`xpath="count(/all/o/line)"`, `name="lines" type="int"`),
			),
			input: `<all><o><id>1</id><line><sku>a</sku></line><line><sku>b</sku></line></o><o><id>2</id></o></all>`,
			want:  lines(`{"id":1,"sku":"a","lines":2}`, `{"id":2,"sku":null,"lines":0}`),
		},
		{
			name:    "xml: a document without the event is rejected",
			mapping: receiver(`type="xml"`, property(`xpath="//o/id"`, `name="id" type="int"`)),
			input:   `<other><id>2</id></other>`,
			said:    []string{"//o/id is missing"},
		},
		{
			name: "xml: relative paths start at the root",
			mapping: receiver(
				`type="xml"`,
				property(`xpath="event/a"`, `name="a" type="int"`),
				property(`xpath="b[2]/text()"`, `name="b" type="string"`),
			),
			input: `<root><event><a>1</a></event><b>x</b><b>y</b></root>`,
			want:  `{"a":1,"b":"y"}`,
		},
		{
			name: "xml: a header outside parentXpath",
			mapping: receiver(
				`type="xml" parentXpath="//m:items"`,
				`<xpathDefinition prefix="m" namespace="urn:m"/>`,
				property(`xpath="/m:msg/m:head/m:from"`, `name="from" type="string"`),
				property(`xpath="//m:head/@n"`, `name="n" type="int"`),
				property(`xpath="/m:msg/m:items/@of"`, `name="of" type="string"`),
				property(`xpath="//m:i/m:v"`, `name="v" type="string"`),
			),
			input: `<msg xmlns="urn:m"><items of="b"><i/><i>` +
				`<v>2</v></i></items><head n="9"><from>a</from></head></msg>`,
			want: lines(`{"from":"a","n":9,"of":"b","v":null}`, `{"from":"a","n":9,"of":"b","v":"2"}`),
		},
		{
			name:    "xml: the root's other children are events",
			mapping: receiver(`type="xml" parentXpath="/p"`, stringsAt("/e/i", "/p/e/i")...),
			input:   `<p><e><i>1</i></e><e/></p>`,
			want:    lines(`{"a":null,"b":"1"}`, `{"a":null,"b":null}`),
			said:    []string{"matches nothing"},
		},
		{
			name: "xml: containers under different names lend nothing",
			mapping: receiver(
				`type="xml" parentXpath="//items"`,
				stringsAt("@id", "//e/s", "//name", "../preceding-sibling::day[1]")...,
			),
			input: `<r><x><name>X</name><day>1</day><items><e id="1"><s>a</s></e></items><day>2</day>` +
				`<items><e id="2"/></items></x><y><items><e id="3"/></items><name>Y</name></y></r>`,
			want: lines(
				`{"a":"1","b":"a","c":"X","d":"1"}`,
				`{"a":"2","b":null,"c":"X","d":"2"}`,
				`{"a":"3","b":null,"c":"Y","d":null}`,
			),
		},
		{
			name:    "xml: a document without the container is rejected",
			mapping: receiver(`type="xml" parentXpath="/r/g/items"`, stringsAt("s", "/r/g/name")...),
			input:   `<other/><r><g><items/></g></r>`,
			said:    []string{"the document has no r.g.items"},
		},
		{
			name:    "xml: markup declares what it inherits",
			mapping: receiver(`type="xml" parentXpath="/*"`, stringsAt("*[1]", "*[2]")...),
			input: `<p xmlns="d" xmlns:q="v&amp;" xmlns:z="z"><e><n>` +
				`<q:b/></n><q:n z:k="1" xmlns:q="w"><q:b/></q:n></e></p>`,
			want: `{"a":"<n xmlns=\"d\" xmlns:q=\"v&amp;\"><q:b/></n>",` +
				`"b":"<q:n xmlns:z=\"z\" z:k=\"1\" xmlns:q=\"w\"><q:b/></q:n>"}`,
		},
		{
			name:    "default text loses no part of a value",
			mapping: receiver(`type="text" customMapping="disable"`),
			files:   tank(),
			input: lines(
				"meta_id:1,note:a, b,level:2",
				"meta_id:1,note:null,level:2,note:again",
				"meta_id:1,note:a, b:c,level:2",
			),
			want: lines(
				`{"meta_id":1,"note":"null","level":2.0,"arbitraryDataMap":{"note":"again"}}`,
				`{"meta_id":1,"note":"a","level":2.0,"arbitraryDataMap":{"b":"c"}}`,
			),
			said: []string{"is no key-value pair"},
		},
		{
			name:    "nor a repeated name, without a definition",
			mapping: receiver(`type="text" customMapping="disable"`),
			input:   "n:a, n:b",
			want:    `{"n":["a","b"]}`,
		},
		{
			name:    "a map reads a key, or else a path",
			mapping: receiver(`type="map"`, property(`name="a.b"`, `name="n" type="int"`)),
			input:   `{"a.b":"1","a":{"b":0}} {"a":{"b":"2"}} {}`,
			want:    lines(`{"n":1}`, `{"n":2}`, `{"n":null}`),
		},
		{
			name:    "a bare mapping with a query is a receiver's, and needs no types",
			mapping: `<mapping type="json">` + property(`jsonPath="$.o.v"`, `name="v"`) + `</mapping>`,
			input:   `{"o":{"v":7.50}} {"o":{"v":[true]}}`,
			want:    lines(`{"v":7.50}`, `{"v":[true]}`),
		},
		{
			name:    "so is one in a publisher",
			mapping: publisher(`type="xml"`, property(`xpath="/o/v"`, `name="v"`)),
			input:   `<o><v>007</v></o>`,
			want:    `{"v":"007"}`,
			said:    []string{"write <eventReceiver>"},
		},
		{
			name:    "a misspelt attribute",
			mapping: receiver(`type="json"`, property(`jsonPath="v"`, `name="v" Default="x"`)),
			input:   `{"v":1}`,
			want:    `{"v":1}`,
			said:    []string{`"Default" is ignored; did you mean "default"?`},
		},
		{
			name:    "xml: bare names reach headers",
			mapping: receiver(`type="xml" parentXpath="//items"`, stringsAt("//s", "//name/text()")...),
			input:   `<r><name>A</name><items><e><s>a</s></e><e><name>own</name></e></items></r>`,
			want:    lines(`{"a":"a","b":"A"}`, `{"a":null,"b":"own"}`),
		},
		{
			name:    "xml: so do paths through one ancestor",
			mapping: receiver(`type="xml" parentXpath="//items"`, stringsAt("//g/items/e/s", "//g/name")...),
			input:   `<r><g><name>A</name><items><e><s>a</s></e></items></g></r>`,
			want:    `{"a":"a","b":"A"}`,
		},
		{
			name:    "nor does a map",
			mapping: receiver(`type="map" customMapping="disable"`),
			input:   "note=New York",
			said:    []string{"is no key-value pair"},
		},
		{
			name: "xml: a root container lends nothing",
			mapping: receiver(
				`type="xml" parentXpath="//b"`,
				property(`xpath="@id"`, `name="id" type="int"`),
				property(`xpath="//o/q"`, `name="q" type="string"`),
			),
			input: `<b><p id="1"/><o id="2"><q>x</q></o></b>`,
			want:  lines(`{"id":1,"q":null}`, `{"id":2,"q":"x"}`),
		},
		{
			name: "json: paths, defaults and composite values",
			mapping: receiver(
				`type="JSON"`,
				property(`jsonPath="$id"`, `name="id" type="LONG"`),
				property(`jsonPath="h.content-type"`, `name="t" type="string" default=""`),
				property(`jsonPath="$['a.b'].[0]"`, `name="n" type="double" default="7"`),
				property(`jsonPath="$.h"`, `name="h" type="string"`),
				property(`jsonPath="$.l[?(@.k == 'x')].v-1"`, `name="l" type="string"`),
				property(`jsonPath="$.l.length()"`, `name="size" type="int" default="0"`),
			),
			input: lines(
				`{id: '5', "a.b": [1], "h": {"content-type": x}, "l": [{"k":"x","v-1":2}]}}`,
				`{"id":6,"a.b":["n/a"]}`,
				`{"id":null}`,
			),
			want: lines(
				`{"id":5,"t":"x","n":1.0,"h":"{\"content-type\":\"x\"}","l":"[2]","size":1}`,
				`{"id":6,"t":null,"n":7.0,"h":null,"l":"[]","size":0}`,
			),
			said: []string{"$id is missing"},
		},
		{
			name: "text: groups run on through a repeated regex",
			mapping: receiver(
				`type="text"`,
				property(`regex="(\w+)=(\w+)(!)?"`, `name="k" type="string"`),
				property(`regex="(\w+)=(\w+)(!)?"`, `name="v" type="int"`),
				property(`regex="(\w+)=(\w+)(!)?"`, `name="loud" type="string" default="no"`),
			),
			input: lines("a=1", "nothing", "b=x"),
			want:  lines(`{"k":"a","v":1,"loud":null}`, `{"k":null,"v":null,"loud":"no"}`),
			said:  []string{`"x" is not an int32`},
		},
		{
			name: "map: the stream gives the order",
			mapping: receiver(
				`type="map"`,
				property(`name="l"`, `name="level" type="double" default="2"`),
				property(`name="a b"`, `name="note" type="string"`),
				property(`name="i"`, `name="meta_id" type="int"`),
			),
			files: tank(),
			input: "i,l,a b\n1,,a\n",
			want:  flat,
		},
		{
			name: "a mapping that does not cover its stream",
			mapping: receiver(
				`type="map"`,
				property(`name="i"`, `name="meta_id" type="long"`),
				property(`name="i"`, `name="x" type="int"`),
				property(`name="i"`, `name="level"`),
			),
			files: tank(),
			input: "i=1",
			want:  `{"meta_id":1,"level":1.0,"x":1}`,
			said:  []string{`the type of "meta_id" is int`, `no attribute "x"`, `no property fills "note"`},
		},
		{
			name: "wso2event: CEP 3 names the source in the adapter, and arbitrary data fills in",
			mapping: `<eventBuilder><from><property name="stream">tank</property>` +
				`<property name="version">1.0.0</property></from><mapping type="wso2event">` +
				property(`name="id" dataType="meta"`, `name="tank" type="string"`) + property(
				`name="ok" dataType="meta"`,
				`name="meta_ok" type="boolean"`,
			) + `</mapping></eventBuilder>`,
			files: map[string]string{
				"../stream-definitions.xml": `<streamDefinitions><streamDefinition>{'name'='tank', ` +
					`metaData: [{name: id, type: int}]}</streamDefinition></streamDefinitions>`,
			},
			input: `{"metaData":[4],"arbitraryDataMap":{"ok":"TRUE"}}`,
			want:  `{"meta_ok":true,"tank":"4"}`,
		},
		{
			name:    "default json",
			mapping: receiver(`type="json" customMapping="disable"`),
			files:   tank(),
			input: lines(
				`[{"event":{"payloadData":{"level":2,"note":"a","more":1},"metaData":{"id":"1"}}}]`,
				`{"event":{"metaData":{"id":null},"payloadData":{"level":1}}}`,
				`{"event":{"metaData":{"id":1}}}`,
			),
			want: lines(flat, `{"meta_id":null,"note":null,"level":1.0}`),
			said: []string{"event.payloadData is missing"},
		},
		{
			name:    "default xml",
			mapping: receiver(`type="xml" customMapping="disable"`),
			files: map[string]string{"stream-manager-config.xml": `<streamManagerConfiguration>
				<streamDefinition name="tank" version="1.0.0">
				<metaData><property name="id" type="int"/></metaData>
				<payloadData><property name="note" type="String"/><property name="level" type="double"/></payloadData>
				</streamDefinition></streamManagerConfiguration>`},
			input: `<body><events><event><metaData><id>1</id></metaData><payloadData><note>a</note>` +
				`<level>2</level></payloadData></event><event><metaData><id>2</id></metaData></event></events></body>`,
			want: flat,
			said: []string{"payloadData.level is missing"},
		},
		{
			name:    "default text goes by name",
			mapping: receiver(`type="text" customMapping="disable"`),
			files:   tank(),
			input:   "level:2,\nnote:12:30 sharp,\nmeta_id:1\nmeta_id:2,level:1\n",
			want:    `{"meta_id":1,"note":"12:30 sharp","level":2.0}`,
			said:    []string{"note: the value is missing"},
		},
		{
			name:    "default map",
			mapping: receiver(`type="map" customMapping="disable"`),
			files:   tank(),
			input:   "note=a level=2 meta_id=1 x=1\nnote=b",
			want:    flat,
			said:    []string{"meta_id: the value is missing"},
		},
		{
			name:    "default wso2event",
			mapping: receiver(`type="wso2event" customMapping="disable"`),
			files:   tank(),
			input:   "1,a,2\n",
			want:    flat,
		},
		{
			name:    "a definition is its default builder",
			mapping: tankStream,
			input: `<event><metaData><id>1</id></metaData><payloadData><level>2</level></payloadData>` +
				`<arbitraryDataMap><note>a</note></arbitraryDataMap></event>`,
			want: `{"meta_id":1,"note":"a","level":2.0,"arbitraryDataMap":{"note":"a"}}`,
		},
		{
			name:    "default json without a definition",
			mapping: receiver(`type="json" customMapping="disable"`),
			input:   lines(`{"event":{"payloadData":{"v":1.50},"metaData":{"id":1}}}`, `{"v":1}`),
			want:    `{"meta_id":1,"v":1.50}`,
			said:    []string{"payloadData is missing"},
		},
		{
			name:    "default xml without a definition",
			mapping: receiver(`type="xml" customMapping="disable"`),
			input:   `<events><event><metaData/><correlationData><x>1</x></correlationData></event></events>`,
			want:    `{"correlation_x":"1"}`,
		},
		{
			name:    "default wso2event without a definition",
			mapping: receiver(`type="wso2event" customMapping="disable"`),
			input: lines(
				`{"streamId":"s:1.0.0","metaData":{"id":1}}`,
				`{"event":"a","v":null}`,
				`{"payloadData":[1]}`,
			),
			want: lines(`{"meta_id":1}`, `{"event":"a","v":null}`),
			said: []string{"not an object"},
		},
	}
}
