package xpath_test

import (
	"encoding/xml"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/lang/xpath"
)

// readDocument builds a tree that is as awkward as edits can make one: no element
// knows its parent, and CDATA is a run of its own. Attributes called id are IDs.
func readDocument(t testing.TB, text string) value.Value {
	t.Helper()
	return readContent(t, xml.NewDecoder(strings.NewReader(text)), &value.Node{})
}

func readContent(t testing.TB, decoder *xml.Decoder, node *value.Node) value.Value {
	add := func(key string, v value.Value) { node.Members = append(node.Members, value.Member{Key: key, Value: v}) }
	for {
		token, err := decoder.RawToken()
		if err != nil && !errors.Is(err, io.EOF) {
			t.Fatal(err)
		}
		switch token := token.(type) {
		case xml.StartElement:
			add(qualified(token.Name), readContent(t, decoder, startNode(token)))
		case xml.CharData:
			add(value.RunKey, value.NewString(string(token)))
		case xml.Comment:
			add(value.CommentKey, value.NewString(string(token)))
		case xml.ProcInst:
			add(value.InstructionKey+token.Target, value.NewString(string(token.Inst)))
		case xml.EndElement, nil:
			return finished(node)
		}
	}
}

func startNode(start xml.StartElement) *value.Node {
	node := &value.Node{Name: qualified(start.Name)}
	for _, attr := range start.Attr {
		member := value.Member{Key: qualified(attr.Name), Value: value.NewString(attr.Value)}
		if member.Key == "id" {
			member.Value = member.Value.With(value.Identifier)
		}
		node.Attrs = append(node.Attrs, member)
	}
	return node
}

func finished(node *value.Node) value.Value {
	text := ""
	if len(node.Members) == 1 && node.Members[0].Key == value.RunKey {
		text = node.Members[0].Value.Raw()
		node.Members = nil
	}
	node.Text = text
	return node.Element()
}

func qualified(name xml.Name) string { return strings.TrimPrefix(name.Space+":"+name.Local, ":") }

// elementsIn returns the elements inside v, in document order.
func elementsIn(v value.Value) []value.Value {
	var elements []value.Value
	for _, m := range v.Node().Members {
		if m.Value.Kind() == value.Element {
			elements = append(elements, m.Value)
			elements = append(elements, elementsIn(m.Value)...)
		}
	}
	return elements
}

// compile binds the prefix n, and gives node sets as lists.
func compile(t testing.TB, query string) *xpath.Query {
	t.Helper()
	tree, err := xpath.Parse(query)
	if err != nil {
		t.Fatal(err)
	}
	return xpath.Compile(tree, xpath.Options{Namespaces: map[string]string{"n": "urn:n"}, All: true})
}

// evaluate returns a result as text. Nodes have commas between them, and an element is its name and ID.
func evaluate(query *xpath.Query, document *xpath.Document, element value.Value) string {
	result, err := query.Evaluate(document, element, new(value.Arena))
	if err != nil {
		return err.Error()
	}
	if result.Kind() != value.List {
		return result.Raw()
	}
	var nodes []string
	for _, m := range result.Node().Members {
		nodes = append(nodes, describe(m.Value))
	}
	return strings.Join(nodes, ",")
}

func describe(v value.Value) string {
	if v.Kind() != value.Element {
		return v.Raw()
	}
	name := v.Node().Name
	for _, attr := range v.Node().Attrs {
		if attr.Key == "id" {
			name += attr.Value.Raw()
		}
	}
	return "<" + name + ">"
}

func documentOf(root value.Value) *xpath.Document {
	document := new(xpath.Document)
	document.Reset(root)
	return document
}
