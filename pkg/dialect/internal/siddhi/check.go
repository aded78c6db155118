package siddhi

import (
	"cmp"
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/text/message"
)

// sourceOptions returns what a kind of mapper takes in a source, with Macrometa's spellings.
func sourceOptions(kind string) []string {
	common := []string{"type", "attributes", "fail.on.missing.attribute", "fail.on.unknown.attribute"}
	switch kind {
	case "json":
		return append(common, "enclosing.element", "event.grouping.enabled")
	case "xml":
		return append(common, "enclosing.element", "enclosing.element.as.event", "namespaces",
			"enable.streaming.xml.content", "extract.leaf.node.data")
	case "csv":
		return append(common, "delimiter", "header", "header.present", "event.grouping.enabled")
	case "text":
		return append(common, "regex", "event.grouping.enabled", "delimiter", "new.line.character")
	case "keyvalue":
		return append(common, "implicit.cast.enable")
	case "avro":
		return slices.Concat(common, schemaOptions(), []string{"use.avro.deserializer"})
	}
	return common
}

// sinkOptions is sourceOptions for a sink.
func sinkOptions(kind string) []string {
	common := []string{"type", "payload"}
	switch kind {
	case "json":
		return append(common, "enclosing.element", "validate.json", "event.grouping.enabled",
			"enable.null.attribute.value")
	case "xml":
		return append(common, "enclosing.element", "validate.xml")
	case "csv":
		return append(common, "delimiter", "header", "event.grouping.enabled")
	case "text":
		return append(common, "event.grouping.enabled", "delimiter", "new.line.character", "mustache.enabled")
	case "avro":
		return slices.Concat(common, schemaOptions(), []string{"use.avro.serializer"})
	}
	return common
}

// schemaOptions returns the options that give an avro mapper its schema, or the way to a registry.
func schemaOptions() []string {
	return []string{
		"schema.def", "schema.registry", "schema.id", "basic.auth.username", "basic.auth.password",
		"ssl.keystore.path", "ssl.keystore.password", "ssl.truststore.path", "ssl.truststore.password",
	}
}

// checkOptions warns of what a mapper does not take, which Siddhi ignores in silence.
func (b *builder) checkOptions(m *mapper, known []string) {
	for _, e := range m.options {
		if !isOption(e.key, known) {
			const warning = "the %s mapper ignores the option %s%s"
			b.m.Warnings.Addf(e.pos, warning, m.kind, message.Quote(e.key), optionHint(e.key, known))
		}
	}
	// The transport has options of its own, so there only a near miss is suspect.
	for _, e := range m.shared {
		isOfTransport := strings.EqualFold(e.key, "headers") || strings.HasSuffix(strings.ToLower(e.key), ".type")
		if hint := optionHint(e.key, known); hint != "" && !isOfTransport && !isOption(e.key, known) {
			b.m.Warnings.Addf(e.pos, "the option %s is ignored%s", message.Quote(e.key), hint)
		}
	}
	for _, name := range m.strays {
		hint := message.Hint(name.text, []string{"map", "attributes", "payload"})
		b.m.Warnings.Addf(name.pos, "the annotation @%s is ignored%s", name.text, hint)
	}
}

func isOption(key string, known []string) bool {
	key = strings.ToLower(key)
	if strings.HasPrefix(key, "regex.") {
		key = "regex"
	}
	return slices.Contains(known, key)
}

// optionHint also looks at the first word alone, for keys such as attributes.price and regex.A.
func optionHint(key string, known []string) string {
	first, _, _ := strings.Cut(key, ".")
	families := slices.DeleteFunc(slices.Clone(known), func(name string) bool {
		return name != "attributes" && name != "payload" && name != "regex"
	})
	return cmp.Or(message.Hint(key, known), message.Hint(first, families))
}

// checkSources warns of each source whose events do not reach the output. Where the user has picked a
// pipeline that has its own source, the others are meant to be left out.
func (b *builder) checkSources(output string, isPicked bool) {
	if isPicked && len(b.origin.sources) > 0 {
		return
	}
	for _, s := range b.streams {
		if len(s.sources) > 0 && s != b.origin {
			const warning = "the source %s is not used, since no query leads from it to %s"
			b.m.Warnings.Addf(s.name.pos, warning, s.name.text, output)
		}
	}
}
