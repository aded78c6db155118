package siddhi

import (
	"os"
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/text/message"
	"github.com/evmap/evmap/pkg/mapping"
)

const passThrough = "passthrough"

// mapper is the message format of one source or sink. Its transport does not matter here.
type mapper struct {
	kind                         string // in lower case
	pos                          mapping.Pos
	options, attributes, payload []element
}

func mapperKinds() []string { return []string{"keyvalue", "json", "xml", "csv", "text", "passThrough"} }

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
		}
		for _, nested := range an.nested {
			visit(nested)
		}
	}
	visit(end)
	if kind, ok := m.option("type"); ok {
		m.kind, m.pos = strings.ToLower(strings.TrimSpace(kind.value)), kind.pos
	}
	if flat && (m.kind == "keyvalue" || m.kind == "csv") && len(m.payload) == 1 && m.payload[0].key == "" {
		m.payload = p.pairs(m.payload[0])
	}
	return m
}

// flatOptions sorts Macrometa's options, which come with and without "map." before them.
func (p *parser) flatOptions(m *mapper, elements []element) {
	var bare []element // these yield to the ones with the prefix
	for _, e := range elements {
		var prefixed, isPart bool
		e.key, prefixed = cutPrefixFold(e.key, "map.")
		whole := e.key
		if e.key, isPart = cutPrefixFold(whole, "attributes."); isPart {
			m.attributes = append(m.attributes, e)
			continue
		}
		if e.key, isPart = cutPrefixFold(whole, "payload."); isPart {
			m.payload = append(m.payload, e)
			continue
		}
		switch key := strings.ToLower(whole); {
		case key == "attributes":
			m.attributes = append(m.attributes, p.pairs(e)...)
		case key == "payload":
			m.payload = append(m.payload, element{value: e.value, pos: e.pos})
		case prefixed:
			m.options = append(m.options, e)
		case key != "type" || isMapperKind(e.value):
			bare = append(bare, e)
		}
	}
	m.options = append(m.options, bare...)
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
	if inner.elements(&inside, ""); inner.fault != nil {
		p.failAt(inner.fault.Pos, "%s", inner.fault.Message)
	}
	return inside.elements
}

// option returns the first of the options with these keys that is set.
func (m *mapper) option(keys ...string) (element, bool) {
	for _, key := range keys {
		if at := slices.IndexFunc(m.options, func(e element) bool { return strings.EqualFold(e.key, key) }); at >= 0 {
			return m.options[at], true
		}
	}
	return element{pos: m.pos}, false
}

// alike reports whether two mappers are configured the same way.
func (m *mapper) alike(other *mapper) bool {
	same := func(a, b element) bool { return a.key == b.key && a.value == b.value }
	return m.kind == other.kind && slices.EqualFunc(m.options, other.options, same) &&
		slices.EqualFunc(m.attributes, other.attributes, same) && slices.EqualFunc(m.payload, other.payload, same)
}

// option returns the value of a mapper's option, or else fallback.
func (b *builder) option(m *mapper, fallback string, keys ...string) (string, mapping.Pos) {
	e, set := m.option(keys...)
	if !set {
		return fallback, e.pos
	}
	return b.expand(e.value, e.pos), e.pos
}

// enabled returns a boolean option, which only the word true turns on.
func (b *builder) enabled(m *mapper, fallback bool, keys ...string) bool {
	if e, set := m.option(keys...); set {
		return strings.EqualFold(strings.TrimSpace(b.expand(e.value, e.pos)), "true")
	}
	return fallback
}

// expand replaces each ${NAME} with that environment variable. Only text that the
// pipeline uses is expanded, so the passwords of its transports need not be set.
func (b *builder) expand(text string, pos mapping.Pos) string {
	var out strings.Builder
	for {
		before, rest, found := strings.Cut(text, "${")
		name := rest[:nameLength(rest)]
		if out.WriteString(before); !found {
			return out.String()
		}
		if text = rest; name == "" || !strings.HasPrefix(rest[len(name):], "}") {
			out.WriteString("${")
			continue
		}
		replacement, set := os.LookupEnv(name)
		if !set {
			b.faults.Addf(pos, "the environment variable %s is not set", name)
		}
		out.WriteString(replacement)
		text = rest[len(name)+1:]
	}
}

// choose returns the one mapper to use of a stream's sources or sinks. One that
// names a format goes before one that does not, such as that of a log.
func (b *builder) choose(mappers []*mapper, what string) *mapper {
	chosen := mappers[max(0, slices.IndexFunc(mappers, func(m *mapper) bool { return m.kind != passThrough }))]
	for _, m := range mappers {
		if m.kind != passThrough && !m.alike(chosen) {
			b.m.Warnings.Addf(m.pos, "the stream has several %s; evmap uses the first, at %s, and not this one", what, chosen.pos)
		}
	}
	if !isMapperKind(chosen.kind) {
		b.faults.Addf(chosen.pos, "evmap cannot run the mapper %s%s", message.Quote(chosen.kind), message.HintOrList(chosen.kind, mapperKinds()))
	}
	return chosen
}

// delimiter returns a CSV mapper's delimiter, as evmap's option spells it.
func (b *builder) delimiter(m *mapper) mapping.Setting {
	text, pos := b.option(m, ",", "delimiter")
	if text == `\t` || text == "\t" {
		text = "tab"
	}
	return mapping.Setting{Key: "delimiter", Value: text, Pos: pos}
}

// separator returns the setting for the line between the events of a text mapper, if it groups them.
func (b *builder) separator(m *mapper) mapping.Settings {
	if !b.enabled(m, false, "event.grouping.enabled") {
		return nil
	}
	text, pos := b.option(m, "~~~~~~~~~~", "delimiter")
	return mapping.Settings{{Key: "separator", Value: text, Pos: pos}}
}

// crlf reports whether a text mapper's lines end in CRLF.
func (b *builder) crlf(m *mapper) bool {
	text, pos := b.option(m, "\n", "new.line.character")
	text = strings.NewReplacer(`\r`, "\r", `\n`, "\n").Replace(text)
	if text != "\n" && text != "\r\n" {
		b.faults.Addf(pos, "evmap cannot run a new.line.character other than LF and CRLF")
	}
	return text == "\r\n"
}
