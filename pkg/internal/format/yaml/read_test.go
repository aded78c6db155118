package yaml

import (
	"fmt"
	"strings"
	"testing"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/formattest"
)

func documentCases() []formattest.Case {
	return []formattest.Case{
		{Name: "documents", Input: "b: 1\na: 2\n---\nc: 3\n...\nd: 4", Want: `{"b":1,"a":2} {"c":3} {"d":4}`},
		{Name: "empty documents", Input: "---\n# c\n---\n...\n--- null\n--- 1\n---", Want: `null 1`},
		{Name: "block list", Input: "- a: 1\n  l:\n  - 2\n# c\n-\n- - 3\n", Want: `{"a":1,"l":[2]} null [3]`},
		{Name: "indented list", Input: "  - a\n  - |\n    - b\n", Want: `"a" "- b\n"`},
		{Name: "flow list", Input: "[{a: 1},\n 2]\n--- []\n", Want: `{"a":1} 2`},
		{Name: "tagged list", Input: "--- !!seq\n- 1\n- 2\n", Want: `[1,2]`},
		{Name: "line ends", Input: "- |\r\n  a\r\n  b\r\n- 1\r- 2", Want: `"a\nb\n" 1 2`},
		{Name: "joined files", Input: "a: 1\n\ufeff%YAML 1.2\n---\n- 2\n\ufeff---\n3", Want: `{"a":1} 2 3`},
		{Name: "tag handles", Input: "%TAG !y! tag:yaml.org,2002:\n---\n- !y!str 1\n- !y!int '2'\n", Want: `"1" 2`},
		{Name: "a bad item", Input: "- 1\n- [\n- 3\n", Want: `1 3`, Problem: "invalid YAML"},
		{Name: "a bad document", Input: "a: b: c\n---\na: 1\n", Want: `{"a":1}`, Problem: "invalid YAML"},
		{Name: "more after a list", Input: "  - 1\na: 2\n", Problem: "invalid YAML"},
		{Name: "more after a value", Input: "{a: 1}\n{a: 2}\n", Problem: "invalid YAML"},
		{Name: "no directive", Input: "%a: 1\nb: 2\n", Problem: "invalid YAML"},
		{Name: "bad bytes", Input: "- \xff\n- 1", Want: "1", Problem: "encoding"},
		{Name: "too large", Input: "- " + strings.Repeat("x", 1<<20) + "\n- 1", Want: "1", Problem: "larger than"},
	}
}

func valueCases() []formattest.Case {
	return []formattest.Case{
		{Name: "digits", Input: "[19.90, 12345678901234567890, -0, 1E5]", Want: `19.90 12345678901234567890 -0 1E5`},
		{Name: "other numbers", Input: "[0x1F, 0o17, +1, .50, -.5e3, 2.]", Want: `31 15 1 0.50 -0.5e3 2.0`},
		{
			Name: "text", Input: "[no, on, 007, 1_000, 0b1, 1:30, 2024-01-31, .inf, 0x, +-1, ., tRUE, '1']",
			Want: `"no" "on" "007" "1_000" "0b1" "1:30" "2024-01-31" ".inf" "0x" "+-1" "." "tRUE" "1"`,
		},
		{Name: "words", Input: "[~, Null, TRUE, false]", Want: `null null true false`},
		{
			Name: "tags", Input: "[!!str 1, ! 2, !!int '007', !!float 1e5, !!null '', !!binary 'AP 8=', !Ref 3]",
			Want: `"1" "2" 7 1e5 null "AP8=" {"!Ref":"3"}`,
		},
		{
			Name: "own tags", Input: "a: !Not [!Ref b]\n!k c: !m {d: 1}\n--- !l\n- 1\n- 2\n",
			Want: `{"a":{"!Not":[{"!Ref":"b"}]},"!k c":{"!m":{"d":1}}} {"!l":[1,2]}`,
		},
		{Name: "a false tag", Input: "!!int x", Problem: "a value is not what its tag !!int says"},
		{Name: "old line breaks", Input: "x\u0085y \u2028 \U000f0000", Want: "\"x\u0085y \u2028 \U000f0000\""},
		{Name: "JSON's escapes", Input: `"\/\ud83d\ude00 \\ud83d"`, Want: `"/😀 \\ud83d"`},
		{Name: "no escapes", Input: `a\ud83d\ude00`, Want: `"a\\ud83d\\ude00"`},
		{Name: "keys", Input: "{1.0: a, true: b, ~: c, '<<': d}", Want: `{"1.0":"a","true":"b","~":"c","<<":"d"}`},
		{Name: "a repeated key", Input: "1: a\n'1': b", Problem: `the key "1" is given twice`},
		{Name: "a placeholder", Input: "a: {{ b }}", Problem: "put it in quotes"},
	}
}

func aliasCases() []formattest.Case {
	laughs := "l0: &l0 [x, x]\n"
	for i := range 60 {
		laughs += fmt.Sprintf("l%d: &l%[1]d [*l%d, *l%[2]d]\n", i+1, i)
	}
	return []formattest.Case{
		{
			Name: "merges", Input: "- &a {x: 1, y: 1}\n- &b {x: 2, z: 2}\n- {w: 3, <<: [*a, *b], y: 3}\n",
			Want: `{"x":1,"y":1} {"x":2,"z":2} {"w":3,"x":1,"z":2,"y":3}`,
		},
		{
			Name: "tagged", Input: "- &a !t {x: 1}\n- &l [{y: 2}]\n- {<<: *a}\n- {<<: *l}\n- {<<: !include b}\n",
			Want: `{"!t":{"x":1}} [{"y":2}] {"x":1} {"y":2} {"!include":"b"}`,
		},
		{Name: "a bad merge", Input: "<<: 1", Problem: "<< takes an object"},
		{Name: "the latest anchor", Input: "- &a 1\n- &b 2\n- &a 3\n- {*b : *a}", Want: `1 2 3 {"2":3}`},
		{Name: "another document's", Input: "- &a 1\n---\n- *a", Want: `1`, Problem: "unknown anchor"},
		{Name: "a bad item's", Input: "- &a 1\n- &a [2, {\n- *a", Want: `1`, Problem: "invalid YAML"},
		{Name: "a circle", Input: "a: &a [*a]", Problem: "holds itself"},
		{Name: "doubling", Input: laughs, Problem: "aliases stand for more than 1MiB"},
	}
}

func TestRead(t *testing.T) {
	formattest.Check(t, Format(), documentCases())
	formattest.Check(t, Format(), valueCases())
	formattest.Check(t, Format(), aliasCases())
}

// Blocks can only be converted at the same time if each is used up, and ends in the state in which it began.
func TestACutLeavesNothingOver(t *testing.T) {
	for _, event := range []string{"---\na: 1\nl:\n- 2\n", "- a: 1\n  l:\n  - 2\n", "  - a: 1\n"} {
		r := &reader{formattest.Demand()}
		s := r.NewScanner(new(value.Arena)).(*scanner)
		text := strings.Repeat(event, 5)
		scan := func(cut int, from format.State) (int, format.State) {
			s.Reset(text[:cut], from, false)
			s.Foresee(text[cut:])
			var err error
			for err == nil {
				err = s.Next(new(format.Event))
			}
			return s.Rest()
		}
		_, from := scan(len(text), nil)
		cut := r.Cut(text, from)
		rest, to := scan(cut, from)
		if cut != 4*len(event) || rest != cut || !format.SameState(from, to) {
			t.Errorf("%q is cut at %d and used up to %d, from %v to %v", text, cut, rest, from, to)
		}
	}
}

// FuzzRead holds that whatever is read can be written, and is then read back the same.
func FuzzRead(f *testing.F) {
	for _, cases := range [][]formattest.Case{documentCases(), valueCases(), aliasCases()} {
		for _, c := range cases {
			f.Add(c.Input[:min(len(c.Input), 200)])
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		events, _ := formattest.Read(t, Format(), text)
		checkReadsBack(t, events)
	})
}
