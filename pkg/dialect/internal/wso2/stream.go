package wso2

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/dialect/internal/translate"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format/json"
	"github.com/evmap/evmap/pkg/internal/text/message"
	"github.com/evmap/evmap/pkg/mapping"
)

const defaultVersion = "1.0.0"

// streamID names a stream. A mapping may leave it empty.
type streamID struct{ name, version string }

func newStreamID(name, version string) streamID {
	return streamID{strings.TrimSpace(name), cmp.Or(strings.TrimSpace(version), defaultVersion)}
}

func (id streamID) String() string { return id.name + ":" + id.version }

// stream is a stream definition. Its attributes are in the order of their sections.
type stream struct {
	streamID
	attributes []attribute
	file       string // that defines it, if that is not the mapping's own
}

// find returns the place of an attribute, or -1. A nil stream has none.
func (s *stream) find(a attribute) int {
	if s == nil {
		return -1
	}
	return slices.IndexFunc(s.attributes, func(b attribute) bool { return b.flatName() == a.flatName() })
}

func (s *stream) add(in section, name, typeName string, pos mapping.Pos, faults *mapping.Diagnostics) {
	kind, known := translate.ParseType(typeName)
	a := attribute{section: in, name: name, kind: kind, pos: pos}
	switch {
	case name == "":
		faults.Addf(pos, "an attribute in %s of the stream %s has no name", in.key(), s)
	case !known:
		const fault = "the type of %s is %s; it must be " + translate.TypeNames
		faults.Addf(pos, fault, message.Quote(name), message.Quote(typeName))
	case s.find(a) >= 0:
		faults.Addf(pos, "the stream %s has %s twice", s, message.Quote(a.flatName()))
	default:
		s.attributes = append(s.attributes, a)
	}
}

// parseStreams reads a file of definitions in any of the three forms.
func parseStreams(source *mapping.Source) ([]*stream, error) {
	var faults mapping.Diagnostics
	var streams []*stream
	if isXML(source) {
		streams = xmlStreams(source, &faults)
	} else {
		streams = jsonStreams(source.Text, source.At(0), &faults)
	}
	return streams, faults.Err()
}

func isXML(source *mapping.Source) bool {
	return strings.HasPrefix(strings.TrimSpace(source.Text), "<")
}

// jsonStreams reads one definition, or a list of them.
func jsonStreams(text string, pos mapping.Pos, faults *mapping.Diagnostics) []*stream {
	parsed, err := new(json.Parser).ParseLeniently(text)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		faults.Addf(pos.Within(text, syntax.Offset), "%s", syntax.Message)
		return nil
	}
	var a value.Arena
	definitions := []value.Member{{Value: parsed}}
	if parsed.Kind() == value.List {
		definitions = a.Members(parsed)
	}
	field := func(object value.Member, key string) string { return a.Text(a.Get(object.Value, key)) }
	var streams []*stream
	for _, definition := range definitions {
		name, version, _ := strings.Cut(field(definition, "streamId"), ":")
		name = cmp.Or(field(definition, "name"), name)
		version = cmp.Or(field(definition, "version"), version)
		s := &stream{streamID: newStreamID(name, version)}
		if s.name == "" {
			faults.Addf(pos, "this is no stream definition: it has no name")
			continue
		}
		for _, in := range sections() {
			for _, item := range a.Members(a.Get(definition.Value, in.key())) {
				at := translate.Locate(pos.Source, item.Value.Raw(), pos)
				s.add(in, field(item, "name"), field(item, "type"), at, faults)
			}
		}
		streams = append(streams, s)
	}
	return streams
}
