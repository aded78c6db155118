// Package logtest helps the tests of the log formats.
package logtest

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/evmap/evmap/pkg/internal/data/path"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/formattest"
)

// Check reads each input. What is wanted of it is its events as JSON, without their null
// fields, and then the start of its messages, if it has any.
func Check(t *testing.T, f format.Format, wantByInput map[string]string, options ...string) {
	t.Helper()
	for input, want := range wantByInput {
		events, problems := formattest.Read(t, f, input, options...)
		for i, event := range events {
			events[i] = withoutNulls(event)
		}
		got := strings.Join(slices.Concat(events, problems), " ")
		hasWantedProblem := problems != nil && !strings.HasSuffix(want, "}") && strings.HasPrefix(got, want)
		if got != want && !hasWantedProblem {
			t.Errorf("%q\ngot  %s\nwant %s", input, got, want)
		}
	}
}

func withoutNulls(event string) string {
	var arena value.Arena
	mark := arena.Mark()
	for _, field := range arena.Members(value.FromJSON(event)) {
		if !field.Value.IsNull() {
			arena.Push(field.Key, field.Value)
		}
	}
	return string(arena.AppendJSON(nil, arena.Object(mark)))
}

// CheckPicks fails unless each event of text is valid JSON, and some paths pick what the whole event has there.
func CheckPicks(t *testing.T, f format.Format, text string, dotted ...string) {
	t.Helper()
	var want, got []string
	scan(t, f, formattest.Demand(), text, func(arena *value.Arena, event *format.Event) {
		if whole := arena.AppendJSON(nil, event.Value); !json.Valid(whole) {
			t.Fatalf("an event is %s", whole)
		}
		for _, name := range dotted {
			field := path.Get(arena, event.Value, strings.Split(name, "."))
			want = append(want, string(arena.AppendJSON(nil, field.Present())))
		}
	})
	scan(t, f, formattest.Demand(dotted...), text, func(arena *value.Arena, event *format.Event) {
		for _, slot := range event.Slots {
			got = append(got, string(arena.AppendJSON(nil, slot.Present())))
		}
	})
	if !slices.Equal(got, want) {
		t.Fatalf("picked %q, want %q", got, want)
	}
}

func scan(t *testing.T, f format.Format, demand format.Demand, text string, visit func(*value.Arena, *format.Event)) {
	t.Helper()
	reader, err := f.NewReader(demand, format.Options{})
	if err != nil {
		t.Fatal(err)
	}
	var arena value.Arena
	cursor := format.NewCursor(&arena, demand)
	cursor.Scan(reader.NewScanner(&arena), text, nil, true)
	for found := cursor.Next(); found != format.FoundEnd; found = cursor.Next() {
		if found == format.FoundEvent {
			visit(&arena, &cursor.Event)
		}
	}
}
