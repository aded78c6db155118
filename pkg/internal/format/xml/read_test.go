package xml_test

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format/formattest"
	"github.com/evmap/evmap/pkg/internal/format/xml"
)

func TestRead(t *testing.T) {
	formattest.Check(t, xml.Format(), []formattest.Case{
		{
			Name:  "repeats need not be adjacent",
			Input: `<e><a>1</a><b/><a k="v">2</a></e>`, Want: `{"a":["1",{"@k":"v","#text":"2"}],"b":""}`,
		},
		{Name: "mixed text", Input: `<e>x <b>y</b> z</e>`, Want: `{"b":"y","#text":"x y z"}`},
		{Name: "one piece of text", Input: `<e>x<!-- c -->z<b>y</b></e>`, Want: `{"b":"y","#text":"xz"}`},
		{Name: "layout is no text", Input: "<e>\n <a k='v'>\n </a>\n <b> </b></e>", Want: `{"a":{"@k":"v"},"b":" "}`},
		{
			Name:  "line ends",
			Input: "<e a='1\r\n2\t&#10;'><t>1\r\n2\r3&#13;<![CDATA[\r\n&amp;]]></t></e>",
			Want:  `{"@a":"1 2 \n","t":"1\n2\n3\r\n&amp;"}`,
		},
		{Name: "comment inside text", Input: `<e><t>a<!-- c -->b<?pi x?>c</t></e>`, Want: `{"t":"abc"}`},
		{
			Name:  "nil",
			Input: `<e><a xsi:nil="true"/><b xsi:nil="false">x</b></e>`,
			Want:  `{"a":null,"b":{"@xsi:nil":"false","#text":"x"}}`,
		},
		{
			Name: "nil goes by its namespace",
			Input: `<e><a xmlns:xsi="u" xsi:nil="1">x</a>` +
				`<b xmlns:i="` + value.SchemaInstanceNamespace + `" i:nil="1"/></e>`,
			Want: `{"a":{"@xmlns:xsi":"u","@xsi:nil":"1","#text":"x"},"b":null}`,
		},
		{
			Name:  "batch",
			Input: `<events><event><a>1</a></event><other><a>2</a></other></events><root/><root> </root>`,
			Want:  `{"a":"1"} {"a":"2"}`,
		},
		{Name: "root that is no batch", Input: `<root><a>1</a></root>`, Want: `{"a":"1"}`},
		{Name: "lists", Options: []string{"lists=a"}, Input: `<e><a>1</a><b>2</b></e>`, Want: `{"a":["1"],"b":"2"}`},
		{
			Name: "infer", Options: []string{"infer=true"},
			Input: `<e n="1"><a>007</a><b>true</b></e>`, Want: `{"@n":1,"a":"007","b":true}`,
		},
		{Name: "entity rejects one event", Input: `<e><a>&nbsp;</a></e><e/>`, Want: `{}`, Problem: "lenient=true"},
		{Name: "wrong end tag", Input: `<e><a></b></e><e/>`, Problem: `"<a>" is closed by "</b>"`},
		{Name: "repeated attribute", Input: `<e a="1" a="2"/>`, Problem: "twice"},
		{Name: "bare ampersand", Input: `<e>a & b</e>`, Problem: "&amp;; -I lenient=true"},
		{Name: "control character", Input: "<e>\x1b</e>", Problem: "U+001B"},
		{Name: "text outside", Input: `<e/>x`, Want: `{}`, Problem: "outside"},
		{Name: "cut off", Input: `<root><event/>`, Want: `{}`, Problem: `"<root>" is not closed`},
		{Name: "not even lenient", Options: []string{"lenient=true"}, Input: `<e>&notit;</e>`, Problem: "not declared"},
		{
			Name: "lenient", Options: []string{"lenient=true"},
			Input: `<e u="?a=1&b=2&copy=3">&eacute; & &semi;&#65;&amp;&#;</e>`,
			Want:  `{"@u":"?a=1&b=2&copy=3","#text":"é & ;A&&#;"}`,
		},
	})
}

func TestDTD(t *testing.T) {
	with := func(subset, root string) string { return "<!DOCTYPE e [" + subset + "]>" + root }
	laughs := `<!ENTITY l0 "">`
	for i := range 30 {
		laughs += fmt.Sprintf(`<!ENTITY l%d "%s">`, i+1, strings.Repeat(fmt.Sprintf("&l%d;", i), 10))
	}
	formattest.Check(t, xml.Format(), []formattest.Case{
		{
			Name: "brackets in it", Input: with(`<!-- ]> --><?p '?><!ENTITY x "]>">`, `<e>&x;</e>`),
			Want: `{"#text":"]>"}`,
		},
		{
			Name:  "nested, and the first counts",
			Input: with(`<!ENTITY a "&b;&#38;#60;&amp;"><!ENTITY b 'x&#10;y'><!ENTITY b "z">`, `<e k="&a;">&a;</e>`),
			Want:  `{"@k":"x y<&","#text":"x\ny<&"}`,
		},
		{
			Name:  "markup",
			Input: with(`<!ENTITY t "2"><!ENTITY b "<b k='&t;'>&t;</b>!">`, `<e>Take &b; now</e>`),
			Want:  `{"b":{"@k":"2","#text":"2"},"#text":"Take 2! now"}`,
		},
		{
			Name: "defaults and types",
			Input: with(`<!ATTLIST e a (x|y) "x" b NMTOKENS #IMPLIED c CDATA #FIXED " 1 " d CDATA "no">`,
				`<e b=" p  q " d=""/>`),
			Want: `{"@b":"p q","@d":"","@a":"x","@c":" 1 "}`,
		},
		{
			Name:  "parameter entity",
			Input: with(`<!ENTITY % p "<!ENTITY x 'y'>"> %p; <!ENTITY % o SYSTEM "o.dtd"> %o;`, `<e>&x;</e>`),
			Want:  `{"#text":"y"}`,
		},
		{
			Name: "for its own document", Input: with(`<!ENTITY x "y">`, `<e/><e>&x;</e>`), Want: `{}`,
			Problem: "not declared",
		},
		{Name: "external", Input: with(`<!ENTITY x SYSTEM "f">`, `<e>&x;</e>`), Problem: "is external"},
		{Name: "circle", Input: with(`<!ENTITY x "&y;"><!ENTITY y "&x;">`, `<e>&x;</e>`), Problem: "refers to itself"},
		{Name: "circle of parameters", Input: with(`<!ENTITY % p "&#37;p;"> %p;`, `<e/>`), Problem: "without end"},
		{Name: "half an element", Input: with(`<!ENTITY x "<b>">`, `<e>&x;</e>`), Problem: "not well-formed"},
		{Name: "markup in an attribute", Input: with(`<!ENTITY x "<b/>">`, `<e k="&x;"/>`), Problem: "from the entity"},
		{Name: "too large", Input: with(laughs, `<e>&l30;</e>`), Problem: "--max-event-size"},
		{Name: "too large but unused", Input: with(laughs, `<e/>`), Want: `{}`},
		{
			Name:  "events in an entity",
			Input: with(`<!ENTITY x "<event/>">`, `<events><event/>&x;</events>`), Want: `{}`,
			Problem: "between the events",
		},
	})
}

// FuzzCopy holds that what is read can be written without its DTD or leniency, and then reads the same.
func FuzzCopy(f *testing.F) {
	f.Add(`<!DOCTYPE e [<!ENTITY t "2"><!ENTITY b "<b k='&t;'>&t;</b>!"><!ATTLIST b i ID " x ">]><e>a&b;<!--c--></e>`)
	f.Add(`<!DOCTYPE e [<!ENTITY % p "<!ENTITY x '&#38;#60;'>">%p;]><e k='&x;'><![CDATA[]]]>&x;<?p q?></e>`)
	f.Fuzz(func(t *testing.T, text string) {
		var arena value.Arena
		root, err := new(xml.Parser).Parse(&arena, text)
		if err != nil || !utf8.ValidString(text) {
			return
		}
		copied := string(xml.AppendMarkup(nil, &arena, root.Node()))
		again, err := new(xml.Parser).Parse(&arena, copied)
		if err != nil {
			t.Fatalf("%q: %v", copied, err)
		}
		var want, got strings.Builder
		outline(&want, root)
		outline(&got, again)
		if got.String() != want.String() && arena.Changes == (value.Changes{}) {
			t.Fatalf("%q reads as\n%q, not\n%q", copied, got.String(), want.String())
		}
	})
}
