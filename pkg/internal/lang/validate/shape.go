package validate

import (
	"slices"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// isWellTyped reports whether a keyword has the type of value that it takes, and notes a fault if not.
// One that takes a schema is checked when that is compiled.
func (k *keyword) isWellTyped() bool {
	kinds := kindsOf(k.name)
	if kinds != nil && !slices.Contains(kinds, k.value.Kind()) {
		k.faultf("%s cannot be a JSON %s", message.Quote(k.name), k.value.Kind())
		return false
	}
	isNoName := func(m value.Member) bool { return m.Value.Kind() != value.String }
	if (k.name == "required" || k.name == "type") && slices.ContainsFunc(k.members(), isNoName) {
		k.faultf("%s lists names, each in quotes", message.Quote(k.name))
		return false
	}
	return true
}

// kindsOf returns what the value of a keyword can be, or nil for anything.
func kindsOf(name string) []value.Kind {
	switch name {
	case "$id", "$ref", "$anchor", "$dynamicRef", "$dynamicAnchor", "pattern":
		return []value.Kind{value.String}
	case "multipleOf", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "minLength", "maxLength",
		"minItems", "maxItems", "minContains", "maxContains", "minProperties", "maxProperties":
		return []value.Kind{value.Number}
	case "uniqueItems":
		return []value.Kind{value.Bool}
	case "enum", "required", "allOf", "anyOf", "oneOf", "prefixItems":
		return []value.Kind{value.List}
	case "properties", "patternProperties", "$defs", "definitions", "dependencies", "dependentRequired",
		"dependentSchemas":
		return []value.Kind{value.Object}
	case "type":
		return []value.Kind{value.String, value.List}
	}
	return nil
}
