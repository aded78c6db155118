package dialect_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/evmap/evmap/pkg/dialect"
	"github.com/evmap/evmap/pkg/internal/data/path"
	"github.com/evmap/evmap/pkg/internal/lang/plan"
	"github.com/evmap/evmap/pkg/mapping"
)

func receiver(attributes string, children ...string) string {
	return `<eventReceiver xmlns="http://wso2.org/carbon/eventreceiver"><mapping ` + attributes + `>` + strings.Join(children, "") +
		`</mapping><to streamName="tank" version="1.0.0"/></eventReceiver>`
}

func publisher(attributes string, children ...string) string {
	return `<eventPublisher xmlns="http://wso2.org/carbon/eventpublisher" xmlns:u="urn:u"><from streamName="tank" version="1.0.0"/><mapping ` + attributes + `>` +
		strings.Join(children, "") + `</mapping></eventPublisher>`
}

func property(from, to string) string {
	return `<property><from ` + from + `/><to ` + to + `/></property>`
}

// stringsAt returns a property for each XPath, with the names a, b and so on.
func stringsAt(queries ...string) []string {
	var properties []string
	for i, query := range queries {
		properties = append(properties, property(`xpath="`+query+`"`, `name="`+string(rune('a'+i))+`" type="string"`))
	}
	return properties
}

const tankStream = `{"name":"tank","metaData":[{"name":"id","type":"INT"}],"payloadData":[{"name":"note","type":"STRING"},{"name":"level","type":"DOUBLE"}]}`

func tank() map[string]string { return map[string]string{"tank_1.0.0.json": tankStream} }

func receiverExamples() []example {
	const flat = `{"meta_id":1,"note":"a","level":2.0}`
	return []example{
		{
			name: "xml: missing, empty and nil",
			mapping: receiver(`type="xml"`, property(`xpath="/t/s"`, `name="s" type="string"`), property(`xpath="/t/n"`, `name="n" type="int"`),
				property(`xpath="/t/d"`, `name="d" type="string" default="x"`), property(`xpath="/t/@k"`, `name="meta_k" type="float" default="1"`)),
			input: lines(`<t><s> </s><n/><d/></t>`, `<t k="2.3"><n>1</n><d xsi:nil="true"/><s><i>a</i></s></t>`, `<t><s>no n</s></t>`),
			want:  lines(`{"meta_k":1.0,"s":" ","n":null,"d":""}`, `{"meta_k":2.3,"s":"<s><i>a</i></s>","n":1,"d":"x"}`),
			said:  []string{"/t/n is missing"},
		},
		{
			name: "xml: paths that reach the event in different ways",
			mapping: receiver(`type="xml"`, property(`xpath="//o/id"`, `name="id" type="int"`), property(`xpath="/all/o//sku"`, `name="sku" type="string"`),
				property(`xpath="count(/all/o/line)"`, `name="lines" type="int"`)),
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
			name:    "xml: relative paths start at the root",
			mapping: receiver(`type="xml"`, property(`xpath="event/a"`, `name="a" type="int"`), property(`xpath="b[2]/text()"`, `name="b" type="string"`)),
			input:   `<root><event><a>1</a></event><b>x</b><b>y</b></root>`,
			want:    `{"a":1,"b":"y"}`,
		},
		{
			name: "xml: a header outside parentXpath",
			mapping: receiver(`type="xml" parentXpath="//m:items"`, `<xpathDefinition prefix="m" namespace="urn:m"/>`,
				property(`xpath="/m:msg/m:head/m:from"`, `name="from" type="string"`), property(`xpath="//m:head/@n"`, `name="n" type="int"`),
				property(`xpath="/m:msg/m:items/@of"`, `name="of" type="string"`), property(`xpath="//m:i/m:v"`, `name="v" type="string"`)),
			input: `<msg xmlns="urn:m"><items of="b"><i/><i><v>2</v></i></items><head n="9"><from>a</from></head></msg>`,
			want:  lines(`{"from":"a","n":9,"of":"b","v":null}`, `{"from":"a","n":9,"of":"b","v":"2"}`),
		},
		{
			name:    "xml: the root's other children are events",
			mapping: receiver(`type="xml" parentXpath="/p"`, stringsAt("/e/i", "/p/e/i")...),
			input:   `<p><e><i>1</i></e><e/></p>`, want: lines(`{"a":null,"b":"1"}`, `{"a":null,"b":null}`), said: []string{"matches nothing"},
		},
		{
			name:    "xml: containers under different names lend nothing",
			mapping: receiver(`type="xml" parentXpath="//items"`, stringsAt("@id", "//e/s", "//name", "../preceding-sibling::day[1]")...),
			input:   `<r><x><name>X</name><day>1</day><items><e id="1"><s>a</s></e></items><day>2</day><items><e id="2"/></items></x><y><items><e id="3"/></items><name>Y</name></y></r>`,
			want:    lines(`{"a":"1","b":"a","c":"X","d":"1"}`, `{"a":"2","b":null,"c":"X","d":"2"}`, `{"a":"3","b":null,"c":"Y","d":null}`),
		},
		{
			name:    "xml: a document without the container is rejected",
			mapping: receiver(`type="xml" parentXpath="/r/g/items"`, stringsAt("s", "/r/g/name")...),
			input:   `<other/><r><g><items/></g></r>`, said: []string{"the document has no r.g.items"},
		},
		{
			name:    "xml: markup declares what it inherits",
			mapping: receiver(`type="xml" parentXpath="/*"`, stringsAt("*[1]", "*[2]")...),
			input:   `<p xmlns="d" xmlns:q="v&amp;" xmlns:z="z"><e><n><q:b/></n><q:n z:k="1" xmlns:q="w"><q:b/></q:n></e></p>`,
			want:    `{"a":"<n xmlns=\"d\" xmlns:q=\"v&amp;\"><q:b/></n>","b":"<q:n xmlns:z=\"z\" z:k=\"1\" xmlns:q=\"w\"><q:b/></q:n>"}`,
		},
		{
			name: "default text loses no part of a value", mapping: receiver(`type="text" customMapping="disable"`), files: tank(),
			input: lines("meta_id:1,note:a, b,level:2", "meta_id:1,note:null,level:2,note:arbitrary"),
			want:  `{"meta_id":1,"note":"null","level":2.0}`, said: []string{`"b" is no key-value pair`},
		},
		{name: "nor does a map", mapping: receiver(`type="map" customMapping="disable"`), input: "note=New York", said: []string{`"York" is no key-value pair`}},
		{
			name:    "xml: a root container lends nothing",
			mapping: receiver(`type="xml" parentXpath="//b"`, property(`xpath="@id"`, `name="id" type="int"`), property(`xpath="//o/q"`, `name="q" type="string"`)),
			input:   `<b><p id="1"/><o id="2"><q>x</q></o></b>`,
			want:    lines(`{"id":1,"q":null}`, `{"id":2,"q":"x"}`),
		},
		{
			name: "json: paths, defaults and composite values",
			mapping: receiver(`type="JSON"`, property(`jsonPath="$id"`, `name="id" type="LONG"`), property(`jsonPath="h.content-type"`, `name="t" type="string" default=""`),
				property(`jsonPath="$['a.b'].[0]"`, `name="n" type="double" default="7"`), property(`jsonPath="$.h"`, `name="h" type="string"`),
				property(`jsonPath="$.l[?(@.k == 'x')].v-1"`, `name="l" type="string"`), property(`jsonPath="$.l.length()"`, `name="size" type="int" default="0"`)),
			input: lines(`{id: '5', "a.b": [1], "h": {"content-type": x}, "l": [{"k":"x","v-1":2}]}}`, `{"id":6,"a.b":["n/a"]}`, `{"id":null}`),
			want: lines(`{"id":5,"t":"x","n":1.0,"h":"{\"content-type\":\"x\"}","l":"[2]","size":1}`,
				`{"id":6,"t":null,"n":7.0,"h":null,"l":"[]","size":0}`),
			said: []string{"$id is missing"},
		},
		{
			name: "text: groups run on through a repeated regex",
			mapping: receiver(`type="text"`, property(`regex="(\w+)=(\w+)(!)?"`, `name="k" type="string"`), property(`regex="(\w+)=(\w+)(!)?"`, `name="v" type="int"`),
				property(`regex="(\w+)=(\w+)(!)?"`, `name="loud" type="string" default="no"`)),
			input: lines("a=1", "nothing", "b=x"),
			want:  lines(`{"k":"a","v":1,"loud":null}`, `{"k":null,"v":null,"loud":"no"}`),
			said:  []string{`"x" is not an int32`},
		},
		{
			name:    "map: the stream gives the order",
			mapping: receiver(`type="map"`, property(`name="l"`, `name="level" type="double" default="2"`), property(`name="a b"`, `name="note" type="string"`), property(`name="i"`, `name="meta_id" type="int"`)),
			files:   tank(), input: "i,l,a b\n1,,a\n", want: flat,
		},
		{
			name:    "a mapping that does not cover its stream",
			mapping: receiver(`type="map"`, property(`name="i"`, `name="meta_id" type="long"`), property(`name="i"`, `name="x" type="int"`), property(`name="i"`, `name="level"`)),
			files:   tank(), input: "i=1", want: `{"meta_id":1,"level":1.0,"x":1}`,
			said: []string{`the type of "meta_id" is int`, `no attribute "x"`, `no property fills "note"`},
		},
		{
			name: "wso2event: CEP 3 names the source in the adapter, and arbitrary data fills in",
			mapping: `<eventBuilder><from><property name="stream">tank</property><property name="version">1.0.0</property></from><mapping type="wso2event">` +
				property(`name="id" dataType="meta"`, `name="tank" type="string"`) + property(`name="ok" dataType="meta"`, `name="meta_ok" type="boolean"`) + `</mapping></eventBuilder>`,
			files: map[string]string{"../stream-definitions.xml": `<streamDefinitions><streamDefinition>{'name'='tank', metaData: [{name: id, type: int}]}</streamDefinition></streamDefinitions>`},
			input: `{"metaData":[4],"arbitraryDataMap":{"ok":"TRUE"}}`, want: `{"meta_ok":true,"tank":"4"}`,
		},
		{
			name: "default json", mapping: receiver(`type="json" customMapping="disable"`), files: tank(),
			input: lines(`[{"event":{"payloadData":{"level":2,"note":"a","more":1},"metaData":{"id":"1"}}}]`, `{"event":{"metaData":{"id":null},"payloadData":{"level":1}}}`, `{"event":{"metaData":{"id":1}}}`),
			want:  lines(flat, `{"meta_id":null,"note":null,"level":1.0}`),
			said:  []string{"event.payloadData is missing"},
		},
		{
			name: "default xml", mapping: receiver(`type="xml" customMapping="disable"`),
			files: map[string]string{"stream-manager-config.xml": `<streamManagerConfiguration><streamDefinition name="tank" version="1.0.0">
				<metaData><property name="id" type="int"/></metaData><payloadData><property name="note" type="String"/><property name="level" type="double"/></payloadData>
				</streamDefinition></streamManagerConfiguration>`},
			input: `<body><events><event><metaData><id>1</id></metaData><payloadData><note>a</note><level>2</level></payloadData></event><event><metaData><id>2</id></metaData></event></events></body>`,
			want:  flat, said: []string{"payloadData.level is missing"},
		},
		{
			name: "default text goes by name", mapping: receiver(`type="text" customMapping="disable"`), files: tank(),
			input: "level:2,\nnote:12:30 sharp,\nmeta_id:1\nmeta_id:2,level:1\n", want: `{"meta_id":1,"note":"12:30 sharp","level":2.0}`, said: []string{"note: the value is missing"},
		},
		{name: "default map", mapping: receiver(`type="map" customMapping="disable"`), files: tank(), input: "note=a level=2 meta_id=1 x=1\nnote=b", want: flat, said: []string{"meta_id: the value is missing"}},
		{name: "default wso2event", mapping: receiver(`type="wso2event" customMapping="disable"`), files: tank(), input: "1,a,2\n", want: flat},
		{
			name: "a definition is its default builder", mapping: tankStream,
			input: `<event><metaData><id>1</id></metaData><payloadData><level>2</level></payloadData><arbitraryDataMap><note>a</note></arbitraryDataMap></event>`,
			want:  `{"meta_id":1,"note":"a","level":2.0,"arbitraryDataMap":{"note":"a"}}`,
		},
		{
			name: "default json without a definition", mapping: receiver(`type="json" customMapping="disable"`),
			input: lines(`{"event":{"payloadData":{"v":1.50},"metaData":{"id":1}}}`, `{"v":1}`), want: `{"meta_id":1,"v":1.50}`, said: []string{"payloadData is missing"},
		},
		{
			name: "default xml without a definition", mapping: receiver(`type="xml" customMapping="disable"`),
			input: `<events><event><metaData/><correlationData><x>1</x></correlationData></event></events>`, want: `{"correlation_x":"1"}`,
		},
		{
			name: "default wso2event without a definition", mapping: receiver(`type="wso2event" customMapping="disable"`),
			input: lines(`{"streamId":"s:1.0.0","metaData":{"id":1}}`, `{"event":"a","v":null}`, `{"payloadData":[1]}`),
			want:  lines(`{"meta_id":1}`, `{"event":"a","v":null}`), said: []string{"not an object"},
		},
	}
}

func publisherExamples() []example {
	const event = `{"meta_id":1,"note":"a, \"b\" <c>","level":null,"arbitraryDataMap":{"k":"v"}}`
	examples := []example{
		{
			name:    "a lenient JSON template",
			mapping: publisher(`type="json"`, "<inline>\n {a: {{meta_id}}, 'b': 'it\\'s \"{{note}}\"',\n  c: [{d: {{level}}}, word, -1.5e3,], {{meta_id}}: true}\n</inline>"),
			input:   event, want: `{"a": 1, "b": "it's \"a, \"b\" <c>\"",` + "\n" + `  "c": [{"d": null}, "word", -1.5e3], "1": true}`,
		},
		{
			name:    "an XML template stands on its own",
			mapping: publisher(`type="xml"`, `<inline> <a xmlns="" u:n="{{k}}"><!-- c --><b xmlns="urn:b"><c xmlns="">{{note}}</c></b><![CDATA[{{level}}]]></a> </inline>`),
			input:   event, want: `<a xmlns:u="urn:u" u:n="v"><!-- c --><b xmlns="urn:b"><c xmlns="">a, "b" &lt;c&gt;</c></b><![CDATA[]]></a>`,
		},
		{
			name:    "text that is like YAML's placeholders",
			mapping: publisher(`type="text"`, "<inline> {{meta_id}}{{k}} ${payload.x} ${{k}} {{{k}}} {{ }} {{\n\n</inline>"),
			input:   event, want: " 1v ${payload.x} $v {v} {{ }} {{\n",
		},
		{
			name:    "an attribute may have the name of a part",
			mapping: publisher(`type="text"`, "<inline>{{event}} {{streamId}}</inline>"),
			input:   lines(`{"event":"a","streamId":"b"}`, `{"streamId":"s","event":{"payloadData":{"event":"c","streamId":"d"}}}`), want: "a b\nc d",
		},
		{
			name: "an attribute of the stream may be absent", mapping: publisher(`type="json"`, `<inline>[{{note}},{{level}}]</inline>`),
			files: map[string]string{"../eventstreams/any.json": tankStream},
			input: `<e><payloadData><level>1</level></payloadData></e>`, want: `[null,1.0]`, said: []string{`"note" matches nothing`},
		},
		{
			name: "an array has the length of its section", mapping: publisher(`type="json"`, `<inline>[{{note}},{{level}}]</inline>`), files: tank(),
			input: lines(`{"payloadData":["a",1,"more"]}`, `{"event":{"payloadData":["a"]}}`, `{"correlationData":[],"payloadData":["a",1]}`),
			want:  `["a",1.0]`, said: []string{"payloadData must be 2", "payloadData must be 2"},
		},
		{
			name: "a missing name is named once", mapping: publisher(`type="text"`, `<inline>{{i}}</inline>`),
			input: lines(`{"i":1}`, `{}`), want: "1", said: []string{"i: the value is missing"},
		},
		{
			name: "arbitrary data follows in text", mapping: publisher(`type="text" customMapping="disable"`),
			input: `{"a":1,"b":2,"arbitraryDataMap":{"b":3,"a":4}}`, want: "a:1,\nb:2,\nb:3,\n\"a\":4",
		},
		{
			name: "arbitrary data replaces no attribute in a map", mapping: publisher(`type="map" customMapping="disable"`),
			input: `{"a":1,"b":2,"arbitraryDataMap":{"a":3,"c":4}}`, want: "a=1 b=2 c=4",
		},
		{
			name: "a registry template", mapping: publisher(`type="json"`, `<registry>gov:/t/tank</registry>`),
			files: map[string]string{"t/tank": "{id: {{meta_id}}}\n"}, input: event, want: `{"id": 1}`,
		},
		{
			name: "disable ignores the template", mapping: publisher(`type="map" customMapping="disable"`, property(`name="a"`, `name="b"`)),
			input: `{"a":1}`, want: `a=1`, said: []string{"customMapping"},
		},
		{
			name: "a formatter names its stream in the adapter",
			mapping: `<eventFormatter><mapping type="wso2event"><correlationData>` + property(`name="meta_id"`, `name="n" type="double"`) + `</correlationData><payloadData/></mapping>` +
				`<to><property name="stream">out</property><property name="version">2.0.0</property></to></eventFormatter>`,
			input: `{"meta_id":1}`, want: `{"streamId":"out:2.0.0","correlationData":{"n":1.0}}`,
		},
	}
	for _, format := range [][2]string{
		{"json", `{"event":{"metaData":{"id":1},"payloadData":{"note":"a, \"b\" <c>","level":null},"arbitraryDataMap":{"k":"v"}}}`},
		{"wso2event", `{"streamId":"tank:1.0.0","metaData":{"id":1},"payloadData":{"note":"a, \"b\" <c>","level":null},"arbitraryDataMap":{"k":"v"}}`},
		{"xml", `<events><event><metaData><id>1</id></metaData><payloadData><note>a, "b" &lt;c&gt;</note><level></level></payloadData><arbitraryDataMap><k>v</k></arbitraryDataMap></event></events>`},
		{"text", "meta_id:1,\nnote:\"a, \\\"b\\\" <c>\",\nlevel:,\nk:v"},
		{"map", `meta_id=1 note="a, \"b\" <c>" level=null k=v`},
	} {
		attributes := `customMapping="disable" type="` + format[0] + `"`
		readBack := `{"meta_id":1,"note":"a, \"b\" <c>","level":null}`
		if format[0] == "wso2event" {
			readBack = event
		}
		examples = append(examples,
			example{name: "default " + format[0], mapping: publisher(attributes), files: tank(), input: event, want: format[1]},
			example{name: "default " + format[0] + " by prefixes", mapping: publisher(attributes), input: event, want: format[1]},
			example{name: "default " + format[0] + " reads back", mapping: receiver(attributes), files: tank(), input: format[1], want: readBack},
		)
	}
	return examples
}

func wso2Refusals() []refusal {
	regex := func(pattern string) string {
		return receiver(`type="text"`, property(`regex="`+pattern+`"`, `name="a" type="string"`))
	}
	return []refusal{
		{`<project/>`, "<project> is no mapping"},
		{`<eventReceiver/>`, "has no <mapping>"},
		{`<mapping type="xml"><inline></mapping>`, "invalid XML"},
		{publisher(`type="form"`), `type "form"`},
		{publisher(`type="json" factoryClass="a.B"`), "plug-in"},
		{publisher(`type="json" customMapping="enable"`), "needs a template"},
		{publisher(`type="json"`, `<inline>{"a": {{a}} "b": 1}</inline>`), "not JSON"},
		{publisher(`type="text"`, `<registry>conf:/../secret</registry>`), "not a path inside"},
		{publisher(`type="text"`, `<registry>conf:/absent</registry>`), "--registry"},
		{publisher(`type="map"`, property(`name="a"`, `name="b"`), property(`name="c"`, `name="b"`)), `"b" is mapped twice`},
		{receiver(`type="xml"`, `<propertty/>`), `did you mean "property"`},
		{receiver(`type="xml"`, property(`jsonPath="a"`, `name="a" type="int"`)), `<from xpath=`},
		{receiver(`type="xml"`, property(`xpath="a["`, `name="a" type="int"`)), "invalid XPath"},
		{receiver(`type="json"`, property(`jsonPath="$.a[?"`, `name="a" type="int"`)), "invalid JSONPath"},
		{receiver(`type="json"`, property(`jsonPath="a"`, `name="a" type="date"`)), `the type is "date"`},
		{regex(`\d+`), "no group 1"},
		{regex(`([a-z&amp;&amp;[^b]])`), "class intersection"},
		{regex(`([[:alpha:]])`), "a class inside a class"},
		{regex(`(a)(?=b)`), "lookahead"},
		{regex(`(a)\1`), "back-reference"},
		{regex(`(a++)`), "possessive"},
		{regex(`(\p{Alpha})`), `\p{Alpha}`},
		{`{"name":"s","payloadData":[{"name":"a","type":"DATE"}]}`, `"DATE"`},
	}
}

func TestWSO2Receivers(t *testing.T)  { runExamples(t, receiverExamples()) }
func TestWSO2Publishers(t *testing.T) { runExamples(t, publisherExamples()) }
func TestWSO2Refusals(t *testing.T)   { runRefusals(t, wso2Refusals()) }

func TestEachContainerHasItsOwnHeader(t *testing.T) {
	const input = `<r><g id="A"><name>A</name><items><e><s>a</s></e></items></g><g id="B"><items><e><s>b</s></e></items><name>B</name></g></r>`
	want := lines(`{"a":"a","b":"A"}`, `{"a":"b","b":"B"}`)
	var examples []example
	for _, header := range []string{"/r/g/name", "//g/name", "//name", "/r/g/@id", "//g/@id", "../../name", "../../@id", "ancestor::g/name", "string(/r/g/name)", "/r/g[name]/items/e/../../@id"} {
		for _, container := range []string{"/r/g/items", "//items", "/r/g/items[e]", "(//items)"} {
			siddhi := `@source(@map(type='xml', enclosing.element='%s', enclosing.element.as.event='%t', @attributes('s', '` + header + `'))) define stream S (a string, b string)`
			for _, text := range []string{
				receiver(`type="xml" parentXpath="`+container+`"`, stringsAt("s", header)...),
				fmt.Sprintf(siddhi, container, false),
				fmt.Sprintf(siddhi, container+"/e", true),
			} {
				examples = append(examples, example{name: container + " " + header, mapping: text, input: input, want: want})
			}
		}
	}
	runExamples(t, examples)
}

func TestContainedEventsStream(t *testing.T) {
	for container, queries := range map[string][]string{
		"/r":         {"s", "//t", "/r/e/u", "/r/@id"},
		"//items":    {"//e/s", "//e/t", "count(//e/u)"},
		"//g/items":  {"//s", "//t"},
		"/r/g/items": {"s", "/r/g/items/e/t", "/r/g/@id", "../@id", "/r/head/from", "s/following-sibling::t", "u[1]/v"},
	} {
		m, _, err := compile(receiver(`type="xml" parentXpath="`+container+`"`, stringsAt(queries...)...), t.TempDir(), dialect.Options{})
		if err != nil {
			t.Fatal(err)
		}
		p, err := plan.New([]*mapping.Mapping{m}, plan.Input{Streams: func(path.Pattern) bool { return true }})
		if err != nil || p.Demand.Each == nil {
			t.Errorf("%s with %q does not stream: %v", container, queries, err)
		}
	}
}

func FuzzWSO2(f *testing.F) {
	fuzz(f, append(receiverExamples(), publisherExamples()...), wso2Refusals())
}
