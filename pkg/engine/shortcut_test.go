package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/evmap/evmap/pkg/engine"
)

// drawEvents returns lines of JSON with a key k, and fields a, b and l that are of any kind, or missing.
func drawEvents(t *rapid.T) string {
	values := rapid.SampledFrom([]string{
		`1`, `-0`, `12.50`, `0.0001`, `4.5`, `1e999`, `2E1`, `12345678.9`, `"7"`, `"2.5"`, `" 3"`, `""`, `"x\n\u00e9"`,
		`true`, `null`, `{"c": 1}`, `[1, 2]`, `[{"a":3}]`,
	})
	var input strings.Builder
	for _, key := range rapid.SliceOfN(rapid.IntRange(0, 3), 1, 12).Draw(t, "keys") {
		fmt.Fprintf(&input, `{"k":%d`, key)
		for _, name := range []string{"a", "b", "l"} {
			if rapid.IntRange(0, 5).Draw(t, "present") > 0 {
				fmt.Fprintf(&input, `,"%s":%s`, name, values.Draw(t, name))
			}
		}
		input.WriteString("}\n")
	}
	return input.String()
}

// checkAlike compares what two chains make of an input, but for the places in the mapping that messages give.
func checkAlike(t *rapid.T, input, quick, plain string) {
	var results [2][]any
	for i, chain := range []string{quick, plain} {
		o := run(t, compileChain(t, engine.Options{}, chain), text(input))
		results[i] = []any{o.Output, o.Rejects, o.Stats}
	}
	if diff := cmp.Diff(results[1], results[0]); diff != "" {
		t.Fatalf("%s\n%s", quick, diff)
	}
}

func TestALoopOverAGroupGivesWhatOneOverItsListDoes(t *testing.T) {
	fields := []string{
		`a: "{{ a }}"`,
		`inner: {c: "{{ b.c }}", n: "{{ $index }}"}`,
		`sum: "{{ a + 1 }}"`,
		`int: "{{ a | int }}"`,
		`first: "{{ $parent.a }}"`,
		`count: "{{ $group | length }}"`,
		`optional: {$if: a == null, $then: "{{ b }}"}`,
		`$if: k != 1`,
		`above: "{{ l[type($) == type($.a | default(1))] }}"`,
		`items: {$each: l, v: "{{ a }}", outer: "{{ $parent.a }}", top: "{{ $parent.$parent.k }}"}`,
		`again: {$each: "GROUP", a: "{{ a }}"}`,
		`constant: [1, {"q\"": 2}]`,
	}
	rapid.Check(t, func(t *rapid.T) {
		picked := rapid.SliceOfNDistinct(rapid.SampledFrom(fields), 1, 4, rapid.ID).Draw(t, "fields")
		group := oneOf(t, "group", "group: k", "group: {size: 2}", "group: k\nlimit: 2")
		yaml := group + "\nmap: {k: '{{ k }}', all: {$each: 'GROUP', z: 1, " + strings.Join(picked, ", ") + "}}"
		// The second takes a list of the events, and builds its items for another mapping.
		plain := strings.ReplaceAll(yaml, "GROUP", "$group[*]") + "\n---\nwhere: 'true'"
		checkAlike(t, drawEvents(t), strings.ReplaceAll(yaml, "GROUP", "$group"), plain)
	})
}

func TestConvertingASlotGivesWhatConvertingAnyValueDoes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		types := []string{"string", "int", "number", "double"}
		yaml := fmt.Sprintf("output: {format: %s}\nmap: {a: '{{ <a> | %s }}', b: '{{ <b> | %s }}'}",
			oneOf(t, "format", "json", "parquet"), oneOf(t, "a", types...), oneOf(t, "b", types...))
		slots := strings.NewReplacer("<", "", ">", "")
		others := strings.NewReplacer("<", "(true ? ", ">", " : null)")
		checkAlike(t, drawEvents(t), slots.Replace(yaml), others.Replace(yaml))
	})
}
