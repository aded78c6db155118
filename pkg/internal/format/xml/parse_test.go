package xml_test

import (
	"cmp"
	stdxml "encoding/xml"
	"errors"
	"io"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format/xml"
)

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

func qualified(n stdxml.Name) string {
	if n.Space == "" {
		return n.Local
	}
	return n.Space + ":" + n.Local
}

// standardOutliner is outline by encoding/xml.
type standardOutliner struct {
	strings.Builder
	open []stdxml.Name
}

func (o *standardOutliner) add(token stdxml.Token) error {
	switch t := token.(type) {
	case stdxml.StartElement:
		if len(o.open) == 0 && o.Len() > 0 {
			return errors.New("a second root")
		}
		o.open = append(o.open, t.Name)
		o.WriteString("\x01" + qualified(t.Name))
		for _, attr := range t.Attr {
			o.WriteString("\x02" + qualified(attr.Name) + "=" + blanked(attr.Value))
		}
		o.WriteString("\x03")
	case stdxml.EndElement:
		if len(o.open) == 0 || o.open[len(o.open)-1] != t.Name {
			return errors.New("a wrong end tag")
		}
		o.open = o.open[:len(o.open)-1]
		o.WriteString("\x04")
	case stdxml.CharData:
		if len(o.open) > 0 {
			o.Write(t)
		}
	}
	return nil
}

// standardOutline takes a text that has one root and nothing but blanks around it.
func standardOutline(text string) (string, error) {
	var o standardOutliner
	for decoder := stdxml.NewDecoder(strings.NewReader(text)); ; {
		token, err := decoder.RawToken()
		if errors.Is(err, io.EOF) && len(o.open) == 0 && o.Len() > 0 {
			return o.String(), nil
		}
		if err := cmp.Or(err, o.add(token)); err != nil {
			return "", err
		}
	}
}

// ruleOfXMLOnly reports whether evmap refuses a text for a rule of XML that encoding/xml does not enforce.
func ruleOfXMLOnly(err error) bool {
	for _, rule := range []string{
		"text outside", "twice", "expected an attribute", "after <!", "not a character", "1000 levels",
	} {
		if strings.Contains(err.Error(), rule) {
			return true
		}
	}
	return false
}

func FuzzAgainstEncodingXML(f *testing.F) {
	for _, seed := range []string{
		`<a b="1" c:d='&lt;&#x41;'>x<e/><![CDATA[<]]]>y<!-- z --><?p q?></a >`,
		"<a>\r\n]]&gt;</a>", `<a><b></a>`, `<é ü="ö"/>`,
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
		case strings.Contains(strings.ToUpper(text), "<!DOCTYPE"): // encoding/xml does not apply one
		case err == nil && standardErr == nil:
			var got strings.Builder
			outline(&got, root)
			if got.String() != want {
				t.Fatalf("got  %q\nwant %q", got.String(), want)
			}
		case err != nil && standardErr == nil && !ruleOfXMLOnly(err) && !strings.Contains(text, "<!"):
			t.Fatalf("encoding/xml takes what is refused with: %v", err)
		case err == nil:
			// encoding/xml has the names of XML's fourth edition with at most one colon,
			// and reads only version 1.0 in UTF-8.
			if !strings.Contains(standardErr.Error(), "name") && !strings.Contains(text, "<?xml") {
				t.Fatalf("accepted, though encoding/xml says: %v", standardErr)
			}
		}
	})
}
