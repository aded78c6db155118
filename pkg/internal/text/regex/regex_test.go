package regex

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

// disagreement returns what package regexp finds, if that is not what Find does.
func disagreement(expression, text string) (got, want []int, differs bool) {
	r, err := compileLinear(expression)
	if err != nil || !utf8.ValidString(text) {
		return nil, nil, false
	}
	got, found, _ := r.Find(nil, text)
	want = regexp.MustCompile(expression).FindStringSubmatchIndex(text)
	return got, want, found != (want != nil) || found && !slices.Equal(got, want)
}

func TestFindAgreesWithRegexp(t *testing.T) {
	const repetition = `(|\*|\+|\?|\{2\}|\{1,2\}|\{2,\}|\*\?|\+\?|\?\?|\{0,2\}\?)`
	const atom = `(a|b|é|\.|\\d|\\S|\[\^a\]|\[ab\]|\\pL|\(\?i:[sÉ]\)|\\b|\\B|\(\?m:[$^]\))` + repetition
	const group = `(` + atom + `|\((` + atom + `){0,2}(\|` + atom + `)?\)` + repetition + `)`
	rapid.Check(t, func(t *rapid.T) {
		expression := rapid.StringMatching(`\^?(`+group+`){1,4}\$?`).Draw(t, "expression")
		for range 20 {
			text := rapid.StringMatching(`[abéSſ1 \n]{0,8}`).Draw(t, "text")
			if got, want, differs := disagreement(expression, text); differs {
				t.Fatalf("got %v, want %v", got, want)
			}
		}
	})
}

func TestCostlyTextGoesToRegexp(t *testing.T) {
	// Backtracking alone would take 10^20 steps.
	r, err := Compile(`(a*)(a*)(a*)(a*)(a*)b|(a)$`)
	if err != nil || r.program == nil {
		t.Fatalf("the expression is not matched here: %v", err)
	}
	if bounds, found, _ := r.Find(nil, strings.Repeat("a", 10_000)); !found || bounds[0] != 9_999 {
		t.Errorf("got %v, %v; want the last letter", bounds, found)
	}
}

func TestALongLoopGoesToRegexp(t *testing.T) {
	text := strings.Repeat("ab", 100_000)
	if got, want, differs := disagreement(`^(?:(a)|(b))+$`, text); differs || got == nil {
		t.Errorf("got %v, want %v", got, want)
	}
}

func FuzzAgainstRegexp(f *testing.F) {
	f.Add(`^(\S+) \[(.+?)\] (\d{3}|-)( .*)?$`, "é [a] b] 200 x")
	f.Add(`(?s)(a|ab)(c|bcd)?([^é]*)`, "xabcd\né")
	f.Add(`(?i)\b(?:(k\pL*?)\.){1,3}(?m:$)`, "a Ké.K.\n")
	f.Fuzz(func(t *testing.T, expression, text string) {
		if got, want, differs := disagreement(expression, text); differs {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}
