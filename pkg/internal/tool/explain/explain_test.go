package explain

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/evmap/evmap/pkg/engine"
	"github.com/evmap/evmap/pkg/internal/lang/native"
	"github.com/evmap/evmap/pkg/internal/tool/sample"
	"github.com/evmap/evmap/pkg/mapping"
)

// explained returns a line for each clause and row of a mapping's steps.
func explained(t *testing.T, text, input string) []string {
	t.Helper()
	m, err := native.Parse(&mapping.Source{Name: "m", Text: text}, ".")
	if err != nil {
		t.Fatal(err)
	}
	chain := []*mapping.Mapping{m}
	program, err := engine.Compile(chain, engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	from, err := sample.Take(t.Context(), program, []engine.Input{engine.Reader("in", strings.NewReader(input))})
	if err != nil {
		t.Fatal(err)
	}
	steps, err := Steps(t.Context(), chain, engine.Options{}, from)
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	for _, step := range steps {
		lines = append(lines, step.Clauses...)
		for _, row := range step.Rows {
			lines = append(lines, strings.Join([]string{row.Field, row.From, row.Type, row.Shown()}, " ; "))
		}
	}
	return lines
}

func TestRows(t *testing.T) {
	const event = `{"a":{"b":1,"c":"x"},"l":[{"n":2},{"n":3}]}`
	for _, c := range []struct {
		name, mapping, input string
		want                 []string
	}{
		{
			"a map", `{where: a.b > 0, map: {o: {s: "{{ a.c }}!"}, l: {$each: l, m: "{{ n * 1.5 }}"}}}`, event,
			[]string{
				"where: a.b > 0",
				`o.s ; {{ a.c }}! ; string ; "x!"`,
				"l ; $each: l ; list ; 2 items",
				"l[*].m ; n * 1.5 ; number ; 3",
			},
		},
		{
			"a field that fails", `map: {b: "{{ a.b }}", c: "{{ fail('no') }}"}`, event,
			[]string{"b ; a.b ; int ; 1", "c ; fail('no') ;  ; error: no (m:1)"},
		},
		{
			"a template", `template: '<r id="{{ a.b }}"><c>{{ a.c }}</c></r>'`, event,
			[]string{"@id ; a.b ; int ; 1", `c ; a.c ; string ; "x"`},
		},
		{
			"edits, however their paths are spelt",
			`{set: {"$['a'] . b": 5, "a..c": 6, "l[*].n": 7}, drop: [l]}`, event,
			[]string{"a.b ; 5 ; int ; 5", "a.c ; 6 ; int ; 6", "l[*].n ; 7 ;  ; ", "l ; (dropped) ; - ; "},
		},
		{
			"an edit of a column with a dot", `set: {a.b: 5}`, "a.b,c\nx,y\n",
			[]string{"`a.b` ; 5 ; int ; 5", `c ; c ; string ; "y"`},
		},
	} {
		if diff := cmp.Diff(c.want, explained(t, c.mapping, c.input)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", c.name, diff)
		}
	}
}

func TestAbridge(t *testing.T) {
	for text, want := range map[string]string{
		`either(a, b, c, d) | int`:              `either(a, …) | int`,
		`f(either(a, fail('x')), either(a, b))`: `f(a, either(a, b))`,
		`either(either(a, b, c, d), fail(')'))`: `either(a, …)`,
		`either(a, either(b, fail('x')), c, d)`: `either(a, …)`,
		`either(a + 1, fail('x')) * 2`:          `(a + 1) * 2`,
		`either(')', b, c, d)`:                  `either(')', …)`,
		`a | either(fail('x'))`:                 `a | either(fail('x'))`,
		`concat('neither(a, b, c, d)', k)`:      `concat('neither(a, b, c, d)', k)`,
		"`either(a, b, c, d)`":                  "`either(a, b, c, d)`",
	} {
		if got := abridge(text); got != want {
			t.Errorf("%s gives %s, want %s", text, got, want)
		}
	}
}
