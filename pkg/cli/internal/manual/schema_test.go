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

// accepts validates by the keywords that the schema uses, and panics at any other.
func accepts(root, schema, v any) bool {
	keywords, ok := schema.(map[string]any)
	if !ok {
		return schema != false
	}
	fields, isObject := v.(map[string]any)
	lacks := func(key any) bool { _, has := fields[key.(string)]; return isObject && !has }
	for keyword, arg := range keywords {
		list, _ := arg.([]any)
		switch keyword {
		case "$schema", "title", "description", "examples", "definitions":
		case "$ref":
			ok = accepts(root, root.(map[string]any)["definitions"].(map[string]any)[strings.TrimPrefix(arg.(string), "#/definitions/")], v)
		case "type":
			ok = slices.Contains(list, typeOf(v)) || typeOf(v) == "integer" && slices.Contains(list, "number")
		case "enum":
			ok = typeOf(v) == "string" && slices.Contains(list, v)
		case "minimum":
			n, isInt := v.(int)
			ok = !isInt || float64(n) >= arg.(float64)
		case "items":
			items, _ := v.([]any)
			ok = !slices.ContainsFunc(items, func(item any) bool { return !accepts(root, arg, item) })
		case "properties", "additionalProperties":
			properties, _ := keywords["properties"].(map[string]any)
			for key, field := range fields {
				inner, declared := properties[key]
				if !declared {
					inner = keywords["additionalProperties"]
				}
				ok = ok && accepts(root, inner, field)
			}
		case "required":
			ok = !slices.ContainsFunc(list, lacks)
		case "dependencies":
			for key, needs := range arg.(map[string]any) {
				ok = ok && (lacks(key) || !slices.ContainsFunc(needs.([]any), lacks))
			}
		case "allOf":
			ok = !slices.ContainsFunc(list, func(inner any) bool { return !accepts(root, inner, v) })
		case "not":
			ok = !accepts(root, arg, v)
		default:
			panic("the test does not know the keyword " + keyword)
		}
		if !ok {
			return false
		}
	}
	return true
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
	var root, v any
	if err := json.Unmarshal([]byte(Schema()), &root); err != nil {
		t.Fatal(err)
	}
	if err := yaml.Unmarshal([]byte(mapping), &v); err != nil {
		t.Fatalf("%v in:\n%s", err, mapping)
	}
	return accepts(root, root, asJSON(v))
}

func TestSchemaAcceptsTheExamples(t *testing.T) {
	mappings := []string{"", "input: {null: NULL, lists: [a, b], namespaces: {p: 'urn:p'}}", "{drop: a, output: {indent: 2}}"}
	// The manual shows faults in files named broken.yaml.
	fenced := regexp.MustCompile("(?ms)`([\\w./-]+)\\.yaml`:\n\n```yaml\n(.*?)^```$")
	for _, pattern := range []string{"testdata/examples/*/mapping.yaml", "docs/mapping.md", "docs/cookbook.md", "docs/formats.md", "README.md"} {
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
