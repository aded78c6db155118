package regex

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

func TestEveryGrokNameIsMatchedByTheFirstEngine(t *testing.T) {
	for _, name := range grokNames() {
		g, err := CompileGrok("%{" + name + "}")
		if err != nil || g.program == nil {
			t.Errorf("%s has no program: %v", name, err)
		}
	}
}

func TestGrokAgreesWithRegexp(t *testing.T) {
	words := []string{
		"10.0.0.1", "2001:db8::1", "::ffff:10.0.0.1", "a.example.org", "http://jo@a.org:80/b?c=1", `"a\"é"`, "Warning",
		"2025-01-02T10:00:00.5Z", "14/Mar/2025:09:26:53 +0100", "-1.5", "/a/b", " ", ".", ":", "7", "é",
	}
	texts := rapid.SliceOfN(rapid.SampledFrom(words), 1, 5)
	for name := range strings.FieldsSeq("IPORHOST URI QS TIMESTAMP_ISO8601 LOGLEVEL NUMBER PATH HTTPDATE") {
		g, err := CompileGrok("%{" + name + ":x}%{SPACE}%{DATA:y}$")
		if err != nil {
			t.Fatal(err)
		}
		t.Run(name, rapid.MakeCheck(func(t *rapid.T) {
			text := strings.Join(texts.Draw(t, "words"), "")
			got, found, _ := g.Find(nil, text)
			want := g.linear.FindStringSubmatchIndex(text)
			if found != (want != nil) || found && !slices.Equal(got, want) {
				t.Fatalf("got %v, want %v", got, want)
			}
		}))
	}
}

func TestGrokFields(t *testing.T) {
	g, err := CompileGrok(`(x)%{YEAR} %{INT:a.b:long} (?<c>\%{WORD}[%{WORD}]%{2}) %{BOOL:[d][e]:boolean}\1`)
	if err != nil {
		t.Fatal(err)
	}
	want := []Field{{2, "a.b", Int}, {3, "c", ""}, {4, "d.e", Boolean}}
	if diff := cmp.Diff(want, g.Fields); diff != "" {
		t.Error(diff)
	}
	if _, found, _ := g.Find(nil, "x2024 -7 %{WORD}W%% truex"); !found {
		t.Error("the text does not match")
	}
}

func TestGrokFaults(t *testing.T) {
	for expression, want := range map[string]string{
		"%{GREEDYDAT:x}": `no grok name "GREEDYDAT"; did you mean "GREEDYDATA"`,
		"%{INT:x:date}":  `not "date"`,
		"%{INT:x}(":      "missing closing )",
	} {
		if _, err := CompileGrok(expression); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", expression, err, want)
		}
	}
}

func TestAnAddressIsNotFoundInsideANumber(t *testing.T) {
	g, _ := CompileGrok("%{IP:client}")
	for _, text := range []string{"999.0.0.1", "10.0.0.999"} {
		if bounds, found, _ := g.Find(nil, text); found {
			t.Errorf("%s has an address at %v", text, bounds)
		}
	}
}

func TestGrokNamesTakeAWholeValue(t *testing.T) {
	for name, values := range map[string][]string{
		"IP":           {"::ffff:10.0.0.1", "64:ff9b::10.0.0.1", "1:2:3:4:5:6:10.0.0.1", "fe80::1%eth0", "::1"},
		"NUMBER":       {"-.5", ".5", "-1.50"},
		"URIPATHPARAM": {"/", "/a/", "/a//b", "/?a=1"},
		"URI":          {"http://a.org/", "http://a.org/b/?c=1"},
		"PATH":         {"/", "/var/log/"},
	} {
		g, _ := CompileGrok("%{" + name + "}")
		for _, want := range values {
			text := "= " + want + " is it"
			if bounds, found, _ := g.Find(nil, text); !found || text[bounds[0]:bounds[1]] != want {
				t.Errorf("%s is at %v in %q", name, bounds, text)
			}
		}
	}
}

func FuzzGrok(f *testing.F) {
	f.Add(`^%{INT:a:int} (?<b>[%{X}]\%{Y}) %{QS}`)
	f.Fuzz(func(t *testing.T, expression string) {
		g, err := CompileGrok(expression)
		plain, plainErr := regexp.Compile(expression)
		isPlain := plainErr == nil && !strings.Contains(expression, "%{")
		if isPlain && (err != nil || g.NumSubexp() != plain.NumSubexp()) {
			t.Fatalf("an expression without grok names has changed: %v", err)
		}
		for _, field := range g.Fields {
			if field.Group > g.NumSubexp() {
				t.Fatalf("%v has no group", field)
			}
		}
	})
}
