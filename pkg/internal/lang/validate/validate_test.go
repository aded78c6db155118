package validate_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/jsonschema-go/jsonschema"
	"pgregory.net/rapid"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/lang/validate"
)

const draft7 = `"$schema":"http://json-schema.org/draft-07/schema#",`

// check returns the message for an event, which is "" if it is valid, or else the schema's fault.
func check(dir, schema, event string) string {
	name := filepath.Join(dir, "s.json")
	if err := os.WriteFile(name, []byte(schema), 0o600); err != nil {
		return err.Error()
	}
	loaded, err := validate.Load(name)
	if err != nil {
		return "fault: " + err.Error()
	}
	if err := loaded.NewChecker().Check(value.FromJSON(event)); err != nil {
		return strings.Replace(err.Error(), name, "s.json", 1)
	}
	return ""
}

// libraryPasses returns the verdict of google/jsonschema-go.
func libraryPasses(t interface{ Fatal(...any) }, schema, event string) bool {
	var parsed jsonschema.Schema
	if err := json.Unmarshal([]byte(schema), &parsed); err != nil {
		t.Fatal(err)
	}
	resolved, err := parsed.Resolve(nil)
	if err != nil {
		t.Fatal(err)
	}
	var instance any
	if err := json.Unmarshal([]byte(event), &instance); err != nil {
		t.Fatal(err)
	}
	return resolved.Validate(instance) == nil
}

func TestNumbersAreExactWhereTheLibraryIsWrong(t *testing.T) {
	cases := []struct {
		schema, event string
		valid         bool
	}{
		{`{"multipleOf":0.01}`, `19.99`, true},
		{`{"multipleOf":2}`, `9007199254740993`, false},
		{`{"type":"integer"}`, `1.00000000000000000001`, false},
		{`{"minimum":9007199254740993}`, `9007199254740992`, false},
		{`{"exclusiveMaximum":0.10000000000000000001}`, `0.1`, true},
		{`{"const":12345678901234567890}`, `12345678901234567891`, false},
		{`{"enum":[[0.3]]}`, `[0.30000000000000000001]`, false},
		{`{"uniqueItems":true}`, `[9007199254740992,9007199254740993]`, true},
	}
	for _, c := range cases {
		if got := check(t.TempDir(), c.schema, c.event); (got == "") != c.valid {
			t.Errorf("%s on %s: got %q", c.schema, c.event, got)
		}
		if libraryPasses(t, c.schema, c.event) == c.valid {
			t.Errorf("the library is now right about %s on %s", c.schema, c.event)
		}
	}
}

func TestMessagesNameTheFieldAndTheRule(t *testing.T) {
	cases := [][3]string{
		{`{"type":"array"}`, `{}`, `the event is an object, which fails "type": "array" (s.json:1)`},
		{
			"{\"properties\":{\"l\":{\"items\":{\"properties\":{\"a b\":\n{\"enum\":[1, 2]}}}}}}",
			`{"l":[{},{"a b":3}]}`,
			"l[1].`a b`: fails \"enum\": [1,2] (s.json:2)",
		},
		{`{"additionalProperties":false}`, `{"z":1,"a":2}`, `z: fails "additionalProperties": false (s.json:1)`},
		{`{"items":{"required":["a"]}}`, `[{}]`, `[0].a: is missing, which fails "required" (s.json:1)`},
		{`{"anyOf":[{"items":false}]}`, `[1]`, `the event fails "anyOf" (s.json:1)`},
		{
			`{"uniqueItems":true}`, `[{"a":1,"b":2},{"b":2.0,"a":1}]`,
			`[1]: is a repeat, which fails "uniqueItems" (s.json:1)`,
		},
		{`{"pattern":"^(?!x)[\\u0041-\\u005a]$"}`, `"\u0042"`, ``},
		{`{"pattern":"^\\ud83d\\ude00\\\\u0041$"}`, `"😀\\u0041"`, ``},
		{`{"pattern":"^\\s[\\s-a]{2}\\S[^\\S]$"}`, `"\u00a0-\u2003é\ufeff"`, ``},
		{`{"pattern":"^\\S$"}`, `"\u00a0"`, `the event fails "pattern": "^\\S$" (s.json:1)`},
		{`{"pattern":"^[^][]?\\cJ\\u{41}[.]\\.\\p{L}{2}$"}`, `"\n\nA..éa"`, ``},
		{`{"pattern":"^.{2,2048}$"}`, `"` + strings.Repeat("a", 2048) + `"`, ``},
		{`{"not":{"pattern":"^[a-z]{2,2048}$"}}`, `"` + strings.Repeat("a", 2049) + `"`, ``},
		{`{"not":{"minimum":1}}`, `1e99999`, `a number has more than 10000 digits`},
	}
	for _, c := range cases {
		if got := check(t.TempDir(), c[0], c[1]); got != c[2] {
			t.Errorf("%s on %s:\ngot  %s\nwant %s", c[0], c[1], got, c[2])
		}
	}
}

func TestFaultsOfASchema(t *testing.T) {
	outer := t.TempDir()
	dir := filepath.Join(outer, "schemas")
	if err := os.CopyFS(outer, fstest.MapFS{"up.json": {Data: []byte("{}")}, "schemas/empty.json": {}}); err != nil {
		t.Fatal(err)
	}
	const outside = "in or below the schema's folder"
	faults := map[string]string{
		`{"$ref":"../up.json"}`:                     outside,
		`{"$ref":"%2e%2e/up.json"}`:                 outside,
		`{"$ref":"https://schemas.invalid/s.json"}`: outside,
		`{"$ref":"none.json"}`:                      `"none.json"`,
		`{"$ref":"empty.json"}`:                     "empty.json:1",
		`{"$ref":"../schemas/empty.json"}`:          "empty.json:1",
		`{"$ref":"#/$defs/a"}`:                      "leads to no schema",
		`{"anyOf":[{"$ref":"#"}]}`:                  "refers to itself without end",
		`{"properties":{"a":{"required":true}}}`:    `"required" cannot be a JSON bool`,
		`{"required":[1]}`:                          `"required" lists names`,
		`{"contains":{},"minContains":[]}`:          `"minContains" cannot be a JSON list`,
		`{"minimum":"1"}`:                           `"minimum" cannot be a JSON string`,
		`{"multipleOf":0}`:                          "above 0",
		`{"type":"int"}`:                            `there is no type "int"`,
		`{"pattern":"("}`:                           "regular expression",
		`{"items":[true]}`:                          "prefixItems",
		`{"$schema":"urn:other"}`:                   "draft 2020-12 or draft-07",
		`[]`:                                        "a schema is an object",
	}
	if os.Symlink("../up.json", filepath.Join(dir, "link.json")) == nil {
		faults[`{"$ref":"link.json"}`] = `"link.json"`
	}
	for schema, want := range faults {
		if got := check(dir, schema, "1"); !strings.HasPrefix(got, "fault: ") || !strings.Contains(got, want) {
			t.Errorf("%s: got %q, want a fault with %q", schema, got, want)
		}
	}
}

// drawKeywords returns the inside of a schema, whose numbers a float holds exactly.
func drawKeywords(t *rapid.T, depth int) string {
	forms := []string{
		`"type":"integer"`, `"type":["string","array"]`, `"const":{"a":1}`, `"enum":[1.5,"a",null,[]]`,
		`"minimum":1`, `"exclusiveMaximum":2`, `"multipleOf":0.5`, `"minLength":2`, `"pattern":"^a"`,
		`"maxItems":1`, `"uniqueItems":true`, `"minContains":2`, `"required":["a"]`, `"minProperties":2`,
		`"dependentRequired":{"a":["b"]}`,
	}
	if depth > 0 {
		forms = append(forms,
			`"allOf":[@,@]`, `"anyOf":[@,@]`, `"oneOf":[@,@]`, `"not":@`, `"if":@`, `"then":@`, `"else":@`,
			`"items":@`, `"prefixItems":[@]`, `"contains":@`, `"unevaluatedItems":@`,
			`"properties":{"a":@,"c":{"$ref":"#"}}`, `"patternProperties":{"b":@}`, `"additionalProperties":@`,
			`"propertyNames":@`, `"dependentSchemas":{"b":@}`, `"unevaluatedProperties":@`)
	}
	nameOf := func(form string) string { return strings.Split(form, ":")[0] }
	text := strings.Join(rapid.SliceOfNDistinct(rapid.SampledFrom(forms), 1, 4, nameOf).Draw(t, "keywords"), ",")
	parts := strings.Split(text, "@")
	for i := range len(parts) - 1 {
		parts[i] += rapid.SampledFrom([]string{"{" + drawKeywords(t, depth-1) + "}", "true", "false"}).Draw(t, "schema")
	}
	return strings.Join(parts, "")
}

func drawEvent(t *rapid.T, depth int) string {
	forms := []string{`null`, `true`, `1`, `1.0`, `1.5`, `2`, `"a"`, `"bé"`, `[]`, `{}`}
	if depth > 0 {
		a, b := drawEvent(t, depth-1), drawEvent(t, depth-1)
		forms = []string{a, "[" + a + "]", "[" + a + "," + b + "]", `{"a":` + a + "}",
			fmt.Sprintf(`{"b":%s,"a":%s}`, a, b), fmt.Sprintf(`{"c":%s,"b":%s}`, a, b)}
	}
	return rapid.SampledFrom(forms).Draw(t, "event")
}

func TestVerdictsAreTheLibrarys(t *testing.T) {
	dir := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		schema, event := "{"+drawKeywords(t, 2)+"}", drawEvent(t, 2)
		if got := check(dir, schema, event); (got == "") != libraryPasses(t, schema, event) {
			t.Fatalf("%s on %s: got %q", schema, event, got)
		}
	})
}

func TestReferencesAndDrafts(t *testing.T) {
	const tree = `"$defs":{"t":{"$id":"tree","$dynamicAnchor":"n","items":{"$dynamicRef":"#n"}}}`
	cases := [][3]string{ // a schema, a valid event and an invalid one
		{`{` + draft7 + `"items":[{"const":1}],"additionalItems":false}`, `[1]`, `[1,2]`},
		{`{` + draft7 + `"dependencies":{"a":["b"],"c":false}}`, `{"a":1,"b":2}`, `{"c":1}`},
		{`{` + draft7 + `"$ref":"#i","maximum":1,"definitions":{"i":{"$id":"#i","type":"integer"}}}`, `2`, `0.5`},
		{`{"$ref":"#/other/a~1b/0","maximum":1,"other":{"a/b":[{"type":"integer"}]}}`, `1`, `2`},
		{`{"$dynamicAnchor":"n","$ref":"tree","maxItems":1,` + tree + `}`, `[[1]]`, `[[1,2]]`},
	}
	for _, c := range cases {
		valid, invalid := check(t.TempDir(), c[0], c[1]), check(t.TempDir(), c[0], c[2])
		if valid != "" || !strings.Contains(invalid, " fails ") {
			t.Errorf("%s: got %q and %q", c[0], valid, invalid)
		}
	}
}

func FuzzLoad(f *testing.F) {
	f.Add(`{"$id":"urn:a","$ref":"#/$defs/a","$defs":{"a":{"$anchor":"a","contains":{"$dynamicRef":"#a"}}}}`)
	f.Add(`{` + draft7 + `"items":[{"pattern":"a"}],"dependencies":{"a":{"if":true}},"patternProperties":{"a":true}}`)
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, schema string) {
		const event = `[{"a":1.5,"b":[null]},"a"]`
		if first, second := check(dir, schema, event), check(dir, schema, event); first != second {
			t.Errorf("got %q, and then %q", first, second)
		}
	})
}
