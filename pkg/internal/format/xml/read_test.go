package xml_test

import (
	stdxml "encoding/xml"
	"errors"
	"io"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format/formattest"
	"github.com/evmap/evmap/pkg/internal/format/xml"
)

func TestRead(t *testing.T) {
	formattest.Check(t, xml.Format(), []formattest.Case{
		{Name: "repeats need not be adjacent", Input: `<e><a>1</a><b/><a k="v">2</a></e>`, Want: `{"a":["1",{"@k":"v","#text":"2"}],"b":""}`},
		{Name: "mixed text", Input: `<e>x <b>y</b> z</e>`, Want: `{"b":"y","#text":"x y z"}`},
		{Name: "layout is no text", Input: "<e>\n <a k='v'>\n </a>\n <b> </b></e>", Want: `{"a":{"@k":"v"},"b":" "}`},
		{Name: "line ends", Input: "<e a='1\r\n2\t&#10;'><t>1\r\n2\r3&#13;<![CDATA[\r\n&amp;]]></t></e>", Want: `{"@a":"1 2 \n","t":"1\n2\n3\r\n&amp;"}`},
		{Name: "comment inside text", Input: `<e><t>a<!-- c -->b<?pi x?>c</t></e>`, Want: `{"t":"abc"}`},
		{Name: "nil", Input: `<e><a xsi:nil="true"/><b xsi:nil="false">x</b></e>`, Want: `{"a":null,"b":{"@xsi:nil":"false","#text":"x"}}`},
		{Name: "batch", Input: `<events><event><a>1</a></event><other><a>2</a></other></events><root/><root> </root>`, Want: `{"a":"1"} {"a":"2"}`},
		{Name: "root that is no batch", Input: `<root><a>1</a></root>`, Want: `{"a":"1"}`},
		{Name: "doctype", Input: `<!DOCTYPE e [<!-- ]> --><!ENTITY x "]>">]><e/>`, Want: `{}`},
		{Name: "lists", Options: []string{"lists=a"}, Input: `<e><a>1</a><b>2</b></e>`, Want: `{"a":["1"],"b":"2"}`},
		{Name: "infer", Options: []string{"infer=true"}, Input: `<e n="1"><a>007</a><b>true</b></e>`, Want: `{"@n":1,"a":"007","b":true}`},
		{Name: "entity rejects one event", Input: `<e><a>&nbsp;</a></e><e/>`, Want: `{}`, Problem: "&nbsp;"},
		{Name: "wrong end tag", Input: `<e><a></b></e><e/>`, Problem: `"<a>" is closed by "</b>"`},
		{Name: "repeated attribute", Input: `<e a="1" a="2"/>`, Problem: "twice"},
		{Name: "bare ampersand", Input: `<e>a & b</e>`, Problem: "&amp;"},
		{Name: "control character", Input: "<e>\x1b</e>", Problem: "U+001B"},
		{Name: "text outside", Input: `<e/>x`, Want: `{}`, Problem: "outside"},
		{Name: "cut off", Input: `<root><event/>`, Want: `{}`, Problem: `"<root>" is not closed`},
	})
}

// outline writes an element's names, attributes and text in a form that both parsers can give.
func outline(b *strings.Builder, v value.Value) {
	b.WriteString("\x01" + v.Node().Name)
	for _, attr := range v.Node().Attrs {
		b.WriteString("\x02" + attr.Key + "=" + blanked(attr.Value.Raw()))
	}
	b.WriteString("\x03")
	for _, child := range new(value.Arena).Content(v) {
		if child.Key == value.RunKey {
			b.WriteString(child.Value.Raw())
		} else if child.IsChild() {
			outline(b, child.Value)
		}
	}
	b.WriteString("\x04")
}

// blanked hides the white space of attributes, which encoding/xml does not normalise.
func blanked(text string) string {
	return strings.NewReplacer("\t", " ", "\n", " ", "\r", " ").Replace(text)
}

// standardOutline is outline by encoding/xml, for a text that has one root and nothing but blanks around it.
func standardOutline(text string) (string, error) {
	name := func(n stdxml.Name) string {
		if n.Space == "" {
			return n.Local
		}
		return n.Space + ":" + n.Local
	}
	var b strings.Builder
	var open []stdxml.Name
	decoder := stdxml.NewDecoder(strings.NewReader(text))
	for {
		token, err := decoder.RawToken()
		if errors.Is(err, io.EOF) && len(open) == 0 && b.Len() > 0 {
			return b.String(), nil
		} else if err != nil {
			return "", err
		}
		switch t := token.(type) {
		case stdxml.StartElement:
			if len(open) == 0 && b.Len() > 0 {
				return "", errors.New("a second root")
			}
			open = append(open, t.Name)
			b.WriteString("\x01" + name(t.Name))
			for _, attr := range t.Attr {
				b.WriteString("\x02" + name(attr.Name) + "=" + blanked(attr.Value))
			}
			b.WriteString("\x03")
		case stdxml.EndElement:
			if len(open) == 0 || open[len(open)-1] != t.Name {
				return "", errors.New("a wrong end tag")
			}
			open = open[:len(open)-1]
			b.WriteString("\x04")
		case stdxml.CharData:
			if len(open) > 0 {
				b.Write(t)
			}
		}
	}
}

// ruleOfXMLOnly reports whether evmap refuses a text for a rule of XML that encoding/xml does not enforce.
func ruleOfXMLOnly(err error) bool {
	for _, rule := range []string{"text outside", "twice", "expected an attribute", "after <!", "not a character", "1000 levels"} {
		if strings.Contains(err.Error(), rule) {
			return true
		}
	}
	return false
}

func FuzzAgainstEncodingXML(f *testing.F) {
	for _, seed := range []string{
		`<a b="1" c:d='&lt;&#x41;'>x<e/><![CDATA[<]]]>y<!-- z --><?p q?></a >`, "<a>\r\n]]&gt;</a>", `<a><b></a>`, `<é ü="ö"/>`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) {
			return // the engine checks the encoding
		}
		root, err := new(xml.Parser).Parse(new(value.Arena), text)
		want, standardErr := standardOutline(text)
		switch {
		case strings.Contains(strings.ToUpper(text), "<!DOCTYPE"): // neither parser checks one, and they guess its end differently
		case err == nil && standardErr == nil:
			var got strings.Builder
			if outline(&got, root); got.String() != want {
				t.Fatalf("got  %q\nwant %q", got.String(), want)
			}
		case err != nil && standardErr == nil && !ruleOfXMLOnly(err) && !strings.Contains(text, "<!"):
			t.Fatalf("encoding/xml takes what is refused with: %v", err)
		case err == nil:
			// encoding/xml has the names of XML's fourth edition with at most one colon, and reads only version 1.0 in UTF-8.
			if message := standardErr.Error(); !strings.Contains(message, "name") && !strings.Contains(text, "<?xml") {
				t.Fatalf("accepted, though encoding/xml says: %v", standardErr)
			}
		}
	})
}
