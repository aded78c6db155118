package engine_test

import (
	"encoding/json"
	"fmt"
	"math/big"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/evmap/evmap/pkg/engine"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/formats"
)

// checkEveryPair takes events from JSON through two formats and back, for all that have an ability.
func checkEveryPair[E any](t *testing.T, able func(format.Format) bool, events *rapid.Generator[E]) {
	t.Helper()
	hasFields := func(f format.Format) bool { return f.Name != formats.DefaultForTemplates().Name }
	names := formats.All().Writable().Readable().Where(hasFields).Where(able).Names()
	for _, first := range names {
		for _, second := range names {
			way := []*engine.Program{
				converter(t, "json", "format: "+first),
				converter(t, first, "format: "+second),
				converter(t, second, "array: true"),
			}
			t.Run(first+" to "+second, func(t *testing.T) {
				t.Parallel()
				rapid.Check(t, func(t *rapid.T) { checkWay(t, way, encode(t, events.Draw(t, "events"))) })
			})
		}
	}
}

// converter names the quote, since TSV is only read with a line break in a cell if that is sure.
func converter(t *testing.T, from, output string) *engine.Program {
	t.Helper()
	return compile(t, engine.Options{}, fmt.Sprintf("input: {format: %s, quote: '\"'}\noutput: {%s}", from, output))
}

func checkWay(t *rapid.T, way []*engine.Program, sent string) {
	file := sent
	for _, program := range way {
		o := run(t, program, text(file))
		if len(o.Messages) > 0 {
			t.Fatalf("%s, on its way to %s: %q", sent, program.OutputFormat(), o.Messages)
		}
		file = o.Output
	}
	if diff := cmp.Diff(byValue(t, sent), byValue(t, file)); diff != "" {
		t.Fatalf("%s comes back as %s:\n%s", sent, file, diff)
	}
}

// exactNumber is a number as a fraction in its lowest terms.
type exactNumber string

// byValue decodes JSON so that spellings of one number are equal, and so are a null field and none.
func byValue(t *rapid.T, text string) any {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	var v any
	if err := decoder.Decode(&v); err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	return normalized(v)
}

func normalized(v any) any {
	switch v := v.(type) {
	case json.Number:
		exact, _ := new(big.Rat).SetString(string(v))
		return exactNumber(exact.RatString())
	case []any:
		for i := range v {
			v[i] = normalized(v[i])
		}
	case map[string]any:
		for key, field := range v {
			v[key] = normalized(field)
			if field == nil {
				delete(v, key)
			}
		}
	}
	return v
}

// plainNames are keys that every format allows.
func plainNames() *rapid.Generator[string] { return rapid.StringMatching(`[a-c][_1]?`) }

func TestTextSurvivesEveryPairOfFormats(t *testing.T) {
	texts := hardText("007", "1e3", "true", "no", "2024-01-31", "_x0041_", "#", "~").Filter(func(text string) bool {
		return text != "" // which a table cannot tell from null
	})
	tables := rapid.Custom(func(t *rapid.T) []map[string]string { return drawTable(t, plainNames(), texts) })
	checkEveryPair(t, func(format.Format) bool { return true }, tables)
}

func TestScalarsSurviveEveryPairOfTypedFormats(t *testing.T) {
	numbers := rapid.StringMatching(`-?(0|[1-9][0-9]{0,6})(\.[0-9]{1,7})?(e-?[0-9])?`)
	scalars := rapid.OneOf(
		rapid.Map(numbers, func(digits string) any { return json.Number(digits) }),
		rapid.SampledFrom([]any{nil, true, false, "1", "true", "null"}),
	)
	row := rapid.Custom(func(t *rapid.T) map[string]any {
		return map[string]any{"id": 1, "a": scalars.Draw(t, "a"), "b": scalars.Draw(t, "b")}
	})
	checkEveryPair(t, func(f format.Format) bool { return !f.OnlyText }, rapid.SliceOfN(row, 1, 4))
}

func TestAnyValueSurvivesEveryPairOfNestingFormats(t *testing.T) {
	numbers := rapid.StringMatching(`-?(0|[1-9][0-9]{0,24})(\.[0-9]{1,24})?(e-?[0-9]{1,2})?`)
	number := rapid.Map(numbers, func(digits string) any { return json.Number(digits) })
	field := rapid.OneOf(number, rapid.SliceOfN(number, 0, 3).AsAny(), anyJSON(plainNames(), 3))
	nests := func(f format.Format) bool { return !f.OnlyText && !f.HasHeaderRow }
	checkEveryPair(t, nests, rapid.SliceOfN(rapid.MapOfN(plainNames(), field, 1, 3), 1, 5))
}

// Parquet takes events side by side: in one way if they have the same keys, and in another if they are mixed.
func TestRunsOfEventsSurviveEveryPairOfBinaryFormats(t *testing.T) {
	const (
		price  = `(null|-?[1-9][0-9]{0,16}\.[0-9]0)`
		place  = `(null|\{"x":(null|-?[0-9]\.[1-9]{1,14})(,"on":(true|false|null))?\})`
		tags   = `(null|\[\]|\[\{"n":[1-9][0-9]{0,17}\}(,null|,\{"s":"a{0,3}(b{130})?","n":0\})*\])`
		events = `\{"price":` + price + `,"at":` + place + `(,"tags":` + tags + `)?\}|\{"at":` + place + `,"id":1\}`
	)
	event := rapid.Map(rapid.StringMatching(events), func(text string) json.RawMessage { return json.RawMessage(text) })
	isBinary := func(f format.Format) bool { return f.Binary && !f.HasHeaderRow }
	checkEveryPair(t, isBinary, rapid.SliceOfN(event, 10, 40))
}

func TestBinaryOutputDoesNotDependOnBlocksOrWorkers(t *testing.T) {
	var events strings.Builder
	for i := range 40_000 { // for several blocks of Avro, and two row groups
		fmt.Fprintf(&events, `{"id":%d,"k%d":[%d.5],"note":"%0*d"}`+"\n", i, i%7, i%100, i%500, i%3)
	}
	isBinary := func(f format.Format) bool { return f.Binary }
	for _, f := range formats.All().Writable().Where(isBinary) {
		for _, fields := range []string{"", `map: {id: "{{ id | int }}", note: "{{ note | string }}"}`} {
			yaml := "output: {format: " + f.Name + "}\n" + fields
			want := run(t, compile(t, engine.Options{Jobs: 1}, yaml), text(events.String()))
			got := run(t, compile(t, engine.Options{Jobs: 5, BlockSize: 3000}, yaml), text(events.String()))
			if got.Output != want.Output || got.Stats.Written != 40_000 {
				t.Errorf("%s: %d and %d bytes differ, with %q", yaml, len(got.Output), len(want.Output), got.Messages)
			}
		}
	}
}
