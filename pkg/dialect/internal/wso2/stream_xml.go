package wso2

import (
	"encoding/xml"
	"errors"
	"io"
	"strings"

	"github.com/antchfx/xmlquery"

	"github.com/evmap/evmap/pkg/mapping"
)

// named returns the XPath step to the children that have a name, in any namespace.
func named(name string) string { return `*[local-name()='` + name + `']` }

// xmlStreams reads a stream-definitions.xml, whose definitions hold JSON, or a
// stream-manager-config.xml, whose definitions hold properties.
func xmlStreams(source *mapping.Source, faults *mapping.Diagnostics) []*stream {
	document, tags, err := parseDefinitions(source)
	if err != nil {
		faults.Add(source.At(0), err)
		return nil
	}
	definitions := xmlquery.Find(document, named("streamDefinition"))
	if len(definitions) == 0 {
		definitions = xmlquery.Find(document, "*/"+named("streamDefinition"))
	}
	var streams []*stream
	for _, definition := range definitions {
		name := definition.SelectAttr("name")
		if name == "" {
			streams = append(streams, jsonStreams(definition.InnerText(), tags[definition].end, faults)...)
			continue
		}
		s := &stream{streamID: newStreamID(name, definition.SelectAttr("version"))}
		for _, in := range sections() {
			for _, property := range xmlquery.Find(definition, named(in.key())+"/"+named("property")) {
				s.add(in, property.SelectAttr("name"), property.SelectAttr("type"), tags[property].start, faults)
			}
		}
		streams = append(streams, s)
	}
	return streams
}

// startTag is where the start tag of an element stands.
type startTag struct{ start, end mapping.Pos }

// parseDefinitions returns a document and the places of its elements, which xmlquery does not keep.
func parseDefinitions(source *mapping.Source) (*xmlquery.Node, map[*xmlquery.Node]startTag, error) {
	inOrder, err := startTags(source)
	if err != nil {
		return nil, nil, err
	}
	if len(inOrder) == 0 {
		return nil, nil, errors.New("invalid XML: there is no root element")
	}
	// xmlquery misplaces what follows some prologs, and if it is strict refuses a prefix that is not declared.
	fromRoot := strings.NewReader(source.Text[inOrder[0].start.Offset:])
	options := xmlquery.ParserOptions{Decoder: &xmlquery.DecoderOptions{Strict: false}}
	document, err := xmlquery.ParseWithOptions(fromRoot, options)
	if err != nil {
		return nil, nil, err
	}
	tags := map[*xmlquery.Node]startTag{}
	var visit func(parent *xmlquery.Node)
	visit = func(parent *xmlquery.Node) {
		for _, child := range parent.ChildNodes() {
			if child.Type == xmlquery.ElementNode {
				tags[child] = inOrder[len(tags)]
				visit(child)
			}
		}
	}
	visit(document)
	return document, tags, nil
}

// declarationLength measures the XML declaration, whose encoding no longer holds once a file has been read.
func declarationLength(text string) int {
	end := strings.Index(text, "?>")
	if end < 0 || !strings.HasPrefix(strings.TrimSpace(text), "<?xml") {
		return 0
	}
	return end + len("?>")
}

// startTags checks that the source is well-formed, and returns its start tags in order.
func startTags(source *mapping.Source) ([]startTag, error) {
	from := declarationLength(source.Text)
	decoder := xml.NewDecoder(strings.NewReader(source.Text[from:]))
	here := func() mapping.Pos { return source.At(from + int(decoder.InputOffset())) }
	var tags []startTag
	for {
		start := here()
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return tags, nil
		}
		if fault, ok := errors.AsType[*xml.SyntaxError](err); ok {
			return nil, mapping.Errorf(start, "invalid XML: %s", fault.Msg)
		}
		if err != nil {
			return nil, err
		}
		if _, isStart := token.(xml.StartElement); isStart {
			tags = append(tags, startTag{start, here()})
		}
	}
}
