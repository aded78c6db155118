package draft_test

import (
	"encoding/csv"
	"encoding/json"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/evmap/evmap/pkg/internal/tool/sample"
	"github.com/evmap/evmap/pkg/mapping"
)

func jsonValue(depth int) *rapid.Generator[any] {
	choices := []*rapid.Generator[any]{
		oddText().AsAny(),
		rapid.Int().AsAny(),
		rapid.Bool().AsAny(),
		rapid.Just[any](nil),
	}
	if depth > 0 {
		inner := jsonValue(depth - 1)
		choices = append(choices, rapid.MapOfN(oddText(), inner, 0, 3).AsAny(), rapid.SliceOfN(inner, 0, 1).AsAny())
	}
	return rapid.OneOf(choices...)
}

func TestCopyKeepsAnyJSON(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		event := rapid.MapOfN(oddText(), jsonValue(3), 0, 5).Draw(rt, "event")
		event["padding"] = strings.Fields(strings.Repeat("x ", 30)) // so that no list is taken for the events
		text, err := json.Marshal(event)
		check(rt, err)
		input := file{"in.json", string(text)}
		d := copyOf(t, rt, input)
		var got, want any
		check(rt, json.Unmarshal([]byte(run(t, rt, d, input)), &got))
		check(rt, json.Unmarshal(text, &want))
		if diff := cmp.Diff(want, got); diff != "" {
			rt.Fatalf("%s\n%s", d.Text, diff)
		}
	})
}

func TestCopyKeepsAnyCell(t *testing.T) {
	cells := rapid.OneOf(
		rapid.StringMatching(`[-+ ]?[01]{0,3}(\.[05]{0,2})?`),
		rapid.SampledFrom([]string{"true", "false", "TRUE", "1e3", "9223372036854775808", "0x1f"}))
	rapid.Check(t, func(rt *rapid.T) {
		rows := [][]string{{"row", "v"}}
		for _, cell := range rapid.SliceOfN(cells, 1, 3).Draw(rt, "cells") {
			rows = append(rows, []string{"r", cell})
		}
		var text strings.Builder
		check(rt, csv.NewWriter(&text).WriteAll(rows))
		input := file{"in.csv", text.String()}
		d := copyOf(t, rt, input, mapping.Setting{Key: "format", Value: "csv"})
		out := run(t, rt, d, input)
		got, err := csv.NewReader(strings.NewReader(out)).ReadAll()
		check(rt, err)
		if diff := cmp.Diff(rows, got); diff != "" {
			rt.Fatal(diff)
		}
	})
}

func TestCopyKeepsPrefixesApart(t *testing.T) {
	for _, c := range []struct{ both, prefixed, want string }{
		{`<a:l>1</a:l><l>2</l>`, `<a:l>3</a:l>`, `{"a:l":1,"l":2} {"a:l":3,"l":null}`},
		{`<p a:k="1" k="2"/>`, `<p a:k="3"/>`, `{"p":{"@a:k":1,"@k":2}} {"p":{"@a:k":3,"@k":null}}`},
		{`<l><m>2</m></l>`, `<a:l><m>3</m></a:l>`, `{"l":{"m":2},"a:l":{"m":null}} {"l":{"m":null},"a:l":{"m":3}}`},
		{`<l>x</l><l>y</l>`, `<a:l>3</a:l>`, `{"l":["x","y"],"a:l":null} {"l":[],"a:l":3}`},
		{
			`<l k="1"/><l k="2"/>`, `<a:l k="3"/>`,
			`{"l":[{"@k":1},{"@k":2}],"a:l":{"@k":null}} {"l":[],"a:l":{"@k":3}}`,
		},
	} {
		input := file{"in.xml", `<r xmlns:a="u"><o>` + c.both + "</o><o>" + c.prefixed + "</o></r>"}
		d := copyOf(t, t, input)
		if got := strings.Join(strings.Fields(run(t, t, d, input)), " "); got != c.want {
			t.Errorf("got %s, want %s\n%s", got, c.want, d.Text)
		}
	}
}

func TestCopyConvertsNothingThatItHasNotSeen(t *testing.T) {
	row := "1," + strings.Repeat("x", 1000) + "\n"
	input := file{"in.csv", "zip,note\n" + strings.Repeat(row, sample.Size/len(row)+10) + "007,x\n"}
	d := copyOf(t, t, input)
	if out := run(t, t, d, input); !strings.HasSuffix(out, `{"zip":"007","note":"x"}`+"\n") || d.Doubts != 1 {
		t.Errorf("the output ends in %s\n%s", out[len(out)-30:], d.Text)
	}
}

func TestCopyFindsTheEventsOfALargeDocument(t *testing.T) {
	const events = 3000
	note := strings.Repeat("x", 1000)
	elements := strings.Repeat("<c><n>1</n><t>"+note+"</t></c>", events)
	objects := strings.Repeat(`{"n":1,"t":"`+note+`"},`, events)
	for _, input := range []file{
		{"in.xml", "<a><b>" + elements + "<c><n>1</n><late>2</late></c></b></a>"},
		{"in.json", `{"b":{"c":[` + objects + `{"n":1,"late":2}]}}`},
	} {
		out := run(t, t, copyOf(t, t, input), input)
		if strings.Count(out, "\n") != events+1 || !strings.HasSuffix(out, `{"n":1,"t":null,"late":2}`+"\n") {
			t.Errorf("%s: the output ends in %s", input.name, out[len(out)-40:])
		}
	}
}

func TestCopyFindsTheRecordsOfATelemetryExport(t *testing.T) {
	resource := func(body string) string {
		return `{"resource":{"attributes":[]},"scopeLogs":[{"scope":{},"logRecords":[{"body":"` + body + `"}]}]}`
	}
	export := `{"resourceLogs":[` + resource("a") + "," + resource("b") + "]}\n"
	input := file{"in.json", export + export}
	want := strings.Repeat(`{"body":"a"}`+"\n"+`{"body":"b"}`+"\n", 2)
	d := copyOf(t, t, input)
	if got := run(t, t, d, input); got != want {
		t.Errorf("got %s by\n%s", got, d.Text)
	}
}
