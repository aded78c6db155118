package manual

import (
	"encoding/json"
	"maps"
	"strings"

	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/lang/native"
)

// schema is the part of JSON Schema draft 7 that mappings need. It is the draft that most editors know.
type schema struct {
	Draft       string   `json:"$schema,omitempty"`
	Ref         string   `json:"$ref,omitempty"`
	Title       string   `json:"title,omitempty"`
	Description string   `json:"description,omitempty"`
	Type        []string `json:"type,omitempty"`
	Enum        []string `json:"enum,omitempty"`
	Examples    []string `json:"examples,omitempty"`
	Minimum     *int     `json:"minimum,omitempty"`

	Items        *schema             `json:"items,omitempty"`
	Properties   map[string]*schema  `json:"properties,omitempty"`
	Others       any                 `json:"additionalProperties,omitempty"` // false or a schema
	Required     []string            `json:"required,omitempty"`
	Dependencies map[string][]string `json:"dependencies,omitempty"`

	AllOf       []*schema          `json:"allOf,omitempty"`
	Not         *schema            `json:"not,omitempty"`
	Definitions map[string]*schema `json:"definitions,omitempty"`
}

// Schema returns the JSON Schema of the YAML format.
func Schema() string {
	file := stepSchema()
	file.Draft = "http://json-schema.org/draft-07/schema#"
	file.Title = "evmap mapping"
	maps.Copy(file.Properties, keySchemas(native.FileKeys()))
	for _, key := range native.StepKeys() {
		file.AllOf = append(file.AllOf, notBoth("steps", key.Name))
	}
	file.Definitions = map[string]*schema{"step": stepSchema(), "value": valueSchema()}

	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(file) // every type in it can be encoded
	return text.String()
}

// scalar returns the schema of text, which YAML may take for a number or a bool, or of the further types.
func scalar(further ...string) *schema {
	return &schema{Type: append([]string{"string", "number", "boolean"}, further...)}
}

// object returns the schema of keys with values. YAML reads a key with nothing under it as null.
func object(properties map[string]*schema, others any) *schema {
	return &schema{Type: []string{"object", "null"}, Properties: properties, Others: others}
}

func notBoth(a, b string) *schema {
	return &schema{Not: &schema{Type: []string{"object"}, Required: []string{a, b}}}
}

func stepSchema() *schema {
	step := object(keySchemas(native.StepKeys()), false)
	step.AllOf = []*schema{notBoth("map", "template")}
	step.Dependencies = map[string][]string{"keep-empty": {"each"}}
	return step
}

// valueSchema describes a value of map or set.
func valueSchema() *schema {
	self := &schema{Ref: "#/definitions/value"}
	each := scalar()
	each.Description = "A path. The object becomes a list, with one such object for each match."
	condition := scalar()
	condition.Description = "An expression. The object and its key are left out unless it is true."
	reserved := map[string]*schema{native.EachKey: each, native.IfKey: condition, native.ThenKey: self}
	return &schema{Properties: reserved, Others: self, Items: self}
}

// groupSchema describes a key, or an object that says more.
func groupSchema() *schema {
	s := scalar("array", "object")
	s.Items = scalar()
	s.Properties = map[string]*schema{
		"by":       scalar("array"),
		"adjacent": {Type: []string{"boolean"}},
		"size":     {Type: []string{"integer"}, Minimum: new(1)},
		"all":      {Type: []string{"boolean"}},
	}
	for _, key := range native.GroupKeys() {
		s.Properties[key.Name].Description = key.Help
	}
	return s
}

func keySchemas(keys []native.Key) map[string]*schema {
	schemas := map[string]*schema{}
	for _, key := range keys {
		s := scalar()
		switch key.Name {
		case "input":
			s = sectionSchema(inputSection())
			s.Properties["namespaces"].Type = []string{"object", "array", "string"}
		case "output":
			s = sectionSchema(outputSection())
		case "tables":
			s = object(nil, tableSchema())
		case "steps":
			s = &schema{Type: []string{"array"}, Items: &schema{Ref: "#/definitions/step"}}
		case "keep-empty", "reread":
			s = &schema{Type: []string{"boolean"}}
		case "set":
			s = object(nil, &schema{Ref: "#/definitions/value"})
		case "group":
			s = groupSchema()
		case "limit":
			s = &schema{Type: []string{"integer"}, Minimum: new(1)}
		case "drop", "mask", "unique":
			s = scalar("array", "null")
			s.Items = scalar()
		case "map":
			s = valueSchema()
			s.Type = scalar("object", "array").Type
		}
		s.Description = key.Help
		schemas[key.Name] = s
	}
	return schemas
}

// tableSchema describes a table. Its keys may be those of one that is written out, so they take any value.
func tableSchema() *schema {
	keys := map[string]*schema{}
	for _, key := range native.TableKeys() {
		keys[key.Name] = &schema{Description: key.Help}
	}
	return &schema{Type: []string{"string", "object", "null"}, Properties: keys}
}

func sectionSchema(s section) *schema {
	properties := map[string]*schema{}
	for _, option := range s.merged("") {
		properties[option.Name] = optionSchema(option)
	}
	for _, option := range s.common {
		properties[option.Name].Description = option.Help
	}
	for _, g := range s.groups {
		for _, option := range g.options {
			p := properties[option.Name]
			p.Description = strings.TrimSpace(p.Description + "\n" + g.title() + ": " + option.Help)
		}
	}
	return object(properties, false)
}

func optionSchema(option format.Option) *schema {
	switch option.Type {
	case format.Switch:
		return &schema{Type: []string{"boolean"}}
	case format.Count:
		return &schema{Type: []string{"integer"}, Minimum: new(0)}
	case format.Choice:
		return &schema{Enum: option.Values}
	case format.Names:
		names := scalar("array")
		names.Items = scalar()
		return names
	}
	text := scalar("null") // as in null: NULL
	text.Examples = option.Values
	return text
}
