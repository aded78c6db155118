package regex

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"pgregory.net/rapid"
)

// groupsOf returns the groups of the first match between bars, with - for one that took no part.
func groupsOf(t *testing.T, expression, text string) string {
	t.Helper()
	r, err := Compile(expression)
	if err != nil {
		t.Fatalf("%s: %v", expression, err)
	}
	bounds, found, err := r.Find(nil, text)
	if err != nil {
		t.Fatalf("%s: %v", expression, err)
	}
	if !found {
		return "none"
	}
	var groups []string
	for pair := range slices.Chunk(bounds, 2) {
		if pair[0] < 0 {
			groups = append(groups, "-")
		} else {
			groups = append(groups, text[pair[0]:pair[1]])
		}
	}
	return strings.Join(groups, "|")
}

// The results are those of OpenJDK 17.
func TestJava(t *testing.T) {
	for _, c := range []struct{ expression, text, want string }{
		{`(?<=id:)(\d+)(?=,)`, "é id:7 id:42,", "42|42"},
		{`(?<!é)b(?!c)(.)`, "éb1 bc 😀b😀", "b😀|😀"},
		{`(?<=(é.))(?<n>x)(y)?(z)`, "😀é€xz", "xz|é€|x|-|z"},
		{`(['"])(.*?)\1`, `a "b's" c`, `"b's"|"|b's`},
		{`(?<w>\w+) \k<w>`, "a bb bb", "bb bb|bb"},
		{`(?i)(a)\1`, "aA", "aA|a"},
		{`(?i:(a))\1`, "aA", "none"},
		{`(a)\11`, "aa1", "aa1|a"},
		{`()()()()()()()()()()(a)\11`, "aa", "aa|||||||||||a"},
		{`(?>a|ab)c`, "abc", "none"},
		{`a++a`, "aaa", "none"},
		{`(?:ab)*+ab|x?+x|y{1,2}+y`, "abab x yy", "none"},
		{`a{2}+b|a{2}c`, "aac", "aac"},
		{`\++[*+]\Q*+\E(?=1)`, "+++*+1", "+++*+"},
		{`\x{61}+\p{L}+(?=1)`, "aab1", "aab"},
		{`(?=.)\d+\w`, "٣٣a 12é 34b", "12"},
		{`(?=.)\bb\B.`, "ab1 b2", "b2"},
		{`(\d+)$`, "1 2\n", "2|2"},
		{`(\d+)$`, "1 2\r\n", "2|2"},
		{`(\d+)$`, "1 2\n\n", "none"},
		{`(?m)(\d)$`, "1\n2", "1|1"},
		{`[$]\$\Z`, "$$\n", "$$"},
		{`[a-z&&[^b]]+`, "&bacb", "ac"},
		{`[a-c[x-z]]+`, "[ax]", "ax"},
		{`[[^a]&&\w&&[^c]]+`, "a-bdc", "bd"},
		{`[[a]^]+`, "b^a", "^a"},
		{`[]a]+[^]a]`, "a]b", "a]b"},
		{`[\Q^a-c]\E]+`, "b^-]", "^-]"},
		{`[(?u)]+`, "a(u?)", "(u?)"},
		{`\p{Punct}+\p{Alpha}\P{Digit}`, "«$+ab", "$+ab"},
		{`[\p{Upper}\h]+`, "éÉA\u00a0B", "A\u00a0B"},
		{`\p{IsGreek}+`, "aβγ", "βγ"},
		{`\H\v\V\R[\H]`, "a\fb\r\nc", "a\fb\r\nc"},
		{`\u00e9\uD83D\uDE00\0101\e\cA`, "é😀A\x1b\x01", "é😀A\x1b\x01"},
		{`(?iu)É(?u)`, "é", "é"},
	} {
		expression, err := FromJava(c.expression)
		if err != nil {
			t.Fatalf("%s: %v", c.expression, err)
		}
		if got := groupsOf(t, expression, c.text); got != c.want {
			t.Errorf("%s, as %s, on %q: got %q, want %q", c.expression, expression, c.text, got, c.want)
		}
	}
}

func TestFaults(t *testing.T) {
	for expression, want := range map[string]string{
		`(a)\2`:    `no group for \2`,
		`\k<x>(a)`: `no group for \k<x>`,
		`(?=a`:     "missing closing ) in the regular expression: (?=a",
		`(?=a)\y`:  `invalid escape sequence in the regular expression: \y`,
		`[a`:       "missing closing ]",
		`(?U)a`:    "the flag (?U)",
		`[^a[b]]`:  "Java 8 and Java 9",
	} {
		respelt, err := FromJava(expression)
		if err == nil {
			_, err = Compile(respelt)
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", expression, err, want)
		}
	}
}

func TestOnlyWhatGoLacksBacktracks(t *testing.T) {
	for _, java := range []string{`^(\w+) (\d+)$`, `\p{Alpha}\h[a[b]]\u0041`, `[(?=]\(?=\\1`} {
		expression, _ := FromJava(java)
		if r, err := Compile(expression); err != nil || r.backtracks("a 1") {
			t.Errorf("%s has left the fast path: %v", java, err)
		}
	}
}

func TestBacktrackerAgreesWithRegexp(t *testing.T) {
	const atom = `(a|B|é|\.|\\d|\\W|\\pL|\[\^a\]|\[\[:upper:\]b\])(\*|\+|\?|\{2\}|\{1,2\}|\{2,\}|\*\?|\+\?|\?\?)?`
	const group = `(` + atom + `|\^|\$|\\b|\\B|\((\?P<n>|\?:)?(` + atom + `){1,2}(\|` + atom + `)?\))`
	rapid.Check(t, func(t *rapid.T) {
		expression := rapid.StringMatching(`(\(\?[imsU]\))?(`+group+`){1,4}`).Draw(t, "expression")
		oracle := regexp.MustCompile(expression)
		linear, _ := Compile(expression)
		r, err := Compile("(?=)" + expression)
		if err != nil || r.linear != nil {
			t.Fatalf("it does not backtrack: %v", err)
		}
		for range 20 {
			text := rapid.StringMatching(`[abABéÉ1 \n]{0,8}`).Draw(t, "text")
			got, _, _ := r.Find(nil, text)
			if want := oracle.FindStringSubmatchIndex(text); !slices.Equal(got, want) {
				t.Fatalf("got %v, want %v", got, want)
			}
			replaced, _ := r.ReplaceAll(text, "<$1 ${n}>")
			if want := oracle.ReplaceAllString(text, "<$1 ${n}>"); replaced != want {
				t.Fatalf("got %q, want %q", replaced, want)
			}
			replacement := Replacement{{"<", min(1, r.NumSubexp())}, {">", -1}}
			want, _ := r.ReplaceAllAsJava(text, replacement)
			if got, _ := linear.ReplaceAllAsJava(text, replacement); got != want {
				t.Fatalf("as in Java: got %q, want %q", got, want)
			}
		}
	})
}

func TestLimits(t *testing.T) {
	deep, err := Compile(`^(?:(a)|bc)*(?=x)`)
	if err != nil {
		t.Fatal(err)
	}
	deep.backtracker.engine.MatchTimeout = time.Hour
	if _, _, err := deep.Find(nil, strings.Repeat("a", stackLimit)+"x"); !errors.Is(err, ErrLimit) {
		t.Errorf("on a full stack: got %v", err)
	}
	endless, err := Compile(`^(a|aa)+\1$`)
	if err != nil {
		t.Fatal(err)
	}
	endless.backtracker.engine.MatchTimeout = time.Millisecond
	if _, err := endless.ReplaceAll(strings.Repeat("a", 200)+"b", ""); !errors.Is(err, ErrLimit) {
		t.Errorf("on an endless search: got %v", err)
	}
}

func FuzzJava(f *testing.F) {
	f.Add(`(?<=é)(?<n>[a-z&&[^b]]++)\k<n>\1(?>\h|\u0041)$`, "éaaa \n")
	f.Fuzz(func(t *testing.T, java, text string) {
		respelt, _ := FromJava(java)
		for _, expression := range []string{java, respelt} {
			r, err := Compile(expression)
			if err != nil || !utf8.ValidString(text) {
				continue
			}
			bounds, found, _ := r.Find(nil, text)
			if found && (len(bounds) != 2*len(r.SubexpNames()) || slices.Max(bounds) > len(text)) {
				t.Fatalf("%s has the bounds %v", expression, bounds)
			}
		}
	})
}
