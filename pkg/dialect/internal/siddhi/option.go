package siddhi

import (
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/mapping"
)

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
		out.WriteString(before)
		if !found {
			return out.String()
		}
		name := rest[:nameLength(rest)]
		if name == "" || !strings.HasPrefix(rest[len(name):], "}") {
			out.WriteString("${")
			text = rest
			continue
		}
		replacement, set := b.env(name)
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
			const warning = "the stream has several %s; evmap uses the first, at %s, and not this one"
			b.m.Warnings.Addf(m.pos, warning, what, chosen.pos)
		}
	}
	if !isMapperKind(chosen.kind) {
		b.faults.Addf(chosen.pos, "evmap cannot run the mapper %s", withHint(chosen.kind, mapperKinds()))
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
