package yaml

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/formattest"
)

// write returns events, which are JSON, as YAML.
func write(t *testing.T, events []string, options ...string) string {
	t.Helper()
	w, err := newWriter(formattest.Layout(), formattest.Options(options...))
	if err != nil {
		t.Fatal(err)
	}
	encoder := w.NewEncoder(new(value.Arena))
	var out []byte
	for _, event := range events {
		out, err = encoder.Append(out, &format.Record{Holes: formattest.Holes(event)})
		if err != nil {
			t.Fatal(err)
		}
	}
	return string(out)
}

func TestWrite(t *testing.T) {
	got := write(t, []string{
		`{"id":19.90,"no":"007","big":1e5,"l":[{"a":null,"b":[]},[true,"x y"]],"o":{"t":"a\n\nb\n","u":"\t"}}`,
		`[1]`,
	})
	const want = `---
id: 19.90
"no": "007"
big: !!float 1e5
l:
  - a: null
    b: []
  - - true
    - x y
o:
  t: |
    a

    b
  u: "\t"
--- !!seq
- 1
`
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

// hardEvents draws JSON whose keys and strings are made of what YAML gives a meaning.
func hardEvents(depth int) *rapid.Generator[string] {
	parts := strings.Fields(`a é 😀 no Y null ~ 0 1 .5 e 0x _ - --- ... ? : , [ ] { } # & * ! | > ' " % @ \ << = .inf`)
	parts = append(parts, " ", " ", "\n", "\n", "\r", "\t", "\x00", "\x7f", "\u0085", "\u00a0", "\u2028", "\ufeff",
		"2024-01-31", strings.Repeat("\x01", 150), strings.Repeat("k", 1100))
	text := rapid.Map(rapid.SliceOfN(rapid.SampledFrom(parts), 0, 6), func(parts []string) string {
		return `"` + string(value.AppendJSONEscaped(nil, strings.Join(parts, ""))) + `"`
	})
	others := rapid.SampledFrom(strings.Fields("null true 0 -19.90 1e5 1.5E3 1.5e-3 2e+2 12345678901234567890"))
	if depth == 0 {
		return rapid.OneOf(text, text, others)
	}
	member := hardEvents(depth - 1)
	list := rapid.Map(rapid.SliceOfN(member, 0, 3), func(items []string) string {
		return "[" + strings.Join(items, ",") + "]"
	})
	object := rapid.Custom(func(t *rapid.T) string {
		fields := rapid.SliceOfNDistinct(text, 0, 3, rapid.ID).Draw(t, "keys")
		for i := range fields {
			fields[i] += ":" + member.Draw(t, "value")
		}
		return "{" + strings.Join(fields, ",") + "}"
	})
	return rapid.OneOf(text, others, list, object, object)
}

func examples() []string {
	events := make([]string, 3000)
	generator := hardEvents(3)
	for seed := range events {
		events[seed] = generator.Example(seed)
	}
	return events
}

func TestWhatIsWrittenReadsBack(t *testing.T) {
	checkReadsBack(t, examples())
	checkReadsBack(t, examples(), "crlf=true")
}

func checkReadsBack(t *testing.T, events []string, options ...string) {
	t.Helper()
	for _, event := range events {
		written := write(t, []string{event}, options...)
		if len(written) > formattest.Demand().MaxEventSize {
			continue
		}
		got, problems := formattest.Read(t, Format(), written)
		if !json.Valid([]byte(event)) || !slices.Equal(got, []string{event}) {
			t.Fatalf("%q is written as %q, and read as %q with %q", event, written, got, problems)
		}
	}
}

func TestWritingAllocatesNothing(t *testing.T) {
	formattest.CheckEncoderAllocations(t, Format(), []formattest.Output{{
		Name:   "fields",
		Layout: formattest.Layout("a", "b", "c"),
		Holes:  formattest.Holes(`"no"`, `{"l":[1.5,null]}`, `"two\nlines"`),
	}})
}
