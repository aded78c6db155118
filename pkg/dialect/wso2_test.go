package dialect_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/evmap/evmap/pkg/dialect"
	"github.com/evmap/evmap/pkg/internal/data/path"
	"github.com/evmap/evmap/pkg/internal/lang/plan"
	"github.com/evmap/evmap/pkg/mapping"
)

func receiver(attributes string, children ...string) string {
	return `<eventReceiver xmlns="http://wso2.org/carbon/eventreceiver">` +
		`<mapping ` + attributes + `>` + strings.Join(children, "") +
		`</mapping><to streamName="tank" version="1.0.0"/></eventReceiver>`
}

func publisher(attributes string, children ...string) string {
	return `<eventPublisher xmlns="http://wso2.org/carbon/eventpublisher" xmlns:u="urn:u">` +
		`<from streamName="tank" version="1.0.0"/><mapping ` + attributes + `>` +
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

const tankStream = `{"name":"tank","metaData":[{"name":"id","type":"INT"}],` +
	`"payloadData":[{"name":"note","type":"STRING"},{"name":"level","type":"DOUBLE"}]}`

func tank() map[string]string { return map[string]string{"tank_1.0.0.json": tankStream} }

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
		{
			publisher(`type="map"`, property(`name="a"`, `name="b"`), property(`name="c"`, `name="b"`)),
			`"b" is mapped twice`,
		},
		{receiver(`type="xml"`, `<propertty/>`), `did you mean "property"`},
		{receiver(`type="xml"`, property(`jsonPath="a"`, `name="a" type="int"`)), `<from xpath=`},
		{receiver(`type="xml"`, property(`xpath="a["`, `name="a" type="int"`)), "invalid XPath"},
		{receiver(`type="json"`, property(`jsonPath="$.a[?"`, `name="a" type="int"`)), "invalid JSONPath"},
		{receiver(`type="json"`, property(`jsonPath="a"`, `name="a" type="date"`)), `the type is "date"`},
		{`<eventPublisher ... xmlns="u"><mapping type="json"/></eventPublisher>`, "1:17: these dots"},
		{`<eventPublisher><from ... /><mapping type="json"/></eventPublisher>`, "these dots"},
		{publisher(``, `<inline>a</inline>`), `needs type="…"`},
		{publisher(`type="csv"`, `<inline>a</inline>`), "-t csv"},
		{publisher(`type="json"`, `{"a": {{a}}}`), "between <inline> and </inline>"},
		{publisher(`type="xml"`, `<a>{{a}}</a>`), "between <inline> and </inline>"},
		{publisher(`type="json"`, property(`name="a"`, `name="b"`)), `write type="map"`},
		{publisher(`type="xml"`, `<inline>{"a": {{a}}}</inline>`), "looks like JSON"},
		{publisher(`type="json"`, `<inline><a>{{a}}</a></inline>`), "looks like XML"},
		{publisher(`type="json"`, `<inline>{"a": ${payload.a}}</inline>`), `"${payload.a}" is no placeholder`},
		{publisher(`type="json"`, `<inline>{"a": {{a}}, "b": {{b}, "c": 1}</inline>`), `"{{b}" is no placeholder`},
		{`<mapping type="json"><inline>[{{a}}, {{a}, 1]</inline></mapping>`, `m:1:38: "{{a}"`},
		{publisher(`type="map"`, property(`name="{{a}}"`, `name="b"`)), "without the braces"},
		{receiver(`type="json"`, `<inline>{{a}}</inline>`), "write <eventPublisher>"},
		{receiver(`type="json"`, property(`xpath="a"`, `name="a"`)), `xpath is for type="xml"`},
		{receiver(`type="json"`, property(`jsonpath="a"`, `name="a"`)), "not jsonpath"},
		{regex(`\d+`), "no group 1"},
		{regex(`(a)\2`), `no group for \2`},
		{regex(`(?U)(\w)`), "the flag (?U)"},
		{`{"name":"s","payloadData":[{"name":"a","type":"DATE"}]}`, `"DATE"`},
	}
}

func TestWSO2Receivers(t *testing.T)  { runExamples(t, receiverExamples()) }
func TestWSO2Publishers(t *testing.T) { runExamples(t, publisherExamples()) }
func TestWSO2Refusals(t *testing.T)   { runRefusals(t, wso2Refusals()) }

func TestWSO2RegularExpressions(t *testing.T) {
	text := func(pattern string) string {
		return receiver(`type="text"`, property(`regex="`+pattern+`"`, `name="a"`))
	}
	runExamples(t, []example{
		{name: "lookaround", mapping: text(`((?&lt;=é:)\d+(?=,))`), input: "a:1, é:42,", want: `{"a":"42"}`},
		{name: "back-reference", mapping: text(`(\w++) \1$`), input: "a bb bb", want: `{"a":"bb"}`},
		{name: "classes", mapping: text(`([\p{Lower}&amp;&amp;[^b]]+)`), input: "&bacb", want: `{"a":"ac"}`},
		{name: "one match is enough", mapping: text(`=(.)`), input: "a\n=b", want: lines(`{"a":null}`, `{"a":"b"}`)},
		{
			name: "no match", mapping: text(`id=(.)`), input: "ID=1", want: `{"a":null}`,
			said: []string{`"id=(.)" matches nothing`},
		},
		{
			name: "no match across lines", mapping: text(`a\n(b)`), input: "a", want: `{"a":null}`,
			said: []string{"-I separator"},
		},
		{
			name: "the limit", mapping: text(`^(?:(a)|bc)*(?=x)`), input: strings.Repeat("a", 1<<20) + "x\nax",
			want: `{"a":"a"}`, said: []string{"backtracks too much"},
		},
	})
}

func TestEachContainerHasItsOwnHeader(t *testing.T) {
	const input = `<r><g id="A"><name>A</name><items><e><s>a</s></e></items></g>` +
		`<g id="B"><items><e><s>b</s></e></items><name>B</name></g></r>`
	want := lines(`{"a":"a","b":"A"}`, `{"a":"b","b":"B"}`)
	var examples []example
	headers := []string{
		"/r/g/name", "//g/name", "//name", "/r/g/@id", "//g/@id", "../../name", "../../@id",
		"ancestor::g/name", "string(/r/g/name)", "/r/g[name]/items/e/../../@id",
	}
	for _, header := range headers {
		for _, container := range []string{"/r/g/items", "//items", "/r/g/items[e]", "(//items)"} {
			siddhi := `@source(@map(type='xml', enclosing.element='%s', ` +
				`enclosing.element.as.event='%t', ` +
				`@attributes('s', '` + header + `'))) define stream S (a string, b string)`
			for _, text := range []string{
				receiver(`type="xml" parentXpath="`+container+`"`, stringsAt("s", header)...),
				fmt.Sprintf(siddhi, container, false),
				fmt.Sprintf(siddhi, container+"/e", true),
			} {
				examples = append(
					examples,
					example{name: container + " " + header, mapping: text, input: input, want: want},
				)
			}
		}
	}
	runExamples(t, examples)
}

func TestContainedEventsStream(t *testing.T) {
	for container, queries := range map[string][]string{
		"/r":         {"s", "//t", "/r/e/u", "/r/@id"},
		"//items":    {"//e/s", "//e/t", "count(//e/u)"},
		"//g/items":  {".//s", ".//t"},
		"/r/g/items": {"s", "/r/g/items/e/t", "/r/g/@id", "../@id", "/r/head/from", "s/following-sibling::t", "u[1]/v"},
	} {
		m, _, err := compile(
			receiver(`type="xml" parentXpath="`+container+`"`, stringsAt(queries...)...),
			t.TempDir(),
			dialect.Options{},
		)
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
	fuzz(f, slices.Concat(receiverExamples(), publisherExamples(), expressionExamples()), wso2Refusals())
}
