package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/evmap/evmap/pkg/engine"
)

const (
	fewValues  = 100
	littleText = 2000

	tooManyValues = "the event is taken apart into more than 100 values; raise --max-event-size"
	tooMuchText   = "the event gives more than 2000 bytes of output; raise --max-event-size"
)

// runLowered runs a chain under low limits, and checks that neither blocks nor workers change the outcome.
func runLowered(t *testing.T, chain, input string, held int) outcome {
	t.Helper()
	var first outcome
	for i, options := range []engine.Options{{Jobs: 1}, {Jobs: 1, BlockSize: 5}, {Jobs: 4, BlockSize: 40}} {
		program := compileChain(t, options, chain)
		program.Lower(fewValues, littleText, held)
		o := run(t, program, text(input))
		if i == 0 {
			first = o
		} else if diff := cmp.Diff(first, o); diff != "" {
			t.Fatalf("with %+v:\n%s", options, diff)
		}
	}
	return first
}

func numbers(count int) string { return "[" + strings.Repeat("1,", count-1) + "1]" }

func fields(count int, spelling string) string {
	var all []string
	for i := range count {
		all = append(all, fmt.Sprintf(spelling, i))
	}
	return strings.Join(all, "")
}

func TestEventPastALimitIsRejectedAlone(t *testing.T) {
	long := strings.Repeat("k", 100)
	longKey := `{"` + long + `":{` + fields(30, `"a%d":1,`) + `"z":1}}`
	shared := `{"s":"` + long + `","a":` + numbers(30) + `}`
	deep := `{"a":` + strings.Repeat("[", 20) + numbers(3000) + strings.Repeat("]", 20) + `}`
	const small = `{"s":"x","a":[1]}`
	selecting := func(expression string) string { return `map: {r: "{{ ` + expression + ` }}"}` }
	for _, e := range []struct{ name, mapping, small, large, want string }{
		{"a long list", "output: {format: xml}", small, `{"a":` + numbers(fewValues) + `}`, tooManyValues},
		{"under try", selecting("try(a | length, 0)"), small, `{"a":` + numbers(200) + `}`, tooManyValues},
		{"split", selecting("split(s, '') | length"), small, `{"s":"` + long + `k"}`, tooManyValues},
		{"any depth", selecting("..b"), `{"b":1}`, `{"a":[` + fields(60, `{"b":%d},`) + `1]}`, tooManyValues},
		{"nested $each", "map: {l: {$each: a, m: {$each: $root.a, n: 1}}}", small, shared, tooManyValues},
		{"elements", "", "<e><b/></e>", "<e><a/>" + strings.Repeat("<b/>", 200) + "</e>", tooManyValues},
		{"attributes", "", `<e b="1"/>`, "<e" + fields(200, ` a%d=""`) + "/>", tooManyValues},
		{"pairs", "", "a=1 b=2", strings.Repeat("a=1 ", 200), tooManyValues},
		{"long keys in CSV", "output: {format: csv}", small, longKey, tooMuchText},
		{"long keys in pairs", "output: {format: kv}", small, longKey, tooMuchText},
		{"long keys in SQL", "output: {format: sql, table: t, dialect: sqlite}", small, longKey, tooMuchText},
		{"a repeated name", "output: {format: xml}", small, `{"` + long + `":` + numbers(30) + `}`, tooMuchText},
		{"indenting", "output: {indent: 2}", small, deep, tooMuchText},
		{"one value many times", selecting("a | map($.s)"), small, shared, tooMuchText},
		{"join", selecting("join(a, s) | length"), small, shared, tooMuchText},
		{"replace", selecting("replace(s, 'k', s) | length"), small, shared, tooMuchText},
		{"replaceRe", selecting("replaceRe(s, '[k]', s) | length"), small, shared, tooMuchText},
		{"pad", selecting("a | map(pad($, 1000)) | length"), small, shared, tooMuchText},
	} {
		t.Run(e.name, func(t *testing.T) {
			want := runLowered(t, e.mapping, e.small+"\n"+e.small+"\n", 1<<20)
			got := runLowered(t, e.mapping, e.small+"\n"+e.large+"\n"+e.small+"\n", 1<<20)
			if want.Stats.Written != 2 || got.Output != want.Output {
				t.Errorf("got %q, want two events: %q", got.Output, want.Output)
			}
			if len(got.Messages) != 1 || !strings.HasPrefix(got.Messages[0], "in:2: "+e.want) {
				t.Errorf("got %q, want %q", got.Messages, e.want)
			}
		})
	}
}

func TestEventAtTheLimitIsWritten(t *testing.T) {
	event := `{"a":` + numbers(fewValues-1) + "}\n"
	o := runLowered(t, "output: {format: xml}", strings.Repeat(event, 3), 1<<20)
	if o.Stats.Written != 3 {
		t.Errorf("got %+v and %q", o.Stats, o.Messages)
	}
}

func TestEachMatchHasLimitsOfItsOwn(t *testing.T) {
	const chain = `steps: [{where: "true"}, {each: a, map: "{{ $index }}:{{ $ | length }}"}]`
	input := `{"a":[` + numbers(60) + "," + numbers(200) + "," + numbers(60) + "]}"
	o := runLowered(t, chain, input, 1<<20)
	if got := o.oneLine(); got != `"0:60" "2:60"` || o.Stats.Rejected != 1 {
		t.Errorf("got %s and %q", got, o.Messages)
	}
}

func TestLimitMetOutsideALoopRejectsEveryEventThatReadsIt(t *testing.T) {
	const chain = `{each: a, map: "{{ $ == 2 ? $parent.l | length : $ }}"}`
	o := runLowered(t, chain, `{"l":`+numbers(200)+`,"a":[1,2,3,2]}`, 1<<20)
	if got := o.oneLine(); got != "1 3" || o.Stats.Rejected != 2 {
		t.Errorf("got %s and %q", got, o.Messages)
	}
}

func TestOutputIsBoundedByFourTimesTheEventSize(t *testing.T) {
	const chain = `template: "{{ pad('', n) }}"`
	o := run(t, compile(t, engine.Options{MaxEventSize: 25}, chain), text(`{"n":99} {"n":100}`))
	want := []string{"in:1: the event gives more than 100 bytes of output; raise --max-event-size"}
	if diff := cmp.Diff(want, o.Messages); diff != "" || len(o.Output) != 100 {
		t.Errorf("got %d bytes, and %s", len(o.Output), diff)
	}
}

func TestBlockThatGivesMuchIsWrittenInParts(t *testing.T) {
	rows := "a,b\n" + fields(50, "%d,\"x\ny\"\nz,1\n")
	for _, chain := range []string{
		`map: {a: "{{ a | int }}"}`,
		`{set: {a: "{{ a | int }}"}, output: {format: csv}}`,
		`map: {i: "{{ $index }}", a: "{{ a | int }}"}`,
		`where: "true"` + chainMark + `map: {i: "{{ $index }}", a: "{{ a | int }}"}`,
		`set: {j: "{{ $index }}"}` + chainMark + `map: {i: "{{ $index }}:{{ j }}", a: "{{ a | int }}"}`,
	} {
		whole := runLowered(t, chain, rows, 1<<20)
		if whole.Stats.Written != 50 || whole.Stats.Rejected != 50 {
			t.Errorf("%s: got %+v", chain, whole.Stats)
		}
		if diff := cmp.Diff(whole, runLowered(t, chain, rows, 10)); diff != "" {
			t.Errorf("%s:\n%s", chain, diff)
		}
	}
}
