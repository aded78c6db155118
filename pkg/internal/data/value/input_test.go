package value_test

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/text/bytescan"
)

// drawInput returns an arena with an input, and values of which most are parts of that.
func drawInput(t *rapid.T) (*value.Arena, []value.Value) {
	before := rapid.StringMatching(`[a!# "\\\]\n\x1f¢]{0,40}`).Draw(t, "text")
	input := before + `12.5"a\n"` + strings.Repeat(`"`, rapid.IntRange(0, 40).Draw(t, "padding"))
	after := input[len(before):]
	values := []value.Value{
		value.NewString(input[:rapid.IntRange(0, len(before)).Draw(t, "length")]),
		value.NewNumber(after[:4]),
		value.New(value.String, after[5:6], value.JSONSafe),
		value.New(value.String, after[5:8], value.Escaped),
		value.New(value.String, after[5:6], value.Dated),
		value.NewString(strings.Repeat("long", 40)),
		value.NewNull(),
		{},
	}
	return &value.Arena{Input: bytescan.NewBlock(input)}, rapid.Permutation(values).Draw(t, "values")
}

func TestALeadChangesNoValue(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a, values := drawInput(t)
		text := rapid.StringMatching(`k{0,34}`).Draw(t, "lead")
		for i, v := range values {
			lead := value.NewLead(text, i)
			room := make([]byte, 0, rapid.IntRange(0, 200).Draw(t, "room"))
			got, count := a.AppendUsual(room, []value.Lead{lead}, values)
			if count == 0 {
				got = a.AppendJSON(lead.AppendTo(got), v)
			}
			if want := a.AppendJSON([]byte(text), v); string(got) != string(want) {
				t.Fatalf("got %s, want %s", got, want)
			}
		}
	})
}

func TestSlotsSurviveTheirEncoding(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a, slots := drawInput(t)
		picked := rapid.SliceOf(rapid.IntRange(0, len(slots)-1)).Draw(t, "picked")
		encoded, start := value.BeginSized(make([]byte, 0, rapid.IntRange(0, 400).Draw(t, "room")))
		text := string(value.EndSized(a.EncodeSlots(encoded, slots, picked), start))
		start, end := value.SizedAt(text, 0)
		if end != len(text) {
			t.Fatalf("%d bytes end at %d", len(text), end)
		}
		got := make([]value.Value, len(picked))
		a.DecodeAll(got, text, start)
		for i, slot := range picked {
			if got[i] != slots[slot] {
				t.Fatalf("got %v, want %v", got[i], slots[slot])
			}
		}
	})
}
