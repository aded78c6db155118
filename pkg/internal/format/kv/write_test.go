package kv_test

import (
	"testing"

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
