package syntax

import (
	"slices"
	"strings"
	"testing"
)

// describe returns a read's text, its origin, and the lists of the loops around it, innermost first.
func describe(r Read, text string) string {
	words := []string{r.Path.Span().In(text), [...]string{"event", "item", "variable"}[r.Origin]}
	for loop := r.Loop; loop != nil; loop = loop.Outer {
		words = append(words, "in "+Spell(loop.List.Steps[:loop.Steps]))
	}
	return strings.Join(words, " ")
}

func TestReads(t *testing.T) {
	for text, want := range map[string][]string{
		"concat('$root', `$index`)": {"`$index` event"},
		`{a: $, b: [$root.c]}`:      {"$ event", "$root.c variable"},
		`f(a).b`:                    {"a event"},
		`a.b[c == $.d or $ > $e].f`: {
			"a.b[c == $.d or $ > $e].f event",
			"c item in a.b", "$.d event in a.b", "$ item in a.b", "$e variable in a.b",
		},
		`a | map(b[@]) | join(c)`: {"a event", "b[@] item in a", "@ item in b in a", "c event"},
	} {
		var got []string
		for _, r := range Reads(mustParse(t, text)) {
			got = append(got, describe(r, text))
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s reads %q, want %q", text, got, want)
		}
	}
}

func TestWalkSkipsWhatIsBelowARefusal(t *testing.T) {
	const text = `f(a) + b[c]`
	var got []string
	Walk(mustParse(t, text), func(n *Node) bool {
		got = append(got, n.Span().In(text))
		return !n.IsCall("f")
	})
	if want := []string{text, "f(a)", "b[c]", "c"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
