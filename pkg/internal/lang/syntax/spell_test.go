package syntax

import (
	"testing"
	"unicode/utf8"
)

func FuzzSpeltNamesAndTextsReadBack(f *testing.F) {
	for _, seed := range []string{"", "a", "a-b", "p:a", "@", "@id", "not", "1", "a`b", `\d\n\`, "'\n\x01", `\u0041`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) {
			return
		}
		if got, _ := mustParse(t, Literal(text)).Text(); got != text {
			t.Errorf("%s reads as %q", Literal(text), got)
		}
		path := Path(text, text)
		if steps := mustParse(t, path).Steps; len(steps) != 2 || steps[0].Key != text || steps[1].Key != text {
			t.Errorf("%s reads as %v", path, steps)
		}
	})
}
