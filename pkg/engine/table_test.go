package engine_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/evmap/evmap/pkg/engine"
)

// withTable returns the options that give the table t a file with this text.
func withTable(t fataler, name, text string) engine.Options {
	t.Helper()
	if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
		t.Fatalf("%v", err)
	}
	return engine.Options{Tables: map[string]string{"t": name}}
}

func TestLookupFindsWhatASearchOfTheRowsDoes(t *testing.T) {
	// Keys as JSON, each with its text. Null has none.
	texts := map[string]string{`1`: "1", `"1"`: "1", `"\u0031"`: "1", `1.0`: "1.0", `""`: "", `"null"`: "null"}
	key := rapid.SampledFrom([]string{`1`, `"1"`, `"\u0031"`, `1.0`, `""`, `"null"`, `null`})
	same := func(a, b string) bool { return texts[a] == texts[b] && (a == "null") == (b == "null") }
	layout := rapid.SampledFrom([]string{`{"a":%s,"b":%s,"n":%d}`, `{"n":%[3]d,"x":[{}],"b":%[2]s,"a":%[1]s}`})
	name := filepath.Join(t.TempDir(), "t.json")
	rapid.Check(t, func(t *rapid.T) {
		a, b := key.Draw(t, "a"), key.Draw(t, "b")
		var rows, found []string
		for n := range rapid.IntRange(0, 60).Draw(t, "rows") {
			x, y := key.Draw(t, "x"), key.Draw(t, "y")
			rows = append(rows, fmt.Sprintf(layout.Draw(t, "layout"), x, y, n))
			if same(a, x) && same(b, y) {
				found = append(found, rows[n])
			}
		}
		options := withTable(t, name, strings.Join(rows, "\n"))
		options.BlockSize = rapid.IntRange(0, 200).Draw(t, "block size")
		options.Jobs = 3
		const m = "tables: {t: {file: x, key: [a, b], many: true}}\nmap: {rows: \"{{ lookup([a, b], 't') }}\"}"
		got := run(t, compile(t, options, m), text(`{"a":`+a+`,"b":`+b+`}`)).oneLine()
		if want := `{"rows":[` + strings.Join(found, ",") + "]}"; got != want {
			t.Fatalf("got  %s\nwant %s", got, want)
		}
	})
}

func TestATableThatCannotBeRightFailsTheLoad(t *testing.T) {
	cases := []struct{ name, keys, rows, want string }{
		{"t.csv", "", "k,v\na,1\nb,2\na,1\n", `t.csv:4: the key "a" is also on line 2`},
		{"t.json", "key: [k, v]", `{"k":1,"v":null}` + "\n" + `{"k":"1"}`, `:2: the key "1", null is also on`},
		{"t.csv", "", "k,v\na,1\nb,2,3\n", "t.csv:3: "},
		{"t.json", "", `{"k":1}` + "\n" + `{"k":`, "t.json:2: "},
		{"t.json", "", `{"k":1,"v":2}` + "\n" + `{"v":3,"k":4}`, `t.json:2: the first field is "v" here and "k" above`},
		{"t.json", "key: serail, many: true", `{"serial":1}`, `has "serail"; did you mean "serial"?`},
		{"t.json", "key: k | int", `{"k":"x"}`, `t.json:1: key: "x" is not an int`},
		{"t.json", "", `{"rows":[{"k":1}]}`, "need each under the table's input"},
		{"t.csv", "input: {delimter: x}", "k,v\n", `did you mean "delimiter"?`},
		{"t.csv", "key: [k, v]", "k,v\n", "the table's key has 2 parts, and this has 1"},
	}
	for _, c := range cases {
		options := withTable(t, filepath.Join(t.TempDir(), c.name), c.rows)
		m := "tables: {t: {file: x, " + c.keys + "}}\nmap: \"{{ lookup([k], 't') }}\""
		_, err := engine.Compile(parse(t, m), options)
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q with %q: got %v, want %s", c.rows, c.keys, err, c.want)
		}
	}
}

func TestAKeyThatDoesNotFitRejectsItsEvent(t *testing.T) {
	options := withTable(t, filepath.Join(t.TempDir(), "t.csv"), "a,b\n1,2\n")
	program := compile(t, options, "tables: {t: {file: x, key: [a, b]}}\nmap: \"{{ lookup(k, 't').b }}\"")
	o := run(t, program, text(`{"k":[1,2]} {"k":null} {"k":1} {"k":[1,{}]}`))
	if o.oneLine() != `"2" null` || !slices.Equal(o.Rejects, []string{`{"k":1}`, `{"k":[1,{}]}`}) {
		t.Errorf("got %+v", o)
	}
}

func TestLookupAllocatesNothing(t *testing.T) {
	options := withTable(t, filepath.Join(t.TempDir(), "t.csv"), "k,v\n7,x\n")
	program := compile(t, options,
		`map: {cell: "{{ lookup(id, 't').v }}", row: "{{ lookup([id], 't') }}"}`,
		"tables: {t: {file: x, many: true}}\nmap: \"{{ lookup(row.k, 't') }}\"")
	events := repeating("", `{"id":7}`+"\n"+`{"id":8}`+"\n", "")
	if few, many := allocations(t, program, events, 100), allocations(t, program, events, 400); many > few {
		t.Errorf("a block of 100 events takes %v allocations, and one of 400 takes %v", few, many)
	}
}

func TestEveryRowOfALargeTableIsFound(t *testing.T) {
	var rows, want strings.Builder
	rows.WriteString("k,pad,v\n")
	for n := range 8000 {
		fmt.Fprintf(&rows, "%d,%s,v%d\n", n, strings.Repeat("x", n%400), n)
		fmt.Fprintf(&want, "\"v%d\"\n", n)
	}
	options := withTable(t, filepath.Join(t.TempDir(), "t.csv"), rows.String())
	program := compile(t, options, `map: "{{ lookup(k, 't').v }}"`)
	if got := run(t, program, text(rows.String())).Output; got != want.String() {
		t.Errorf("got %.200s", got)
	}
}
