package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/evmap/evmap/pkg/engine"
)

func xpathMap(query string) string { return "map: \"{{ xpath('" + query + "') }}\"" }

func TestWhatXPathSees(t *testing.T) {
	const remarks = `<!--before--><r>a<!--inside-->b<e>1</e><e>2</e></r><?after?>`
	checkExamples(t, []example{
		{name: "text beside a comment", mapping: xpathMap("text()[2]"), input: remarks, want: `"b"`},
		{name: "a comment before the root", mapping: xpathMap("/comment()"), input: remarks, want: `"before"`},
		{name: "an instruction after it", mapping: xpathMap("name(/node()[3])"), input: remarks, want: `"after"`},
		{name: "only the event", mapping: "each: r.e\n" + xpathMap("count(//node())"), input: remarks, want: `3 3`},
		{
			name:    "an item of an edited event",
			mapping: "set: {k: 2}\nmap: {$each: e, k: \"{{ [xpath('string(../k)'), xpath('/r/k') | int] }}\"}",
			input:   `<r><k>1</k><e/></r>`,
			want:    `[{"k":["2",2]}]`,
		},
		{
			name:    "an item outside the event",
			mapping: "each: r.e[0]\nmap: {$each: $parent.h, n: \"{{ xpath(v[1], 'count(../v)') }}\"}",
			input:   `<r><e/><h><v/><v/></h></r>`,
			want:    `[{"n":2}]`,
		},
		{
			name:    "declared IDs",
			mapping: xpathMap("string(id(@to))"),
			input:   `<!DOCTYPE r [<!ATTLIST e key ID #IMPLIED>]><r to="b"><e key="a">1</e><e key="b">2</e></r>`,
			want:    `"2"`,
		},
		{
			name:    "headers of an edited event",
			mapping: "each: r.e\nset: {k: 1}\nmap: \"{{ xpathAround('preceding-sibling::h[1]') }}\"",
			input:   `<r><h>a</h><e/><h>b</h><e/></r>`,
			want:    `"a" "b"`,
		},
	})
}

// TestXPathInLoops would not finish if each call went through the whole event.
func TestXPathInLoops(t *testing.T) {
	const items = 100_000
	input := "<r>" + strings.Repeat(`<e k="1"/>`, items) + "<last>1</last></r>"
	for _, call := range []string{
		"xpath('/r/last')", "xpath('../last')", "xpath('number(@k = //last)')", "xpath('following-sibling::last')",
		"xpath($root, 'r/last')", "xpath($root, 'count(r/last)')",
	} {
		mapping := "steps:\n- map: {l: {$each: e, n: \"{{ " + call + " | int }}\"}}\n- map: '{{ l[*].n | sum }}'"
		if got := run(t, compile(t, engine.Options{}, mapping), text(input)).Output; got != fmt.Sprintln(items) {
			t.Errorf("%s adds up to %q, want %d", call, got, items)
		}
	}
}
