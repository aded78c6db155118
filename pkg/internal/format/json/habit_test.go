package json

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/evmap/evmap/pkg/internal/data/path"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/text/bytescan"
)

// The two long keys have the same print.
const (
	longKey = "the start, then A, and the end"
	twinKey = "the start, then B, and the end"
)

func somePaths() *path.Set {
	set := path.NewSet()
	for _, dotted := range []string{"a", "o.a", "o.o.b", "b", "b.a", "abcdefgh", longKey} {
		set.Add(strings.Split(dotted, "."), 0)
	}
	return set
}

// reading is a parser with all that it needs to describe events.
type reading struct {
	Parser
	want  *wanted
	arena value.Arena
	slots []value.Value
}

func newReading() *reading {
	set := somePaths()
	return &reading{want: wantedOf(set), slots: make([]value.Value, len(set.Paths))}
}

// describe returns all that is made of the value which text begins with.
func (r *reading) describe(text string, whole bool) string {
	r.arena.Reset()
	clear(r.slots)
	r.reset(text)
	v, end := r.pick(0, r.want, r.slots, whole)
	if end == failed {
		return fmt.Sprint(r.faultAt, r.expected)
	}
	r.arena.Outline = &r.outline
	parts := []any{end, v, string(r.arena.AppendJSON(nil, v))}
	return fmt.Sprintf("%#v %#v %#v", parts, r.slots, r.arena.Members(v))
}

// checkReadings reads events in three ways: by habit, by the index, and with too little text after them for either.
func checkReadings(t rapid.TB, events []string, whole bool) {
	t.Helper()
	habitual, general := newReading(), newReading()
	habitual.habit = newHabit(habitual.want)
	padding := "\n" + strings.Repeat("#", len(bytescan.Window{}))
	for _, event := range slices.Repeat(events, 6) {
		want := general.describe(event+padding, whole)
		habitual.habit.resting = 0
		if got := habitual.describe(event+padding, whole); got != want {
			t.Fatalf("%q gives\n%s\nand by habit\n%s", event, want, got)
		}
		if got := general.describe(event+padding[:2], whole); got != want {
			t.Fatalf("%q gives\n%s\nand at the end of a text\n%s", event, want, got)
		}
	}
}

func drawSpace(t *rapid.T) string {
	return rapid.SampledFrom([]string{"", "", "", "", "", "", "", "", " ", "\n\t "}).Draw(t, "space")
}

func drawValue(t *rapid.T, depth int) string {
	switch kind := rapid.IntRange(0, 3).Draw(t, "kind"); {
	case depth < 3 && kind == 1:
		return drawMembers(t, "{}", depth+1)
	case depth < 3 && kind == 2:
		return drawMembers(t, "[]", depth+1)
	}
	return rapid.SampledFrom([]string{
		`1`, `"x"`, `null`, `true`, `false`, `0`, `-0.5`, `12.25`, `1e3`, `2e+10`, `1.5E-3`, `""`, `"a\"b\\"`,
		`"\u00e9,"`, strings.Repeat("9", 70), "0." + strings.Repeat("1", 50), `"` + strings.Repeat("long ", 30) + `"`,
	}).Draw(t, "scalar")
}

func drawMembers(t *rapid.T, brackets string, depth int) string {
	keys := rapid.SampledFrom([]string{
		"a", "o", "b", "c", "", `\u0061`, "a:", "abcdefgh", "abcdefgi", longKey, twinKey,
	})
	members := make([]string, rapid.IntRange(0, 4).Draw(t, "count"))
	for i := range members {
		if brackets == "{}" {
			members[i] = drawSpace(t) + `"` + keys.Draw(t, "key") + `"` + drawSpace(t) + ":"
		}
		members[i] += drawSpace(t) + drawValue(t, depth)
	}
	return brackets[:1] + strings.Join(members, ",") + drawSpace(t) + brackets[1:]
}

// drawDamaged returns an event with a byte changed, added or lost.
func drawDamaged(t *rapid.T, event string) string {
	at := rapid.IntRange(1, len(event)-1).Draw(t, "place")
	piece := rapid.SampledFrom(strings.Split(`||0|-|+|.|e| |"|\|,|:|{|}|[|]|n`, "|")).Draw(t, "piece")
	return event[:at] + piece + event[at+rapid.IntRange(0, 1).Draw(t, "removed"):]
}

func TestEveryWayOfReadingAgrees(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var events []string
		for range 10 {
			event := drawMembers(t, "{}", 0)
			events = append(events, event, drawDamaged(t, event), drawDamaged(t, event))
		}
		checkReadings(t, events, false)
		checkReadings(t, events, true)
	})
}

func TestEventsThatOutgrowAHabit(t *testing.T) {
	var wide []string
	for i := range mostSteps + 10 {
		wide = append(wide, fmt.Sprintf(`"\u0061%d":1`, i))
	}
	for _, event := range []string{
		"{" + strings.Join(wide[:mostKeys], ",") + "}",
		"{" + strings.Join(wide[:mostKeys+1], ",") + "}",
		"{" + strings.Join(wide, ",") + `,"a":2}`,
		`{"c":1,"` + strings.Repeat("k", longestGap) + `":1,"a":2}`,
		strings.Repeat(`{"o":`, 1000) + "1" + strings.Repeat("}", 1000),
		strings.Repeat(`{"o":`, 1000) + "[]" + strings.Repeat("}", 1000),
	} {
		checkReadings(t, []string{event, `{"a":1}`}, false)
		checkReadings(t, []string{event, `{"a":1}`}, true)
	}
}

func TestAHabitCoversKeysInAnyOrder(t *testing.T) {
	events := []string{`{"a":1,"c":[1,2],"o":{"a":2}}`, `{"o":null,"a":"x"}`, `{"c":[],"o":{"c":1,"a":true},"a":3}`}
	r := newReading()
	r.habit = newHabit(r.want)
	for round := range 2 {
		for _, event := range events {
			r.reset(event + strings.Repeat(" ", len(bytescan.Window{})))
			r.begin(r.slots)
			if last, _, _ := r.habitual(r.habit.root, 1); round > 0 && last.to != nil {
				t.Errorf("the hot loop does not read all of %s", event)
			}
			r.pick(0, r.want, r.slots, false)
		}
	}
}

func FuzzHabit(f *testing.F) {
	f.Add(`"a":1,"o":{"a":[1,{}],"o":{"b":null}}}`, `"a": -0.5,"o":{"a":[],"\u0061":"x"},"a":true}`, true)
	f.Fuzz(func(t *testing.T, first, second string, whole bool) {
		checkReadings(t, []string{"{" + first, "{" + second}, whole)
	})
}
