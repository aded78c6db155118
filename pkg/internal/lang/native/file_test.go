package native_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/evmap/evmap/pkg/internal/lang/native"
	"github.com/evmap/evmap/pkg/mapping"
)

func TestFileKeepsItsCommentsInPlace(t *testing.T) {
	item := &native.Entry{Members: []*native.Entry{
		{Key: "a", Value: native.Placeholder("a"), Notes: []string{"one", "two\nlines"}},
		{Key: "b c", Value: native.Bare("1"), Above: []string{"Not yet:"}, Off: true},
	}}
	file := native.File{
		Style: native.Wary,
		Head:  []string{"The head."},
		Sections: [][]*native.Entry{
			{{Key: "input"}},
			{{Key: "each", Above: []string{"Only a comment."}}},
			{{Key: "map", Members: []*native.Entry{item}, IsList: true}},
			{{Key: "output", Members: []*native.Entry{{Key: "before", Value: native.Block(" [\n1,\n")}}}},
		},
	}
	const want = `# The head.

# Only a comment.

map:
  - a: "{{ a }}"  # one; two\nlines
    # Not yet:
    # b c: 1

output:
  before: |2
     [
    1,
`
	got, err := file.Text()
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		t.Error(diff, err)
	}
}

func TestAnySettingReadsBack(t *testing.T) {
	texts := rapid.OneOf(
		rapid.String(),
		rapid.StringOf(rapid.RuneFrom([]rune("a1 .#:-|'\"\n\t\u2028"))),
		rapid.StringMatching(`k{990}k{0,50}`),
		rapid.SampledFrom([]string{"<<", "~", "Null", "no", "1e3", "0x1f"}))
	rapid.Check(t, func(t *rapid.T) {
		key := texts.Draw(t, "key")
		text := texts.Draw(t, "text")
		setting := &native.Entry{Key: key, Value: native.String(text)}
		if rapid.Bool().Draw(t, "block") {
			setting.Value = native.Block(text)
		}
		file := native.File{
			Style:    rapid.SampledFrom([]native.Style{native.Lean, native.Wary}).Draw(t, "style"),
			Sections: [][]*native.Entry{{{Key: "output", Members: []*native.Entry{setting}}}},
		}
		printed, err := file.Text()
		if err != nil {
			t.Fatal(err)
		}
		m, err := native.Parse(&mapping.Source{Text: printed}, "")
		if got, ok := m.Output.Get(key); err != nil || !ok || got.Value != text {
			t.Fatalf("read %q, %v from\n%s", got.Value, err, printed)
		}
	})
}

func TestPrintKeepsTheDotsThatEndATemplate(t *testing.T) {
	const text = "template: |\n  {{ name }}, wait...\n"
	m, err := native.Parse(&mapping.Source{Text: text}, "")
	if err != nil {
		t.Fatal(err)
	}
	if got, err := native.Print(m); got != text || err != nil {
		t.Errorf("got %q, %v; want %q", got, err, text)
	}
}
