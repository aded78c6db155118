package engine_test

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"pgregory.net/rapid"
)

// part is a generated element, or the markup of something else that an element holds.
type part struct {
	name    string // empty if it is no element
	markup  string // of what is no element, or the white space at the end of the start tag
	padsEnd string // the same in the end tag
	attrs   []attribute
	parts   []*part
	closes  bool // an element without parts is spelt <a/>
}

type attribute struct{ name, lead, equals, quote, text string }

// document is a generated XML document.
type document struct {
	prolog, epilog string
	root           *part
}

const (
	modelDTD       = `<!DOCTYPE r [<!ENTITY co "Mill &amp; Weir">]>`
	modelNamespace = `http://www.w3.org/2001/XMLSchema-instance`
)

func (d document) String() string { return d.prolog + d.root.String() + d.epilog }

func (p *part) String() string {
	if p.name == "" {
		return p.markup
	}
	var b strings.Builder
	b.WriteString("<" + p.name)
	for _, a := range p.attrs {
		b.WriteString(a.lead + a.name + a.equals + a.quote + a.text + a.quote)
	}
	if p.closes && len(p.parts) == 0 {
		return b.String() + p.markup + "/>"
	}
	b.WriteString(p.markup + ">")
	for _, inner := range p.parts {
		b.WriteString(inner.String())
	}
	return b.String() + "</" + p.name + p.padsEnd + ">"
}

func (p *part) children() []*part {
	return slices.DeleteFunc(slices.Clone(p.parts), func(inner *part) bool { return inner.name == "" })
}

func oneOf(t *rapid.T, label string, choices ...string) string {
	return rapid.SampledFrom(choices).Draw(t, label)
}

func drawDocument(t *rapid.T) document {
	texts := []string{"x", " ", "\n  ", "\r\n", "1.50", "é>", "&lt;&#x41;"}
	d := document{
		prolog: oneOf(t, "declaration", "", "<?xml version=\"1.0\" encoding='utf-8'?>\n") +
			oneOf(t, "lead", "", "<!-- it's <r> -->\r\n", "<?style a?>"),
		epilog: oneOf(t, "epilog", "", "\n", "\r\n<!-- end -->\n<?p?>\n"),
	}
	if rapid.Bool().Draw(t, "has a DTD") {
		d.prolog += modelDTD
		texts = append(texts, "&co;")
	}
	d.root = drawElement(t, "r", texts, 3)
	for _, namespace := range [][2]string{{"p", "urn:p"}, {"q", "urn:q"}, {"xsi", modelNamespace}} {
		d.root.attrs = append(d.root.attrs, attribute{"xmlns:" + namespace[0], " ", "=", `"`, namespace[1]})
	}
	return d
}

func drawElement(t *rapid.T, name string, texts []string, depth int) *part {
	p := &part{name: name, markup: oneOf(t, "padding", "", "", " "), closes: rapid.Bool().Draw(t, "closes")}
	if !p.closes {
		p.padsEnd = p.markup
	}
	names := rapid.SampledFrom([]string{"k", "id", "q:n", "xmlns", "xml:space"})
	for _, attr := range rapid.SliceOfNDistinct(names, 0, 3, rapid.ID).Draw(t, "attributes") {
		text := oneOf(t, "value", slices.DeleteFunc(slices.Clone(texts), hasLineEnd)...)
		if attr == "xmlns" {
			text = oneOf(t, "namespace", "urn:d", "urn:e", "")
		}
		lead, equals := oneOf(t, "lead", " ", "\n\t"), oneOf(t, "equals", "=", " = ")
		p.attrs = append(p.attrs, attribute{attr, lead, equals, oneOf(t, "quote", `"`, "'"), text})
	}
	for range rapid.IntRange(0, 2*depth+1).Draw(t, "parts") {
		if depth > 0 && rapid.Bool().Draw(t, "is an element") {
			p.parts = append(p.parts, drawElement(t, oneOf(t, "name", "a", "b", "p:c"), texts, depth-1))
			continue
		}
		others := []string{"<![CDATA[<a>&]]>", "<!-- c -->", "<?pi d?>", `<n xsi:nil="true"/>`}
		p.parts = append(p.parts, &part{markup: oneOf(t, "markup", append(others, texts...)...)})
	}
	return p
}

// hasLineEnd picks out what encoding/xml fails to normalise in an attribute.
func hasLineEnd(text string) bool { return strings.Contains(text, "\n") }

// drawPath picks an element below the root, and returns it with its parent and its path.
func drawPath(t *rapid.T, root *part) (element, parent *part, path string) {
	if len(root.children()) == 0 {
		t.Skip("the root has no children")
	}
	for element = root; parent == nil || len(element.children()) > 0 && rapid.Bool().Draw(t, "goes on"); {
		parent = element
		siblings := parent.children()
		at := rapid.IntRange(0, len(siblings)-1).Draw(t, "child")
		element = siblings[at]
		namesakes := slices.DeleteFunc(siblings[:at], func(p *part) bool { return p.name != element.name })
		path += fmt.Sprintf(".`%s`[%d]", element.name, len(namesakes))
	}
	return element, parent, path[1:]
}

// canonical returns the tokens of XML as encoding/xml reads them, with namespaces in the place of prefixes.
func canonical(t *rapid.T, text string) []string {
	decoder := xml.NewDecoder(strings.NewReader(text))
	if strings.Contains(text, modelDTD) {
		decoder.Entity = map[string]string{"co": "Mill & Weir"}
	}
	var tokens []string
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return tokens
		} else if err != nil {
			t.Fatalf("%v in %q", err, text)
		}
		switch token := token.(type) {
		case xml.StartElement:
			declares := func(a xml.Attr) bool { return a.Name.Space == "xmlns" || a.Name.Local == "xmlns" }
			tokens = append(tokens, fmt.Sprintf("<%q %q", token.Name, slices.DeleteFunc(token.Attr, declares)))
		case xml.EndElement:
			tokens = append(tokens, ">")
		case xml.CharData:
			tokens = appendText(tokens, string(token))
		default:
			tokens = append(tokens, fmt.Sprintf("?%q", token))
		}
	}
}

func appendText(tokens []string, text string) []string {
	if last := len(tokens) - 1; last >= 0 && tokens[last][0] == '\'' {
		tokens[last] += text
		return tokens
	}
	return append(tokens, "'"+text)
}

// childrenIn returns the tokens of each child of the root element.
func childrenIn(tokens []string) [][]string {
	var children [][]string
	depth := 0
	for _, token := range tokens {
		if token[0] == '<' {
			depth++
		}
		if token[0] == '<' && depth == 2 {
			children = append(children, nil)
		}
		if depth >= 2 {
			children[len(children)-1] = append(children[len(children)-1], token)
		}
		if token == ">" {
			depth--
		}
	}
	return children
}

func (p *part) content() string {
	var b strings.Builder
	for _, inner := range p.parts {
		b.WriteString(inner.String())
	}
	return b.String()
}
