package engine_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/evmap/evmap/pkg/engine"
)

// layout is a way to write events, each with a number n and the text ID in it.
type layout struct {
	name, mapping       string
	head, between, tail string
	event               string
	damages             []damage
}

// damage spoils the text of one event.
type damage func(t *rapid.T, event string) string

func replace(old, with string) damage {
	return func(_ *rapid.T, event string) string { return strings.Replace(event, old, with, 1) }
}

// cutOff leaves some of the event, from the end of kept on.
func cutOff(kept string) damage {
	return func(t *rapid.T, event string) string {
		least := strings.Index(event, kept) + len(kept)
		return event[:rapid.IntRange(least, len(event)-1).Draw(t, "length")]
	}
}

// loseOne drops one of some characters, after the end of kept.
func loseOne(chars, kept string) damage {
	return func(t *rapid.T, event string) string {
		var places []int
		for i := strings.Index(event, kept) + len(kept); i < len(event); i++ {
			if strings.IndexByte(chars, event[i]) >= 0 {
				places = append(places, i)
			}
		}
		at := rapid.SampledFrom(places).Draw(t, "place")
		return event[:at] + event[at+1:]
	}
}

func layouts() []layout {
	const json = "input: {format: json}\n"
	const compact = `{"n":ID,"s":"x y","l":[{"k":1},{"k":2}],"z":true}`
	const indented = "{\n  \"n\": ID,\n  \"s\": \"x y\",\n  \"l\": [\n    {\"k\": 1},\n    {\"k\": 2}\n  ],\n" +
		"  \"z\": true\n}"
	badText := replace("x y", "x\xffy")
	values := []damage{
		badText, replace("true", "NaN"), replace("x y", `x\y`), replace("x y", `x"y`), replace("x y", `x "y" z`),
		loseOne(`":,[]`, "{"), cutOff(`"n"`),
	}
	lines := append(slices.Clone(values), loseOne("{}", ""), replace(`{"n"`, "oops "))
	return []layout{
		{"JSON lines", json, "", "\n", "\n", compact, lines},
		{"JSON lines, indented", json, "  ", "\r\n  ", "", compact, lines},
		{"JSON run together", json, "", "", "", compact, values},
		{"JSON indented", json, "", "\n", "\n", indented, values},
		{"JSON sequence", json, "\x1e", "\n\x1e", "\n", compact, lines},
		{"JSON batch", json, "[", ",", "]", compact, lines},
		{"JSON batch, indented", json, "[\n", ",\n", "\n]", indented, values},
		{"JSON list", json + "each: o\n", `{"o":[`, ",", "]}\n{\"o\":[]}", compact, lines},
		{"JSON documents", json + "each: o\n", `{"o":[`, "]}\n{\"o\":[", "]}", compact, lines},
		{
			"key-value", "input: {format: kv}\n", "", "\n", "\n", `n=ID s="x y" z=a b`,
			[]damage{badText, loseOne(`"= `, "s"), cutOff("n"), replace("n=", "{")},
		},
		{
			"text", "input: {pattern: '^(?<n>\\d+) x y$'}\n", "", "\r\n", "", "ID x y",
			[]damage{badText, loseOne(" xy", ""), cutOff(" ")},
		},
		{
			"CSV", "input: {format: csv}\n", "n,s,z\n", "\n", "\n", `ID,"x y",1`,
			[]damage{badText, loseOne(`",`, ","), cutOff(",")},
		},
		{
			"XML", "input: {format: xml}\n", "", "\n", "\n", `<e><n>ID</n><s k="1">x y</s></e>`,
			[]damage{badText, replace("x y", "&z;"), loseOne(`<>/"`, "<e>"), cutOff("<e>")},
		},
	}
}

// draw returns an input, how many events it has, and the numbers of the unharmed ones that are not filtered.
func (l layout) draw(t *rapid.T) (input string, count int, intact []string) {
	events := make([]string, rapid.IntRange(1, 12).Draw(t, "events"))
	afterDamage := false // two broken events that touch may be one to any reader
	for i := range events {
		id := strconv.Itoa(i + 1)
		events[i] = strings.ReplaceAll(l.event, "ID", id)
		afterDamage = !afterDamage && rapid.Bool().Draw(t, "damaged")
		if afterDamage {
			events[i] = rapid.SampledFrom(l.damages).Draw(t, "damage")(t, events[i])
		} else if (i+1)%3 != 0 {
			intact = append(intact, id)
		}
	}
	return l.head + strings.Join(events, l.between) + l.tail, len(events), intact
}

func TestDamagedInputLosesNoEventInSilence(t *testing.T) {
	for _, l := range layouts() {
		t.Run(l.name, rapid.MakeCheck(func(t *rapid.T) {
			input, count, intact := l.draw(t)
			options := engine.Options{Jobs: 2, BlockSize: rapid.SampledFrom([]int{0, 5, 60}).Draw(t, "block size")}
			o := run(t, compile(t, options, l.mapping+"where: n % 3 != 0\ntemplate: '{{ n }}'"), text(input))
			if o.Stats.FailedInputs > 0 {
				return
			}
			written := strings.Fields(o.Output)
			isLost := func(id string) bool { return !slices.Contains(written, id) }
			if o.Stats.Events() != int64(count) || slices.ContainsFunc(intact, isLost) {
				t.Fatalf("%d events in\n%s\ngive %+v, %v and %q", count, input, o.Stats, written, o.Rejects)
			}
		}))
	}
}

func TestEachRefusesWhatItCannotCount(t *testing.T) {
	const each = "input: {format: json}\neach: l"
	checkExamples(t, []example{
		{"repeated key", each, `{"l":[1],"l":[2]}`, `1`, `failed: in:1: each: "l" comes again`},
		{"broken item", each, `{"l":[1,{"a":x},3]}`, `1 3`, "invalid JSON"},
		{"cut off", each, "{\"l\":[1,{\"a\n{\"l\":[3]}", `1 3`, "invalid JSON"},
		{"broken after the list", each, "{\"l\":[1],\"a\":x}\n{\"l\":[3]}", `1 3`, "invalid JSON"},
		{"broken before the list", each, "{\"a\":x,\"l\":[1,2]}\n{\"l\":[3]}", ``, "failed"},
		{"a seam in a string", "input: {format: json}", `{"n":1,"{"n":2}{n":3}`, ``, "failed"},
		{"broken in the list", each, "{\"l\":[1 2,3]}\n{\"l\":[4]}", `1`, "failed"},
		{"broken before a late field", each + "\nmap: '{{ $root.r }}'", "{\"l\":[1,2\n{\"l\":[3]}", ``, "failed"},
	})
}
