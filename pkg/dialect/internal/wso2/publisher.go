package wso2

import (
	"cmp"
	"strings"

	"github.com/evmap/evmap/pkg/dialect/internal/translate"
	"github.com/evmap/evmap/pkg/internal/lang/syntax"
	"github.com/evmap/evmap/pkg/mapping"
)

func (l *loader) customPublisher() {
	id, source := l.ownStream("from")
	pos := l.mapping.pos
	l.m.Input = anyInput(source, pos)
	switch l.messageType {
	case "map":
		l.allow(l.mapping, "property")
		pairs := l.properties(l.mapping, source)
		if !l.mapping.child("property").exists() {
			l.faults.Addf(pos, "a custom mapping needs a <property>")
		}
		l.m.Steps = []mapping.Step{translate.Map(pairs)}
		l.m.Output = translate.Settings(pos, "format", "kv")
	case "wso2event":
		l.allow(l.mapping, "to", meta.key(), correlation.key(), payload.key())
		event := l.newEvent(id)
		for _, in := range sections() {
			for _, e := range l.mapping.all(in.key()) {
				l.allow(e, "property")
				l.add(event, mapping.Field{Key: in.key(), Value: l.properties(e, source), Pos: e.pos})
			}
		}
		event.Fields = append(event.Fields, arbitraryField(pos))
		l.m.Steps = []mapping.Step{translate.Map(event), translate.Map(withoutEmptyParts(pos))}
	default:
		if l.lacksInline() {
			return
		}
		l.allow(l.mapping, "inline", "registry")
		l.m.Steps = []mapping.Step{l.templateStep(source)}
		l.m.Output = translate.Settings(l.mapping.at("type"), "format", l.messageType)
	}
}

// properties returns the object that the properties in e describe.
func (l *loader) properties(e element, source *stream) *mapping.Node {
	object := translate.Object(e.pos)
	for _, property := range e.all("property") {
		l.allow(property, "from", "to")
		from := property.child("from")
		found, kind := resolve(l.fromName(property), from.pos, source)
		targets := property.all("to")
		if len(targets) == 0 {
			l.need(property, element{}, "to", "name")
		}
		for _, to := range targets {
			name := l.need(property, to, "to", "name")
			converted := cmp.Or(l.typeOf(to), kind).Convert(found)
			l.add(object, translate.Field(name, converted, property.pos))
		}
	}
	return object
}

// fromName returns what a publisher's property takes from the event.
func (l *loader) fromName(property element) string {
	from := property.child("from")
	name := l.need(property, from, "from", "name")
	if strings.HasPrefix(name, "{{") && strings.HasSuffix(name, "}}") {
		l.faults.Addf(from.at("name"), "{{ }} belongs in a template; write this name without the braces")
	}
	return name
}

// newEvent returns the start of a wso2event, whose stream is the source's unless another is named.
func (l *loader) newEvent(source streamID) *mapping.Node {
	event := translate.Object(l.mapping.pos)
	id := l.otherStream("to")
	if id.name == "" {
		id = source
	}
	if id.name != "" {
		event.Fields = append(event.Fields, translate.Constant(streamIDKey, id.String(), event.Pos))
	}
	return event
}

func withoutEmptyParts(pos mapping.Pos) *mapping.Node {
	return mapping.Placeholder("omitEmpty($)", pos)
}

func (l *loader) defaultPublisher() {
	id, source := l.ownStream("from")
	pos := l.mapping.pos
	l.m.Input = anyInput(source, pos)
	attributes := translate.Call("omit", "$", syntax.Literal(arbitraryKey))
	switch l.messageType {
	case "map":
		pairs := translate.Call("mergeApart", attributes, arbitraryKey, syntax.Literal(arbitraryKey+"."))
		l.m.Steps = []mapping.Step{flatten(source, pos), translate.Map(mapping.Placeholder(pairs, pos))}
		l.m.Output = translate.Settings(pos, "format", "kv")
	case "text":
		pairs := translate.Call("joinPairs", attributes, `':'`, `',\n'`, arbitraryKey)
		l.m.Steps = []mapping.Step{flatten(source, pos), translate.Map(mapping.Placeholder(pairs, pos))}
		l.m.Output = translate.Settings(pos, "format", "text")
	case "wso2event":
		l.m.Steps = append(l.inSections(l.newEvent(id), source), translate.Map(withoutEmptyParts(pos)))
	default:
		wrap := translate.Map(translate.Under(wrapperKey, withoutEmptyParts(pos)))
		l.m.Steps = append(l.inSections(translate.Object(pos), source), wrap)
		l.m.Output = translate.Settings(pos, "format", l.messageType)
		if l.messageType == "xml" {
			l.m.Output = append(l.m.Output, translate.Settings(pos, "item", "events", "wrap", "false")...)
		}
	}
}

// inSections returns the steps that add the sections and the arbitrary data to event.
func (l *loader) inSections(event *mapping.Node, source *stream) []mapping.Step {
	pos := event.Pos
	nullIsEmpty := l.messageType == "xml"
	for _, in := range sections() {
		part := mapping.Placeholder(byPrefix(in, nullIsEmpty), pos)
		if source != nil {
			part = byDefinition(in, source, nullIsEmpty, pos)
		}
		if source == nil || len(part.Fields) > 0 {
			event.Fields = append(event.Fields, mapping.Field{Key: in.key(), Value: part, Pos: pos})
		}
	}
	if source == nil {
		event.Fields = append(event.Fields, translate.Field(arbitraryKey, arbitraryKey, pos))
		return []mapping.Step{flatten(nil, pos), translate.Map(event)}
	}
	event.Fields = append(event.Fields, arbitraryField(pos))
	return []mapping.Step{translate.Map(event)}
}

// byPrefix returns the expression for a section of a flat event.
func byPrefix(in section, nullIsEmpty bool) string {
	part := translate.Call("unprefix", "$", syntax.Literal(in.prefix()))
	if in == payload {
		part = translate.CallWith("omit", "$", meta.prefix()+"*", correlation.prefix()+"*", arbitraryKey)
	}
	if nullIsEmpty {
		part += " | fillNull('')"
	}
	return part
}

func byDefinition(in section, source *stream, nullIsEmpty bool, pos mapping.Pos) *mapping.Node {
	part := translate.Object(pos)
	for _, a := range source.attributes {
		if a.section != in {
			continue
		}
		found := read(a, source)
		if nullIsEmpty {
			found += " | default('')"
		}
		part.Fields = append(part.Fields, translate.Field(a.name, found, a.pos))
	}
	return part
}
