package text_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/evmap/evmap/pkg/internal/format/formattest"
	"github.com/evmap/evmap/pkg/internal/format/text"
)

func TestRead(t *testing.T) {
	formattest.Check(t, text.Format(), []formattest.Case{
		{Name: "lines", Input: "a \r\n\r\n \nb\rc", Want: `"a " "b" "c"`},
		{
			Name:    "groups",
			Options: []string{`pattern=(?P<n>\d+)(?P<unit>ms)?`},
			Input:   "in 5ms\n7\nnone",
			Want:    `{"n":"5","unit":"ms"} {"n":"7","unit":null}`,
			Problem: "does not match",
		},
		{
			Name:    "one name for two groups",
			Options: []string{`pattern=a(?P<n>\d)|b(?P<n>\d)`, "infer=true"},
			Input:   "a1\nb2",
			Want:    `{"n":1} {"n":2}`,
		},
	})
}

func FuzzAgainstStrings(f *testing.F) {
	f.Add("a\r\n\n b\"\rc")
	f.Fuzz(func(t *testing.T, input string) {
		if !utf8.ValidString(input) {
			return
		}
		want := strings.FieldsFunc(input, func(r rune) bool { return r == '\n' || r == '\r' })
		want = slices.DeleteFunc(want, func(line string) bool { return strings.Trim(line, " \t") == "" })
		events, _ := formattest.Read(t, text.Format(), input)
		var got []string
		err := json.Unmarshal([]byte("["+strings.Join(events, ",")+"]"), &got)
		if err != nil || !slices.Equal(got, want) {
			t.Fatalf("got %q, %v; want %q", got, err, want)
		}
	})
}
