// Package formattest helps the tests of formats.
package formattest

import (
	"strings"
	"testing"

	"github.com/evmap/evmap/pkg/internal/data/path"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/mapping"
)

// Options returns the options that pairs of the form key=value set.
func Options(pairs ...string) format.Options {
	var options format.Options
	for _, pair := range pairs {
		key, text, _ := strings.Cut(pair, "=")
		options.Settings = append(options.Settings, mapping.Setting{Key: key, Value: text})
	}
	return options
}

// Paths returns the set of paths whose keys are joined by dots.
func Paths(dotted ...string) *path.Set {
	set := path.NewSet()
	for _, name := range dotted {
		set.Add(strings.Split(name, "."), 0)
	}
	return set
}

// Demand returns the demand for some [Paths] or, with none, for whole events.
func Demand(dotted ...string) format.Demand {
	return format.Demand{Fields: Paths(dotted...), Whole: len(dotted) == 0, MaxEventSize: 1 << 20}
}

// Layout returns the layout of an object with a hole under each key or, with none, of one hole.
func Layout(keys ...string) format.Layout {
	shape := &format.Shape{Object: len(keys) > 0}
	for _, key := range keys {
		shape.Fields = append(shape.Fields, &format.Shape{Key: key})
	}
	return format.Layout{Shape: shape}
}

// Holes returns the values that some JSON texts spell.
func Holes(texts ...string) []value.Value {
	holes := make([]value.Value, len(texts))
	for i, text := range texts {
		holes[i] = value.FromJSON(text)
	}
	return holes
}

// Read scans text as one block. It returns each whole event as JSON, and the
// message of each problem.
func Read(t testing.TB, f format.Format, text string, options ...string) (events, problems []string) {
	t.Helper()
	reader, err := f.NewReader(Demand(), Options(options...))
	if err != nil {
		t.Fatal(err)
	}
	var arena value.Arena
	cursor := format.NewCursor(&arena, Demand())
	cursor.Scan(reader.NewScanner(&arena), text, nil, true)
	for {
		switch cursor.Next() {
		case format.FoundEvent:
			events = append(events, string(arena.AppendJSON(nil, cursor.Event.Value.With(value.Whole))))
		case format.FoundProblem:
			problems = append(problems, cursor.Problem.Message)
		case format.FoundEnd:
			return events, problems
		}
	}
}

// Case is an input and what a reader makes of it.
type Case struct {
	Name    string
	Input   string
	Options []string
	Want    string // the events as JSON, with a space between them
	Problem string // a part of the first problem's message, if there is one
}

// Check runs each case as a subtest.
func Check(t *testing.T, f format.Format, cases []Case) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) {
			events, problems := Read(t, f, c.Input, c.Options...)
			if got := strings.Join(events, " "); got != c.Want {
				t.Errorf("got  %s\nwant %s", got, c.Want)
			}
			if !isExpected(problems, c.Problem) {
				t.Errorf("problems %q, want one with %q", problems, c.Problem)
			}
		})
	}
}

// isExpected reports whether the first problem has part in it, or there is neither a problem nor a part.
func isExpected(problems []string, part string) bool {
	if len(problems) == 0 {
		return part == ""
	}
	return part != "" && strings.Contains(problems[0], part)
}
