package manual

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"
)

// validator checks values by the keywords that the schema uses, and panics at any other.
type validator struct{ definitions map[string]any }

func (val validator) accepts(schema, v any) bool {
	keywords, ok := schema.(map[string]any)
	if !ok {
		return schema != false
	}
	for keyword := range keywords {
		if !val.meets(keywords, keyword, v) {
			return false
		}
	}
	return true
}

// meets checks one keyword of a schema.
func (val validator) meets(keywords map[string]any, keyword string, v any) bool {
	arg := keywords[keyword]
	list, _ := arg.([]any)
	switch keyword {
	case "$schema", "title", "description", "examples", "definitions":
		return true
	case "$ref":
		name := strings.TrimPrefix(arg.(string), "#/definitions/")
		return val.accepts(val.definitions[name], v)
	case "type":
		return hasType(v, list)
	case "enum":
		return typeOf(v) == "string" && slices.Contains(list, v)
	case "minimum":
		n, isInt := v.(int)
		return !isInt || float64(n) >= arg.(float64)
	case "items":
		items, _ := v.([]any)
		return all(items, func(item any) bool { return val.accepts(arg, item) })
	case "properties", "additionalProperties":
		return val.acceptsFields(keywords, v)
	case "required":
		return hasKeys(v, list...)
	case "dependencies":
		return hasDependencies(v, arg.(map[string]any))
	case "allOf":
		return all(list, func(inner any) bool { return val.accepts(inner, v) })
	case "not":
		return !val.accepts(arg, v)
	}
	panic("the test does not know the keyword " + keyword)
}

func (val validator) acceptsFields(keywords map[string]any, v any) bool {
	fields, _ := v.(map[string]any)
	properties, _ := keywords["properties"].(map[string]any)
	for key, field := range fields {
		inner, declared := properties[key]
		if !declared {
			inner = keywords["additionalProperties"]
		}
		if !val.accepts(inner, field) {
			return false
		}
	}
	return true
}

func all(list []any, holds func(any) bool) bool {
	return !slices.ContainsFunc(list, func(item any) bool { return !holds(item) })
}

// hasKeys is true of anything but an object that lacks one of the keys.
func hasKeys(v any, keys ...any) bool {
	fields, isObject := v.(map[string]any)
	return !isObject || all(keys, func(key any) bool {
		_, has := fields[key.(string)]
		return has
	})
}

func hasDependencies(v any, dependencies map[string]any) bool {
	for key, needs := range dependencies {
		if hasKeys(v, key) && !hasKeys(v, needs.([]any)...) {
			return false
		}
	}
	return true
}

func hasType(v any, types []any) bool {
	return slices.Contains(types, typeOf(v)) || typeOf(v) == "integer" && slices.Contains(types, "number")
}

func typeOf(v any) any {
	switch v.(type) {
	case nil:
		return "null"
	case bool:
		return "boolean"
	case int:
		return "integer"
	case float64:
		return "number"
	case []any:
		return "array"
	case map[string]any:
		return "object"
	}
	return "string"
}

// asJSON gives every key as text, as an editor does.
func asJSON(v any) any {
	fields := map[string]any{}
	switch v := v.(type) {
	case []any:
		for i := range v {
			v[i] = asJSON(v[i])
		}
		return v
	case map[string]any:
		for key, field := range v {
			fields[key] = asJSON(field)
		}
	case map[any]any:
		for key, field := range v {
			fields[strings.Replace(fmt.Sprint(key), "<nil>", "null", 1)] = asJSON(field)
		}
	default:
		return v
	}
	return fields
}

func isValid(t *testing.T, mapping string) bool {
	t.Helper()
	var root map[string]any
	if err := json.Unmarshal([]byte(Schema()), &root); err != nil {
		t.Fatal(err)
	}
	var v any
	if err := yaml.Unmarshal([]byte(mapping), &v); err != nil {
		t.Fatalf("%v in:\n%s", err, mapping)
	}
	val := validator{definitions: root["definitions"].(map[string]any)}
	return val.accepts(root, asJSON(v))
}

func TestSchemaAcceptsTheExamples(t *testing.T) {
	mappings := []string{
		"",
		"input: {null: NULL, lists: [a, b], namespaces: {p: 'urn:p'}}",
		"{drop: a, output: {indent: 2}}",
	}
	// The manual shows faults in files named broken.yaml.
	fenced := regexp.MustCompile("(?ms)`([\\w./-]+)\\.yaml`:\n\n```yaml\n(.*?)^```$")
	patterns := []string{
		"testdata/examples/*/mapping.yaml", "docs/mapping.md", "docs/cookbook.md", "docs/formats.md", "README.md",
	}
	for _, pattern := range patterns {
		names, _ := filepath.Glob(filepath.Join("..", "..", "..", "..", pattern))
		for _, name := range names {
			text, err := os.ReadFile(name)
			if err != nil {
				t.Fatal(err)
			}
			if filepath.Ext(name) == ".yaml" {
				mappings = append(mappings, string(text))
			}
			for _, block := range fenced.FindAllStringSubmatch(string(text), -1) {
				if block[1] != "broken" {
					mappings = append(mappings, block[2])
				}
			}
		}
	}
	if len(mappings) < 15 {
		t.Errorf("found only %d mappings", len(mappings))
	}
	for _, mapping := range mappings {
		if !isValid(t, mapping) {
			t.Errorf("the schema refuses:\n%s", mapping)
		}
	}
}

func TestSchemaRefusesSlips(t *testing.T) {
	for _, mapping := range []string{
		"mpa: {a: 1}",
		"input: {fromat: csv}",
		"input: {indent: 2}",
		"output: {format: jsno}",
		"output: {indent: -1}",
		"output: {array: maybe}",
		"steps: [{wehre: a}]",
		"steps: [{output: {}}]",
		"{steps: [], where: a}",
		"{map: {a: 1}, template: a}",
		"keep-empty: true",
		"map: {lines: [{$each: [a]}]}",
		"map:",
	} {
		if isValid(t, mapping) {
			t.Errorf("the schema accepts %s", mapping)
		}
	}
}
