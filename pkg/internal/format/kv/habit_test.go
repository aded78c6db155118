package kv_test

import (
	"errors"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/formattest"
	"github.com/evmap/evmap/pkg/internal/format/kv"
)

// pick returns the fields a and b of each line after the first, and the messages. Whole events take no habit.
func pick(t *rapid.T, first, text string, whole bool, options []string) string {
	demand := formattest.Demand("a", "b")
	demand.Whole = whole
	reader, err := kv.Format().NewReader(demand, formattest.Options(options...))
	if err != nil {
		t.Fatal(err)
	}
	var arena value.Arena
	scanner := reader.NewScanner(&arena)
	var picked []byte
	var state format.State
	for _, block := range []string{first, text + strings.Repeat("\n", 100)} { // the habit looks ahead
		scanner.Reset(block, state, true)
		for {
			event := format.Event{Slots: make([]value.Value, 2)}
			err := scanner.Next(&event)
			if errors.Is(err, format.ErrEndOfBlock) {
				break
			}
			if err != nil {
				picked = append(picked, err.Error()...)
				continue
			}
			for _, slot := range event.Slots {
				picked = append(arena.AppendJSON(picked, slot), ' ')
			}
		}
		_, state = scanner.Rest()
	}
	return string(picked)
}

func TestHabitAgreesWithTheParser(t *testing.T) {
	words := []string{"a=1", "a=2", "b=3", "b=", "c=4", `a="x y"`, "b=null", "word", "-=5", "a=1;b=2", "c=x b=y", "="}
	options := [][]string{nil, {"repeated=first"}, {"repeated=last"}, {"bare-keys=true"}, {"bare-keys=false"}}
	rapid.Check(t, func(t *rapid.T) {
		delimiter := rapid.SampledFrom([]string{" ", ",", "\t", ";"}).Draw(t, "delimiter")
		line := rapid.Map(rapid.SliceOfN(rapid.SampledFrom(words), 1, 4), func(words []string) string {
			return strings.Join(words, delimiter)
		})
		text := strings.Join(rapid.SliceOfN(line, 1, 20).Draw(t, "lines"), "\n")
		first := "a=1" + delimiter + "b=2\n"
		given := rapid.SampledFrom(options).Draw(t, "options")
		if got, want := pick(t, first, text, false, given), pick(t, first, text, true, given); got != want {
			t.Fatalf("got  %s\nwant %s", got, want)
		}
	})
}
