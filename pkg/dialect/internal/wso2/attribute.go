package wso2

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/evmap/evmap/pkg/dialect/internal/translate"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
	"github.com/evmap/evmap/pkg/mapping"
)

// section is one of the three parts of an event.
type section int

const (
	meta section = iota
	correlation
	payload
)

// The keys of an event in sections, besides those of the sections.
const (
	wrapperKey   = "event"
	streamIDKey  = "streamId"
	arbitraryKey = "arbitraryDataMap"
)

func sections() []section { return []section{meta, correlation, payload} }

func (s section) String() string { return [...]string{"meta", "correlation", "payload"}[s] }

func (s section) key() string { return s.String() + "Data" }

// prefix is what the names of the section's attributes begin with in a flat event.
func (s section) prefix() string {
	if s == payload {
		return ""
	}
	return s.String() + "_"
}

// frameKeys returns the keys at the top of an event in sections that are no attributes.
func frameKeys() []string {
	return []string{wrapperKey, streamIDKey, meta.key(), correlation.key(), payload.key()}
}

type attribute struct {
	section section
	name    string
	kind    translate.Type
	pos     mapping.Pos

	arbitraryName string // its key in arbitrary data, if that is not its flat name
}

// attributeNamed returns the attribute that a name with its prefix stands for.
func attributeNamed(flatName string, pos mapping.Pos) attribute {
	for _, in := range []section{meta, correlation} {
		if name, found := strings.CutPrefix(flatName, in.prefix()); found && name != "" {
			return attribute{section: in, name: name, pos: pos}
		}
	}
	return attribute{section: payload, name: flatName, pos: pos}
}

func (a attribute) flatName() string { return a.section.prefix() + a.name }

// wrapped returns a path, and the same under the event's wrapper.
func wrapped(keys ...string) []string {
	return []string{syntax.Path(keys...), syntax.Path(append([]string{wrapperKey}, keys...)...)}
}

// either returns the expression for the first of several places that the event has.
func either(places ...string) string { return translate.Call("either", places...) }

// seek is either, with a hint if the event has none of the places.
func seek(places ...string) string { return translate.Call("seek", places...) }

// find returns the expression that finds an attribute in an event of any shape,
// and the attribute's type. One that the stream lacks must be in the event.
func find(a attribute, s *stream) (string, translate.Type) {
	at := s.find(a)
	if at < 0 {
		return seek(append(a.places(), translate.Missing(a.flatName()))...), translate.Any
	}
	return either(append(a.places(), inArray(at, s))...), s.attributes[at].kind
}

// places returns the paths at which an event may have the attribute, whatever its shape.
func (a attribute) places() []string {
	flat := a.flatName()
	places := slices.Insert(wrapped(a.section.key(), a.name), 0, syntax.Key(flat))
	if slices.Contains(frameKeys(), flat) {
		places = append(places[1:], places[0]) // in an event that has sections, the key is not the attribute
	}
	return append(places, wrapped(arbitraryKey, cmp.Or(a.arbitraryName, flat))...)
}

// inArray returns the expression for a stream's attribute in a section that is an
// array. In one of another length, no value can be trusted to be in its place.
func inArray(at int, s *stream) string {
	in := s.attributes[at].section
	index, count := 0, 0
	for i, a := range s.attributes {
		if i == at {
			index = count
		}
		if a.section == in {
			count++
		}
	}
	array := translate.Call("coalesce", wrapped(in.key())...)
	message := syntax.Literal(fmt.Sprintf("the length of %s must be %d", in.key(), count))
	hasOtherLength := fmt.Sprintf("type(%[1]s) == 'list' and length(%[1]s) != %d", array, count)
	// Unlike [0], gjson does not take a lone XML element for a list of one.
	item := translate.CallWith("gjson", array, strconv.Itoa(index))
	return hasOtherLength + " ? " + translate.Call("fail", message) + " : " + item
}

// read is find with the conversion to the attribute's type.
func read(a attribute, s *stream) string {
	found, kind := find(a, s)
	return kind.Convert(found)
}

// arbitraryData returns the expression for an event's arbitrary data, which most events lack.
func arbitraryData() string { return translate.Call("coalesce", wrapped(arbitraryKey)...) }

func arbitraryField(pos mapping.Pos) mapping.Field {
	return translate.Field(arbitraryKey, arbitraryData(), pos)
}

// hasSections is the condition that an event is not flat.
func hasSections() string {
	var places []string
	for _, in := range sections() {
		places = append(places, wrapped(in.key())...)
	}
	return translate.Call("exists", either(places...))
}

// flatSections returns an expression for each section, which gives its attributes with their prefix.
func flatSections() []string {
	var all []string
	for _, in := range sections() {
		object := either(wrapped(in.key())...)
		if in != payload {
			object += " | " + translate.Call("prefix", syntax.Literal(in.prefix()))
		}
		all = append(all, object)
	}
	return all
}

// flatten returns the step that turns an event of any shape into a flat one,
// with its arbitrary data, which may be null, under the usual key.
func flatten(s *stream, pos mapping.Pos) mapping.Step {
	if s == nil {
		others := translate.CallWith("omit", "$", append(frameKeys(), arbitraryKey, "@xmlns*")...)
		arbitrary := "{" + arbitraryKey + ": " + arbitraryData() + "}"
		merged := translate.Call("merge", slices.Concat(flatSections(), []string{others, arbitrary})...)
		asItIs := translate.Call("merge", "$", arbitrary)
		return translate.Map(mapping.Placeholder(hasSections()+" ? "+merged+" : "+asItIs, pos))
	}
	flat := translate.Object(pos)
	for _, a := range s.attributes {
		flat.Fields = append(flat.Fields, translate.Field(a.flatName(), read(a, s), a.pos))
	}
	flat.Fields = append(flat.Fields, arbitraryField(pos))
	return translate.Map(flat)
}

// anyInput returns the settings for reading the events of a stream in any format.
func anyInput(s *stream, pos mapping.Pos) mapping.Settings {
	settings := translate.Settings(pos, "lenient", "true")
	if s == nil || len(s.attributes) == 0 {
		return settings
	}
	var columns []string
	for _, a := range s.attributes {
		if strings.Contains(a.name, ",") {
			return settings // the option cannot name this column, so CSV needs a header
		}
		columns = append(columns, a.flatName())
	}
	return append(settings, translate.Settings(pos, "columns", strings.Join(columns, ","))...)
}
