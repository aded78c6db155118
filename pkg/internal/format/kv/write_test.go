package kv_test

import (
	"encoding/json"
	"maps"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/formattest"
	"github.com/evmap/evmap/pkg/internal/format/kv"
)

func TestOmitNull(t *testing.T) {
	fields, whole := formattest.Layout("a", "b", "c"), formattest.Layout()
	holes := formattest.Holes
	for _, c := range []struct {
		name   string
		layout format.Layout
		holes  []value.Value
		want   string // or "" if the event is rejected
	}{
		{"no null", fields, holes(`0`, `""`, `"null"`), `a=0,b="",c="null"` + "\n"},
		{"first and last", fields, holes(`null`, `1`, `null`), "b=1\n"},
		{"missing", fields, append(holes(`1`, `2`), value.Value{}), "a=1,b=2\n"},
		{"nested", whole, holes(`{"a":{"b":null,"c":1},"d":{"e":null},"f":[null]}`), "a.c=1,f=[null]\n"},
		{"a pair that is left alone shows no delimiter", fields, holes(`"x y"`, `null`, `null`), `a="x y"` + "\n"},
		{"no field left", fields, holes(`null`, `null`, `null`), ""},
		{"no nested field left", whole, holes(`{"a":{"b":null}}`), ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			writer, err := kv.Format().NewWriter(c.layout, formattest.Options("omit-null=true", "delimiter=,"))
			if err != nil {
				t.Fatal(err)
			}
			got, err := writer.NewEncoder(new(value.Arena)).Append(nil, &format.Record{Holes: c.holes})
			if string(got) != c.want || (err != nil) != (c.want == "") {
				t.Errorf("got %q, %v; want %q", got, err, c.want)
			}
		})
	}
}

func TestOutputReadsBackWithoutOptions(t *testing.T) {
	pieces := []string{"a", "1", " ", ",", ";", "|", "&", "=", ":", "/", "?", "'", `"`, `\`, "\t", "null", "-"}
	text := rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 4), func(p []string) string {
		return strings.Join(p, "")
	})
	rapid.Check(t, func(rt *rapid.T) {
		want := rapid.MapOfN(text, text, 1, 4).Draw(rt, "event")
		options := formattest.Options(
			"assign="+rapid.SampledFrom([]string{"=", ":"}).Draw(rt, "assign"),
			"delimiter="+rapid.SampledFrom([]string{"space", ",", ", ", "tab", ";", "|", "&"}).Draw(rt, "delimiter"),
		)
		writer, err := kv.Format().NewWriter(formattest.Layout(), options)
		if err != nil {
			rt.Fatal(err)
		}
		event, _ := json.Marshal(want)
		record := &format.Record{Holes: formattest.Holes(string(event))}
		written, err := writer.NewEncoder(new(value.Arena)).Append(nil, record)
		events, problems := formattest.Read(t, kv.Format(), string(written))
		var got map[string]string
		if err != nil || len(events) != 1 || json.Unmarshal([]byte(events[0]), &got) != nil || !maps.Equal(got, want) {
			rt.Fatalf("%s is written as %q, %v, and read as %s, %q", event, written, err, events, problems)
		}
	})
}
