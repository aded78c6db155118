package draft_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/evmap/evmap/pkg/engine"
	"github.com/evmap/evmap/pkg/internal/lang/native"
	"github.com/evmap/evmap/pkg/internal/tool/draft"
	"github.com/evmap/evmap/pkg/internal/tool/sample"
	"github.com/evmap/evmap/pkg/mapping"
)

type file struct{ name, text string }

func check(t rapid.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (f file) input() []engine.Input {
	return []engine.Input{engine.Reader(f.name, strings.NewReader(f.text))}
}

func (f file) sample(t *testing.T) (*sample.Sample, error) {
	program, err := engine.Compile(nil, engine.Options{})
	check(t, err)
	return sample.Take(t.Context(), program, f.input())
}

func (f file) survey(t *testing.T, tb rapid.TB) *draft.Survey {
	from, err := f.sample(t)
	check(tb, err)
	survey, err := draft.Read(t.Context(), from, draft.Options{})
	check(tb, err)
	return survey
}

func copyOf(t *testing.T, tb rapid.TB, input file, output ...mapping.Setting) draft.Draft {
	d, err := input.survey(t, tb).Copy(t.Context(), output)
	check(tb, err)
	return d
}

func like(t *testing.T, tb rapid.TB, input, want file) draft.Draft {
	survey := input.survey(t, tb)
	wanted, err := want.sample(t)
	check(tb, err)
	example, err := survey.ReadExample(t.Context(), wanted, nil)
	check(tb, err)
	d, err := survey.Like(t.Context(), example, nil)
	check(tb, err)
	return d
}

// run converts an input by a draft, which must reject nothing.
func run(t *testing.T, tb rapid.TB, d draft.Draft, input file) string {
	m, err := native.Parse(&mapping.Source{Name: "draft.yaml", Text: d.Text}, "")
	check(tb, err)
	program, err := engine.Compile([]*mapping.Mapping{m}, engine.Options{})
	check(tb, err)
	var out bytes.Buffer
	if _, err := program.Convert(t.Context(), strings.NewReader(input.text), &out); err != nil {
		tb.Fatalf("%v\n%s", err, d.Text)
	}
	return out.String()
}

// oddText gives text that means something to YAML, to an expression or to a template.
func oddText() *rapid.Generator[string] {
	signs := rapid.RuneFrom([]rune("ab1 .`'\"\\{}$@#:-*[]|\n"))
	words := []string{
		"$each", "<<", "null", "True", "~", "in", "{{ a }}", "${payload}",
		"007", "1.50", "1e3", "-0", "false", "0x1f", strings.Repeat("k", 1100),
	}
	return rapid.OneOf(rapid.StringN(0, 6, -1), rapid.StringOfN(signs, 0, 6, -1), rapid.SampledFrom(words))
}

func TestKeysThatAreDataAreOnePath(t *testing.T) {
	var text strings.Builder
	for i := range 5000 {
		fmt.Fprintf(&text, `{"by":{"u%c%c%c":{"n":1}}}`+"\n", 'a'+i%26, 'a'+i/26%26, 'a'+i/676)
	}
	var got []string
	for _, f := range (file{"in.json", text.String()}).survey(t, t).Fields() {
		got = append(got, fmt.Sprint(f.Path, " ", f.Count))
	}
	if diff := cmp.Diff([]string{"by 5000", "by.* 5000", "by.*.n 5000"}, got); diff != "" {
		t.Error(diff)
	}
}
