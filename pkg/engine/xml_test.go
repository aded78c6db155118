package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/evmap/evmap/pkg/engine"
)

const bareXML = "output: {format: xml, wrap: false}\n"

func TestXMLEdits(t *testing.T) {
	const mixed = `<p k="1">Take <b>2</b> pills<!--c-->, not <b>5</b>.</p>`
	edit := func(name, mapping, input, want string) example {
		return example{name: name, mapping: toXML + mapping, input: input, want: want}
	}
	checkExamples(t, []example{
		edit("every repeat", "set: {b: '{{ $value + 1 }}'}", mixed,
			`<p k="1">Take <b>3</b> pills<!--c-->, not <b>6</b>.</p>`),
		edit("places are those as it came", "drop: ['b[0]', 'b[1]']", mixed, `<p k="1">Take  pills<!--c-->, not .</p>`),
		edit("filters see what came", "set: {b: 0, 'b[$ == 5]': x}", `<p><b>2</b><b>5</b></p>`,
			`<p><b>0</b><b>x</b></p>`),
		edit("mixed text", "set: {'#text': x}", mixed, `<p k="1">x</p>`),
		edit("its pieces", "set: {'#text': '{{ $value | upper }}'}", mixed,
			`<p k="1">TAKE <b>2</b> PILLS<!--c-->, NOT <b>5</b>.</p>`),
		edit("one more", "set: {'i[-1]': '{{ [$value, 3] }}'}", `<r><i/><i n="2"/></r>`,
			`<r><i/><i n="2"/><i>3</i></r>`),
		edit("a list for all", "set: {i: [7, 8]}", `<r><i/><j/><i/></r>`, `<r><i>7</i><i>8</i><j/></r>`),
		edit("making a way", "set: {a.b.@k: 1}", `<r><c/></r>`, `<r><c/><a><b k="1"></b></a></r>`),
		edit("own text", "set: {'#text': 9}", `<q>12<u>kg</u></q>`, `<q>9<u>kg</u></q>`),
		edit("no more text", "drop: ['#text']", mixed, `<p k="1"><b>2</b><!--c--><b>5</b></p>`),
		edit("a comment in the text", "set: {v: 2}", `<r><v>1<!--c--></v></r>`, `<r><v>2<!--c--></v></r>`),
		edit("the same text", "set: {v: '{{ v }}'}", `<r><v><![CDATA[1]]></v></r>`, `<r><v><![CDATA[1]]></v></r>`),
		edit("no longer nil", "set: {v: 1}", `<r><v k="" xsi:nil="true"/></r>`, `<r><v k="">1</v></r>`),
		edit("children become text", "set: {s: x}", `<r><s xmlns="u" k="1"><t/></s></r>`, `<r><s xmlns="u">x</s></r>`),
		edit("at any depth", "set: {..t: x, ..@t: y}",
			`<r xmlns:p="u"><p:t>1</p:t><t><t/></t><s p:t="2"/></r>`,
			`<r xmlns:p="u"><p:t>x</p:t><t>x</t><s p:t="y"/></r>`),
		edit("all fields", "set: {s.*: x}", `<r><s xmlns="u" k="1">t<a/></s></r>`,
			`<r><s xmlns="u" k="x">x<a>x</a></s></r>`),
		edit("an object", "set: {o: {'@k': 1, l: [1, 2]}}", `<r/>`, `<r><o k="1"><l>1</l><l>2</l></o></r>`),
		edit("text stays text", "set: {'`a b`': <, '`@c d`': '\"'}", `<r/>`,
			`<r c_x0020_d="&quot;"><a_x0020_b>&lt;</a_x0020_b></r>`),
		edit("text that comes together", "drop: [b]", `<r>]]<b/>></r>`, `<r>]]&gt;</r>`),
		edit("a prefix in use stays", "drop: ['@xmlns:p', '@xmlns:q', '@q:k']",
			`<r xmlns:p="u" xmlns:q="v" q:k="1"><p:a/></r>`, `<r xmlns:p="u"><p:a/></r>`),
		edit("the default namespace goes", "drop: ['@xmlns']", `<r xmlns="u"><a/></r>`, `<r><a/></r>`),
		edit("a copy brings its namespaces", "set: {z: '{{ s.t }}'}",
			`<r><s xmlns="u" xmlns:p="v"><t><p:a/><b/></t></s></r>`,
			`<r><s xmlns="u" xmlns:p="v"><t><p:a/><b/></t></s><z xmlns:p="v"><p:a xmlns="u"/><b xmlns="u"/></z></r>`),
		edit("a DTD stays in force", "set: {b: 2}",
			`<!DOCTYPE r [<!ENTITY x "y"><!ATTLIST r k CDATA "1">]><r>&x;<b>1</b></r>`,
			`<!DOCTYPE r [<!ENTITY x "y"><!ATTLIST r k CDATA "1">]><r>&x;<b>2</b></r>`),
		{
			name: "a default cannot be dropped", mapping: toXML + "drop: ['@k']",
			input: `<!DOCTYPE r [<!ATTLIST r k CDATA "1">]><r/>`, message: `would give "@k" back`,
		},
		{
			name: "past the last item", mapping: toXML + "set: {'i[2]': '{{ $parent.k }}'}",
			input: `<r><i/><i/></r>`, want: `<r><i/><i/></r>`, message: "only the items that are there",
		},
		{
			name: "through a chain", mapping: "set: {'@k': 2}\n---\n" + toXML + "drop: ['b[1]']",
			input: mixed, want: `<p k="2">Take <b>2</b> pills<!--c-->, not .</p>`,
		},
		{
			name: "markup is the edited one", mapping: "set: {s.t: x}\nmap: '{{ s | markup }}'",
			input: `<r><s><t>secret</t></s></r>`, want: `"<s><t>x</t></s>"`,
		},
		{
			name:    "each sees the edited document",
			mapping: "steps: [{set: {a: '{{ $root.r.b }}'}}, {each: r.a}]", input: `<r><a>1</a><b>2</b></r>`,
			want: `{"#text":"2"}`,
		},
		{
			name:    "XPath sees what set has built",
			mapping: "set: {o: {'@k': 1, l: [2, 3]}}\nmap: \"{{ [xpath('sum(o/l | o/@k)'), xpath('o/l'), text($)] }}\"",
			input:   `<r/>`, want: `[6,2,"23"]`,
		},
	})
}

func TestXMLCopies(t *testing.T) {
	const nilled = `<r xmlns:i="http://www.w3.org/2001/XMLSchema-instance"><n i:nil="true"/><t k="1">x<!--c--></t></r>`
	checkExamples(t, []example{
		{
			name: "lists of a map", input: `<r><i n="1"/><i n="2"/></r>`,
			mapping: "output: {format: xml, wrap: false, item: 'p:e'}\n" +
				"map: {'@xmlns:p': u, l: {$each: i, '@n': '{{ @n }}'}, m: [1]}",
			want: `<p:e xmlns:p="u"><l n="1"/><l n="2"/><m>1</m></p:e>`,
		},
		{
			name: "a leaf with its attributes", mapping: bareXML + "map: {a: '{{ merge(i) }}'}",
			input: `<r><i n="1">x</i></r>`, want: `<event><a n="1">x</a></event>`,
		},
		{
			name: "nil and comments", mapping: bareXML + "map: {a: '{{ n }}', b: '{{ t }}'}", input: nilled,
			want: `<event><a xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:nil="true"/>` +
				`<b>x<!--c--></b></event>`,
		},
		{
			name: "omit-null", mapping: "output: {format: xml, omit-null: true}\ndrop: ['@xmlns:i']",
			input: strings.Replace(nilled, `<t k="1">x<!--c--></t>`, `<t/>`, 1),
			want:  `<r xmlns:i="http://www.w3.org/2001/XMLSchema-instance"><t/></r>`,
		},
		{
			name: "the mapping's names are in its namespace", mapping: bareXML + "map: {'@xmlns': new, s: '{{ s }}'}",
			input: `<r xmlns="old"><s><t/></s></r>`, want: `<event xmlns="new"><s><t xmlns="old"/></s></event>`,
		},
		{
			name: "omit and merge", mapping: bareXML + "map: \"{{ $ | omit('i') | merge({z: 1}) }}\"",
			input: `<p>a<b/>b<i/>c<b/></p>`, want: `<event>a<b/>bc<b/><z>1</z></event>`,
		},
		{
			name: "without its DTD", mapping: bareXML + "each: r.e",
			input: `<!DOCTYPE r [<!ENTITY x "<b>y</b>"><!ATTLIST b k CDATA "1">]><r><e a='&#65;'>&x;</e></r>`,
			want:  `<e a="A"><b k="1">y</b></e>`,
		},
		{
			name: "lenient markup is mended", mapping: "input: {lenient: true}\n" + toXML,
			input: `<r u="?a&b"><t>&eacute;</t><c><![CDATA[&]]></c></r>`,
			want:  `<r u="?a&amp;b"><t>é</t><c><![CDATA[&]]></c></r>`,
		},
		{
			name: "indent", mapping: "output: {format: xml, indent: 1}",
			input: `<r><p>a <b/></p><!--c--><s><t/> <t/></s><u><v/></u></r>`,
			want:  `<r>  <p>a <b/></p>  <!--c-->  <s><t/> <t/></s>  <u>   <v/>  </u> </r>`,
		},
		{
			name: "the declaration is true", mapping: "output: {format: xml, crlf: true}",
			input: "\n<?xml version='1.0' encoding='latin1' standalone='yes'?>\n<r>e\n</r>",
			want:  "<?xml version='1.0' encoding='UTF-8' standalone='yes'?>\r <r>e\r </r>",
		},
		{
			name: "item", mapping: "output: {format: xml, item: e, root: l}", input: `<!--c--><r/>`,
			want: `<l> <e/> </l>`,
		},
		{
			name: "a filtered document takes its remarks along", mapping: toXML + "where: '@k == 1'",
			input: "<!--a--><r k='0'/><!--b-->\n<?xml version='1.0'?><r k='1'/><r k='1'/>",
			want:  `<?xml version='1.0'?><r k='1'/> <r k='1'/>`,
		},
		{
			name: "a batch", mapping: toXML + "where: '@k == 1'",
			input: "<!--a--><events xmlns:p='u'>\n<event k='0'/>\n<event k='1'/>\n</events><!--b-->",
			want:  `<!--a--><events xmlns:p='u'> <event k='1'/> </events><!--b-->`,
		},
		{
			name: "batches", mapping: toXML,
			input: "<root><event/></root><root><event/></root><events k='1'><event/></events>",
			want:  `<root><event/> <event/> <events k='1'> <event/> </events> </root>`,
		},
		{
			name: "a batch that is cut off", mapping: toXML, input: "<events><event/><event",
			want: `<events><event/></events>`, message: "ends too soon",
		},
		{
			name: "XPath sees the remarks around the root", mapping: "map: \"{{ xpath('count(/comment())') }}\"",
			input: "<!--a--><r/><!--b-->\n<?xml version='1.0'?><!--c--><r/>", want: `2 1`,
		},
	})
}

func TestAncestorsUnderAnyDepth(t *testing.T) {
	const mapping = "each: ..pt\nmap: '{{ [$parent.n, $parent.$parent.n, $parent.$parent.$parent.n] }}'"
	checkExamples(t, []example{
		{
			name: "XML", mapping: mapping, input: `<g><n>1</n><t><n>2</n><s><n>3</n><pt/></s></t></g>`,
			want: `["3","2","1"]`,
		},
		{name: "JSON", mapping: mapping, input: `{"n":1,"t":[{"n":2,"s":[[{"n":3,"pt":[0]}]]}]}`, want: `[3,2,1]`},
	})
}

// TestLoopsAreLinear has sizes that would take hours if a loop read its list anew in each round.
func TestLoopsAreLinear(t *testing.T) {
	const count = 100_000
	repeat := func(item, between string) string {
		items := make([]string, count)
		for i := range items {
			items[i] = strings.ReplaceAll(item, "#", fmt.Sprint(i))
		}
		return strings.Join(items, between)
	}
	inJSON := `{"by":{` + repeat(`"k#":#`, ",") + `},"items":[` + repeat(`{"u":#}`, ",") + `]}`
	inXML := `<r ` + repeat(`xmlns:p#="u#"`, " ") + `><by>` + repeat(`<k#>#</k#>`, "") + `</by>` +
		repeat(`<items><u>#</u></items>`, "") + `</r>`
	const lookUp = "get($root.by, concat('k', u))"
	for _, c := range []struct{ input, mapping, end string }{
		{inJSON, "set: {items.n: '{{ items | length }}'}\nmap: '{{ items[-1].n }}'", "100000"},
		{inJSON, "map: '{{ items[u > $.items[0].u] | length }}'", "99999"},
		{inJSON, "map: '{{ items.map(u * 2 / ($.items[*].u | sum)) | last }}'", "0.00004"},
		{inJSON, "map: {$each: items, n: '{{ get($parent.items, $index).u }}'}", `{"n":99999}]`},
		{inJSON, "each: items\nmap: '{{ $parent.items[*].u | max }}'", "99999"},
		{inJSON, "each: items\nmap: \"{{ " + lookUp + " }}\"", "99999"},
		{inJSON, "steps: [{id: all}, {each: items, where: \"concat('k', u) in $all.by\"}]", `{"u":99999}`},
		{inJSON, "map: '{{ items[u * 2 in $.items[*].u] | length }}'", "50000"},
		{inXML, "map: '{{ items[u in $.by.*] | length }}'", "100000"},
		{inXML, "set: {items.n: '{{ items[*] | length }}'}\nmap: '{{ items[-1].n }}'", "100000"},
		{inXML, "each: r.items\nmap: \"{{ " + lookUp + " }}\"", `"99999"`},
		{inXML, "each: r.items\nmap: '{{ $parent.items[*] | length }}'", "100000"},
		{inXML, bareXML + "each: r.items", "<items><u>99999</u></items>"},
	} {
		o := run(t, compile(t, engine.Options{}, c.mapping), text(c.input))
		if !strings.HasSuffix(o.Output, c.end+"\n") || len(o.Messages) > 0 {
			t.Errorf("%s\nends in %q with %q, want %s", c.mapping, o.Output[max(0, len(o.Output)-40):], o.Messages,
				c.end)
		}
	}
}

func TestWhatALoopRemembersIsNeverStale(t *testing.T) {
	const documents = `{"l":[1,2],"o":[{"k":[1],"e":[0,0]},{"k":[2],"e":[0]}]}` + "\n" +
		`{"l":[3,4],"o":[{"k":[3],"e":[0]}]}`
	const sums = "map: '{{ ($parent.k | sum) + ($root.l | sum) * 10 }}'"
	checkExamples(t, []example{
		{name: "streamed", mapping: "each: o.e\n" + sums, input: documents, want: "31 31 32 73"},
		{
			name: "in memory", mapping: "steps:\n- where: 'true'\n- each: o.e\n  " + sums, input: documents,
			want: "31 31 32 73",
		},
		{
			name: "nested", mapping: "map: {$each: o, n: '{{ e.map($.k | sum) }}'}", input: documents,
			want: `[{"n":[1,1]},{"n":[2]}] [{"n":[3]}]`,
		},
		{
			name: "a root element", mapping: "each: r\nmap: '{{ $root.r.a[*] | sum }}'",
			input: `<r><a>1</a></r><r><a>2</a></r>`, want: "1 2",
		},
		{
			name: "a later each", mapping: `steps: [{each: o}, {each: "l[a == $.k]"}]`,
			input: `{"k":1,"o":[{"k":2,"l":[{"a":1},{"a":2}]}]}`, want: `{"a":2}`,
		},
		{name: "chance", mapping: "map: '{{ l.map(uuid()) | unique | length }}'", input: documents, want: "2 2"},
		{
			name: "a failure", mapping: "each: o.e\nmap: '{{ try(1 / ($parent.k[0] - 1), -1) }}'",
			input: documents, want: "-1 -1 1 0.5",
		},
	})
}
