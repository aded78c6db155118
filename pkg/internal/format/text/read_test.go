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

func TestGrok(t *testing.T) {
	formattest.Check(t, text.Format(), []formattest.Case{
		{
			Name:    "names",
			Options: []string{`pattern=%{IP:client} (?<verb>\w+) %{GREEDYDATA:rest}`},
			Input:   "2001:db8::1 GET /a b\n10.0.0.256 GET /",
			Want:    `{"client":"2001:db8::1","verb":"GET","rest":"/a b"}`,
			Problem: "the line does not match",
		},
		{
			Name:    "types",
			Options: []string{`pattern=%{NUMBER:a.n:int} %{NUMBER:x:float} %{WORD:ok:boolean}`},
			Input:   "+007 .50 TRUE\n1.5 1 true",
			Want:    `{"a.n":7,"x":0.50,"ok":true}`,
			Problem: "a.n: the text is no int",
		},
	})
}

func TestStart(t *testing.T) {
	start := `start=^\d`
	formattest.Check(t, text.Format(), []formattest.Case{
		{
			Name:    "lines up to the next",
			Options: []string{start},
			Input:   "\nbanner\n1 a\r\n b\r\n\r\n c\r\n \r\n2\n\n",
			Want:    `"banner" "1 a\n b\n\n c" "2"`,
		},
		{
			Name:    "a dot takes a line break",
			Options: []string{"start=^%{INT} ", `pattern=^%{INT:n} (?<rest>.*)$`},
			Input:   "1 Traceback:\n  File \"a.py\"\nKeyError\n2 fine",
			Want:    `{"n":"1","rest":"Traceback:\n  File \"a.py\"\nKeyError"} {"n":"2","rest":"fine"}`,
		},
		{Name: "paragraphs", Options: []string{"start=^$"}, Input: "a\r\nb\r\n\r\nc", Want: `"a\nb" "c"`},
		{
			Name:    "too large",
			Options: []string{start},
			Input:   "1\n" + strings.Repeat(" x\n", 1<<19) + "2",
			Want:    `"2"`,
			Problem: "larger than 1MiB",
		},
	})
}

func TestWidths(t *testing.T) {
	options := []string{"widths=id:2,name:5,:1,sum:4"}
	formattest.Check(t, text.Format(), []formattest.Case{
		{Name: "characters", Options: options, Input: "07Röd  X 1.5  ", Want: `{"id":"07","name":"Röd","sum":"1.5"}`},
		{Name: "a short line", Options: options, Input: " 7Te", Want: `{"id":"7","name":"Te","sum":""}`},
		{Name: "a long line", Options: options, Input: "07Tea  X 1.500", Problem: "past the 12 characters"},
		{Name: "infer", Options: []string{"widths=a:2,b:2", "infer=true"}, Input: "07 7", Want: `{"a":"07","b":7}`},
	})
}

func TestBadOptions(t *testing.T) {
	for options, want := range map[string]string{
		"widths=a":              `"a" is not a name, a colon and a number`,
		"widths=4":              `"4" is not`,
		"widths=a:0":            `"a:0" is not`,
		"widths=a:1,a:2":        `has "a" twice`,
		"widths=:1":             "names no field",
		"widths=a:1 pattern=a":  "give one of them",
		"start=a separator=--":  "give one of them",
		"start=(":               "start: missing closing )",
		"start=a pattern=%{NO}": `pattern: there is no grok name "NO"`,
	} {
		_, err := text.Format().NewReader(formattest.Demand(), formattest.Options(strings.Fields(options)...))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", options, err, want)
		}
	}
}

// FuzzWidths checks that no character but a blank is lost or moved.
func FuzzWidths(f *testing.F) {
	f.Add("aé b\tcd")
	f.Fuzz(func(t *testing.T, line string) {
		events, _ := formattest.Read(t, text.Format(), line, "widths=A:2,B:3,C:4")
		if len(events) != 1 || strings.ContainsAny(line, "\r\n") {
			return
		}
		var got struct{ A, B, C string }
		err := json.Unmarshal([]byte(events[0]), &got)
		withoutBlanks := strings.NewReplacer(" ", "", "\t", "").Replace
		if err != nil || withoutBlanks(got.A+got.B+got.C) != withoutBlanks(line) {
			t.Fatalf("got %q, %v", got, err)
		}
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
