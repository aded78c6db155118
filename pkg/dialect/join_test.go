package dialect_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/evmap/evmap/pkg/dialect"
	"github.com/evmap/evmap/pkg/engine"
	"github.com/evmap/evmap/pkg/internal/lang/native"
	"github.com/evmap/evmap/pkg/mapping"
)

const joinRefusal = "one file cannot hold this chain: "

func chainOf(texts ...string) ([]*mapping.Mapping, error) {
	var chain []*mapping.Mapping
	for _, text := range texts {
		m, err := dialect.Parse(&mapping.Source{Name: "m", Text: text}, ".", dialect.Options{})
		if err != nil {
			return nil, err
		}
		chain = append(chain, m)
	}
	return chain, nil
}

func TestJoinRefusesOnlyWhatOneFileCannotSay(t *testing.T) {
	for later, want := range map[string]string{
		`drop: ["l[$ == $root.k]"]`:   "",
		`where: "xpath('p:a') == 1"`:  joinRefusal + `the prefix "p"`,
		`where: "a == 'p:a'"`:         "",
		`input: {namespaces: {p: v}}`: "two namespaces",
	} {
		chain, err := chainOf("steps: [{set: {k: 3}}]\ninput: {namespaces: {p: u}}", later)
		if err != nil {
			t.Fatal(err)
		}
		_, err = dialect.Join(chain)
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %q", later, err, want)
		}
	}
}

func chainInputs() []string {
	return []string{
		`{"k":2,"s":"a\"\\\n","l":[1,2,3],"o":{"k":1.50,"l":[{"k":2},{"k":null}]}} {"k":1,"l":[[1,2],[],null]}`,
		`[{"k":1,"l":[],"o":null},[{"k":2,"l":[2]},{"K":3}],null,"s",{"k":1,"k":2}]`,
		"K,o.k,s\n1,2,x\n2,,\"a\"\"\"\n",
		"k,k,l\n1,2,3\n",
		`k=2 o.k=3 l=1`,
		`{"k": 1.0, "e": {}} {}`,
		`<r xmlns:p="u" k="5"><k>2</k><l>1</l><s a="b">"t"</s><l>2</l><o><p:k>3</p:k></o></r><r><l>1</l></r>`,
	}
}

// drawStep draws a step from parts that depend on what a chain does between two mappings.
func drawStep(t *rapid.T) string {
	values := []string{
		"$", "k", "s", "l", "o", "o.k", "l[0]", "l[*]", "[$, k]", "null", "'$root'", "$line",
		"$root.k", "$index", "$parent.k", "$parent.$parent.k", "l[$ == $.k]", "parseKV('K=1')", "k | double",
	}
	step := rapid.SampledFrom([]string{
		`{}`,
		`{each: "X"}`,
		`{each: "X", keep-empty: true}`,
		`{each: o.l}`,
		`{each: "jsonpath('$[*].l')"}`,
		`{where: "exists(X)"}`,
		`{set: {k: "{{ X }}"}}`,
		`{set: {"l[$ == X]": 0}}`,
		`{drop: ["l[$ == X]"]}`,
		`{drop: ["l[0]", o.k]}`,
		`{map: "{{ X }}"}`,
		`{map: {k: "{{ X }}", o: {k: "{{ X }}"}, l: [1, "{{ X }}"]}}`,
		`{map: {$each: "X", k: "{{ X }}"}}`,
		`{template: "{\"k\": {{ X }}, \"s\": \"\\\"{{ X }}\"}"}`,
		`{template: "{{ X }}"}`,
	}).Draw(t, "step")
	for strings.Contains(step, "X") {
		step = strings.Replace(step, "X", rapid.SampledFrom(values).Draw(t, "value"), 1)
	}
	return step
}

func drawChain(t *rapid.T) []string {
	var texts []string
	count := rapid.IntRange(2, 3).Draw(t, "mappings")
	for i := range count {
		steps := rapid.SliceOfN(rapid.Custom(drawStep), 1, 2).Draw(t, "steps")
		format := "json"
		if i == count-1 {
			format = rapid.SampledFrom([]string{"json", "csv", "xml"}).Draw(t, "format")
		}
		texts = append(texts, "steps: ["+strings.Join(steps, ", ")+"]\noutput: {format: "+format+"}")
	}
	return texts
}

// outcome returns what a run writes, how many events it rejects, and what ends it.
func outcome(t *rapid.T, program *engine.Program, input string) string {
	var out strings.Builder
	rejected := 0
	reporter := engine.Reporter{Rejected: func(*engine.InputError) error {
		rejected++
		return nil
	}}
	_, err := program.Run(t.Context(), []engine.Input{engine.Reader("in", strings.NewReader(input))}, &out, reporter)
	return fmt.Sprintf("%s(%d rejected, failed: %t)", out.String(), rejected, err != nil)
}

func TestAJoinedChainGivesTheSameBytesOrIsRefused(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		chain, err := chainOf(drawChain(t)...)
		if err != nil {
			t.Fatal(err)
		}
		program, err := engine.Compile(chain, engine.Options{})
		if err != nil {
			t.Skip(err)
		}
		joined, err := dialect.Join(chain)
		if err != nil {
			if !strings.Contains(err.Error(), joinRefusal) {
				t.Fatal(err)
			}
			return
		}
		yaml, err := native.Print(joined)
		if err != nil {
			t.Fatal(err)
		}
		_, single, err := compile(yaml, ".", dialect.Options{})
		if err != nil {
			t.Fatalf("%v\nin:\n%s", err, yaml)
		}
		for _, input := range chainInputs() {
			want := outcome(t, program, input)
			if got := outcome(t, single, input); got != want {
				t.Fatalf("on %s the chain gives\n%s\nbut\n%s\ngives\n%s", input, want, yaml, got)
			}
		}
	})
}
