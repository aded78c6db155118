package wso2

import (
	"slices"

	"github.com/evmap/evmap/pkg/dialect/internal/translate"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
	"github.com/evmap/evmap/pkg/mapping"
)

func (l *loader) defaultReceiver() {
	_, target := l.ownStream("to")
	pos := l.mapping.pos
	if l.messageType == "wso2event" {
		passThrough(l.m, target, pos)
		return
	}
	l.m.Input = formatSettings(l.messageType, pos)
	step := mapping.Step{Pos: pos}
	if l.messageType == "xml" {
		step.Each = &mapping.Expr{Text: translate.XPath("//events/*"), Pos: pos}
	}
	switch inSections := l.messageType == "xml" || l.messageType == "json"; {
	case target != nil:
		step.Map = translate.Object(pos)
		for _, a := range target.attributes {
			step.Map.Fields = append(step.Map.Fields, translate.Field(a.flatName(), l.defaultValue(a), a.pos))
		}
	case inSections:
		merged := translate.Call("merge", flatSections()...)
		step.Map = mapping.Placeholder(hasSections()+" ? "+merged+" : "+translate.Missing(payload.key()), pos)
	default:
		return // the pairs are a flat event already
	}
	l.m.Steps = []mapping.Step{step}
	if l.messageType == "text" && len(target.attributes) > 0 {
		step.Map.Fields = append(step.Map.Fields, furtherPairs(target, pos))
		l.m.Steps = append(l.m.Steps, withoutEmptyArbitrary(pos))
	}
}

// furtherPairs returns the field for the pairs of a text that are no attributes, which a publisher writes last.
func furtherPairs(s *stream, pos mapping.Pos) mapping.Field {
	var names []string
	for _, a := range s.attributes {
		names = append(names, a.flatName())
	}
	return translate.Field(arbitraryKey, translate.CallWith("furtherPairs", "$", names...), pos)
}

func withoutEmptyArbitrary(pos mapping.Pos) mapping.Step {
	return translate.Map(mapping.Placeholder(translate.CallWith("omitEmpty", "$", arbitraryKey), pos))
}

// defaultValue returns the expression for an attribute of a message in the default format.
func (l *loader) defaultValue(a attribute) string {
	places := []string{syntax.Key(a.flatName())}
	optional := a.kind == translate.String
	switch l.messageType {
	case "xml":
		places = []string{syntax.Path(a.section.key(), a.name)}
	case "json":
		places = wrapped(a.section.key(), a.name)
		slices.Reverse(places)
		if optional {
			// Its section must be there, or any JSON at all would pass for an event of nulls.
			section := wrapped(a.section.key())
			hasSection := translate.Call("exists", either(section...))
			places = append(places, hasSection+" ? null : "+translate.Missing(section[1]))
		}
	case "text":
		return textValue(a)
	}
	if !optional {
		places = append(places, translate.Missing(places[0]))
	}
	found := places[0]
	if len(places) > 1 {
		found = either(places...)
	}
	if l.messageType == "xml" {
		return a.kind.ConvertXML(found)
	}
	return a.kind.Convert(found)
}

// textValue returns the expression for the first pair that has an attribute's name.
func textValue(a attribute) string {
	key := syntax.Key(a.flatName())
	found := either(key+"[0]", key, translate.Missing(key))
	if a.kind == translate.String {
		return translate.Call("coalesce", found, "'null'") // the format has no null, so this is the word
	}
	return a.kind.Convert(found)
}

// passThrough makes m the default wso2event receiver, which makes events flat and keeps their arbitrary data.
func passThrough(m *mapping.Mapping, s *stream, pos mapping.Pos) {
	m.Input = anyInput(s, pos)
	m.Steps = []mapping.Step{flatten(s, pos), withoutEmptyArbitrary(pos)}
}
