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

// eachPair checks a property for every pair of the formats that have an ability, and can be both written and read.
func eachPair(t *testing.T, able func(format.Format) bool, check func(t *rapid.T, first, second format.Format)) {
	t.Helper()
	hasFields := func(f format.Format) bool { return f.Name != formats.DefaultForTemplates().Name }
	both := formats.All().Writable().Readable().Where(hasFields).Where(able)
	for _, first := range both {
		for _, second := range both {
			t.Run(first.Name+" to "+second.Name, rapid.MakeCheck(func(t *rapid.T) { check(t, first, second) }))
		}
	}
}

// checkWayThrough takes events from JSON through two formats and back.
func checkWayThrough(t *rapid.T, first, second format.Format, events any) {
	sent := encode(t, events)
	file := convert(t, "output: {format: "+first.Name+"}", sent)
	file = convert(t, fmt.Sprintf("input: {format: %s}\noutput: {format: %s}", first.Name, second.Name), file)
	back := convert(t, "input: {format: "+second.Name+"}\noutput: {array: true}", file)
	if diff := cmp.Diff(byValue(t, sent), byValue(t, back)); diff != "" {
		t.Fatalf("%s comes back as %s:\n%s", sent, back, diff)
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
	eachPair(t, func(format.Format) bool { return true }, func(t *rapid.T, first, second format.Format) {
		checkWayThrough(t, first, second, drawTable(t, plainNames(), texts))
	})
}

func TestScalarsSurviveEveryPairOfTypedFormats(t *testing.T) {
	numbers := rapid.StringMatching(`-?(0|[1-9][0-9]{0,6})(\.[0-9]{1,7})?(e-?[0-9])?`)
	scalars := rapid.OneOf(
		rapid.Map(numbers, func(digits string) any { return json.Number(digits) }),
		rapid.SampledFrom([]any{nil, true, false, "1", "true", "null"}),
	)
	keepsKinds := func(f format.Format) bool { return !f.OnlyText }
	eachPair(t, keepsKinds, func(t *rapid.T, first, second format.Format) {
		var events []map[string]any
		for id := range rapid.IntRange(1, 4).Draw(t, "events") {
			events = append(events, map[string]any{"id": id, "a": scalars.Draw(t, "a"), "b": scalars.Draw(t, "b")})
		}
		checkWayThrough(t, first, second, events)
	})
}

func nestedEvents() *rapid.Generator[[]map[string]any] {
	numbers := rapid.StringMatching(`-?(0|[1-9][0-9]{0,24})(\.[0-9]{1,24})?(e-?[0-9]{1,2})?`)
	number := rapid.Map(numbers, func(digits string) any { return json.Number(digits) })
	field := rapid.OneOf(number, rapid.SliceOfN(number, 0, 3).AsAny(), anyJSON(plainNames(), 3))
	return rapid.SliceOfN(rapid.MapOfN(plainNames(), field, 1, 3), 1, 5)
}

func TestAnyValueSurvivesEveryPairOfNestingFormats(t *testing.T) {
	nests := func(f format.Format) bool { return !f.OnlyText && !f.HasHeaderRow && f.Name != "xlsx" }
	eachPair(t, nests, func(t *rapid.T, first, second format.Format) {
		checkWayThrough(t, first, second, nestedEvents().Draw(t, "events"))
	})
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
