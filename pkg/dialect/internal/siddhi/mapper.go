package siddhi

import (
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/mapping"
)

const passThrough = "passthrough"

// mapper is the message format of one source or sink. Its transport does not matter here.
type mapper struct {
	kind                         string // in lower case
	pos                          mapping.Pos
	options, attributes, payload []element
	shared                       []element // Macrometa's options without "map.", which may be the transport's
	strays                       []token   // the names of annotations that mean nothing here
}

func mapperKinds() []string {
	return []string{"keyvalue", "json", "xml", "csv", "text", "avro", "passThrough"}
}

func isMapperKind(name string) bool {
	return slices.ContainsFunc(mapperKinds(), func(kind string) bool { return strings.EqualFold(kind, name) })
}

// mapper returns the mapper in @source or @sink or, if flat, among the options after WITH.
func (p *parser) mapper(end annotation, flat bool) *mapper {
	m := &mapper{kind: passThrough, pos: end.name.pos}
	if flat {
		p.flatOptions(m, end.elements)
	}
	var visit func(an annotation)
	visit = func(an annotation) {
		switch {
		case an.name.is("map"):
			m.options = append(m.options, an.elements...)
		case an.name.is("attributes"):
			m.attributes = append(m.attributes, an.elements...)
		case an.name.is("payload") && m.payload != nil:
			p.failAt(an.name.pos, "a sink takes one @payload")
		case an.name.is("payload"):
			m.payload = an.elements
		case !an.name.is("source", "sink", "distribution", "destination"):
			m.strays = append(m.strays, an.name)
		}
		for _, nested := range an.nested {
			visit(nested)
		}
	}
	visit(end)
	if kind, ok := m.option("type"); ok {
		m.kind = strings.ToLower(strings.TrimSpace(kind.value))
		m.pos = kind.pos
	}
	takesPairs := m.kind == "keyvalue" || m.kind == "csv"
	isOneString := len(m.payload) == 1 && m.payload[0].key == ""
	if flat && takesPairs && isOneString {
		m.payload = p.pairs(m.payload[0])
	}
	return m
}

// flatOptions sorts Macrometa's options, which come with and without "map." before them.
func (p *parser) flatOptions(m *mapper, elements []element) {
	for _, e := range elements {
		var prefixed bool
		e.key, prefixed = cutPrefixFold(e.key, "map.")
		attributeName, isAttribute := cutPrefixFold(e.key, "attributes.")
		payloadName, isPayload := cutPrefixFold(e.key, "payload.")
		switch key := strings.ToLower(e.key); {
		case isAttribute:
			m.attributes = append(m.attributes, element{attributeName, e.value, e.pos})
		case isPayload:
			m.payload = append(m.payload, element{payloadName, e.value, e.pos})
		case key == "attributes":
			m.attributes = append(m.attributes, p.pairs(e)...)
		case key == "payload":
			m.payload = append(m.payload, element{value: e.value, pos: e.pos})
		case prefixed:
			m.options = append(m.options, e)
		case key != "type" || isMapperKind(e.value):
			m.shared = append(m.shared, e)
		}
	}
}

func cutPrefixFold(text, prefix string) (string, bool) {
	if len(text) > len(prefix) && strings.EqualFold(text[:len(prefix)], prefix) {
		return text[len(prefix):], true
	}
	return text, false
}

// pairs reads a value that holds elements of its own, as in "a='x', b='y'".
func (p *parser) pairs(e element) []element {
	if e.pos.Source == nil || !strings.HasPrefix(p.source.Text[e.pos.Offset:], e.value) {
		return []element{{value: e.value, pos: e.pos}}
	}
	var inside annotation
	inner := newParser(e.pos, len(e.value))
	inner.elements(&inside, "")
	if inner.fault != nil {
		p.failAt(inner.fault.Pos, "%s", inner.fault.Message)
	}
	return inside.elements
}

// option returns the first of the options with these keys that is set. One that is surely the mapper's goes first.
func (m *mapper) option(keys ...string) (element, bool) {
	options := slices.Concat(m.options, m.shared)
	for _, key := range keys {
		at := slices.IndexFunc(options, func(e element) bool { return strings.EqualFold(e.key, key) })
		if at >= 0 {
			return options[at], true
		}
	}
	return element{pos: m.pos}, false
}

// alike reports whether two mappers are configured the same way.
func (m *mapper) alike(other *mapper) bool {
	same := func(a, b element) bool { return a.key == b.key && a.value == b.value }
	return m.kind == other.kind && slices.EqualFunc(m.options, other.options, same) &&
		slices.EqualFunc(m.shared, other.shared, same) &&
		slices.EqualFunc(m.attributes, other.attributes, same) && slices.EqualFunc(m.payload, other.payload, same)
}
