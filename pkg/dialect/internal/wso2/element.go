package wso2

import (
	"errors"
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/dialect/internal/translate"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format/xml"
	"github.com/evmap/evmap/pkg/mapping"
)

// element is an element of a configuration file. The zero element is one that
// is not there, and has neither attributes nor children.
type element struct {
	name     string // without its prefix
	text     string // if it has no children
	node     value.Node
	children []element
	pos      mapping.Pos
}

func parseXML(source *mapping.Source) (element, error) {
	root, err := new(xml.Parser).Parse(new(value.Arena), source.Text)
	if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
		reason := syntax.Message
		if rest := source.Text[syntax.Offset:]; strings.HasPrefix(rest, "...") || strings.HasPrefix(rest, "…") {
			reason = "these dots stand for what WSO2's manual has left out, and are no XML; delete them, " +
				"as evmap needs only the <mapping>"
		}
		return element{}, mapping.Errorf(source.At(syntax.Offset), "%s", reason)
	} else if err != nil {
		return element{}, err
	}
	return newElement(source, root), nil
}

func newElement(source *mapping.Source, v value.Value) element {
	e := element{text: v.Raw(), node: *v.Node(), pos: translate.Locate(source, v.Node().Source, source.At(0))}
	_, e.name = value.SplitName(e.node.Name)
	for _, member := range e.node.Members {
		if member.Value.Kind() == value.Element {
			e.children = append(e.children, newElement(source, member.Value))
		}
	}
	return e
}

func (e element) exists() bool { return e.name != "" }

// all returns the children that have a name.
func (e element) all(name string) []element {
	return slices.DeleteFunc(slices.Clone(e.children), func(child element) bool { return child.name != name })
}

// child returns the first child that has a name.
func (e element) child(name string) element {
	if found := e.all(name); len(found) > 0 {
		return found[0]
	}
	return element{}
}

func (e element) lookup(attribute string) (string, bool) {
	for _, attr := range e.node.Attrs {
		if attr.Key == attribute {
			return attr.Value.Raw(), true
		}
	}
	return "", false
}

func (e element) attr(name string) string {
	text, _ := e.lookup(name)
	return text
}

func (e element) attrNames() []string {
	var names []string
	for _, attr := range e.node.Attrs {
		names = append(names, attr.Key)
	}
	return names
}

// at returns the position of an attribute's value.
func (e element) at(attribute string) mapping.Pos {
	if !e.exists() {
		return e.pos
	}
	return translate.Locate(e.pos.Source, e.attr(attribute), e.pos)
}

// startTag returns the element's markup up to the > that ends its attributes.
func (e element) startTag() string {
	var quote rune
	for i, c := range e.node.Source {
		switch {
		case c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		case quote == 0 && c == '>':
			return e.node.Source[:i+1]
		}
	}
	return e.node.Source
}

// content returns the element's text or, if it has children, the markup between its tags.
func (e element) content() (string, mapping.Pos) {
	start := len(e.startTag())
	pos := e.pos.Within(e.node.Source, start)
	if len(e.children) == 0 {
		return e.text, pos
	}
	return unixLines(e.node.Source[start:strings.LastIndex(e.node.Source, "</")]), pos
}

func unixLines(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}
