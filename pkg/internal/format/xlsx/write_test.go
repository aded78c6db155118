package xlsx_test

import (
	"archive/zip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"reflect"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/evmap/evmap/pkg/engine"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/formattest"
	"github.com/evmap/evmap/pkg/internal/format/xlsx"
)

func convert(text string, options engine.Options) (string, error) {
	program, err := engine.Compile(nil, options)
	if err != nil {
		return "", err
	}
	var out strings.Builder
	_, err = program.Convert(context.Background(), strings.NewReader(text), &out)
	return out.String(), err
}

func toWorkbook(options ...string) engine.Options {
	return engine.Options{Output: formattest.Options(append(options, "format=xlsx")...).Settings}
}

func mustConvert(t rapid.TB, text string, options engine.Options) string {
	t.Helper()
	out, err := convert(text, options)
	if err != nil {
		t.Fatal(err)
	}
	return out
}

func readBack(t rapid.TB, file string) string {
	t.Helper()
	return mustConvert(t, file, engine.Options{Input: formattest.Options("header=true").Settings})
}

func sheetOf(t *testing.T, file string) string {
	t.Helper()
	archive, err := zip.NewReader(strings.NewReader(file), int64(len(file)))
	if err != nil {
		t.Fatal(err)
	}
	text, err := fs.ReadFile(archive, "xl/worksheets/sheet1.xml")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// writeColumn writes values of a typed column, and returns the workbook and the changes.
func writeColumn(t rapid.TB, column format.Column, values ...value.Value) (string, value.Changes) {
	t.Helper()
	layout := formattest.Layout("a")
	layout.Shape.Fields[0].Column = &column
	writer, err := xlsx.Format().NewWriter(layout, format.Options{})
	if err != nil {
		t.Fatal(err)
	}
	var arena value.Arena
	var block []byte
	encoder := writer.NewEncoder(&arena)
	for _, v := range values {
		block, err = encoder.Append(block, &format.Record{Holes: []value.Value{v}})
		if err != nil {
			t.Fatal(err)
		}
	}
	var out strings.Builder
	sink := writer.Open(format.Target{Writer: &out})
	if err := errors.Join(sink.Write(block), sink.Close(true)); err != nil {
		t.Fatal(err)
	}
	return out.String(), arena.Changes
}

func TestANumberThatExcelWouldRoundIsText(t *testing.T) {
	for number, want := range map[string]string{
		"19.90":                 `19.9`,
		"999999999999999":       `999999999999999`,
		"-0.000000123456789012": `-1.23456789012e-7`,
		"100000000000000000000": `100000000000000000000`,
		"1E300":                 `1e+300`,
		"0e999":                 `0`,
		"0.30000000000000004":   `0.30000000000000004`,
		"4111111111111111":      `"4111111111111111"`,
		"0.30000000000000005":   `"0.30000000000000005"`,
		"12345678901234567.89":  `"12345678901234567.89"`,
		"1e308":                 `"1e308"`,
		"1e-320":                `"1e-320"`,
	} {
		file, changes := writeColumn(t, format.Column{}, value.NewNumber(number))
		got := readBack(t, file)
		if isCounted := changes[value.LongNumber] == 1; got != `{"a":`+want+"}\n" || isCounted != (want[0] == '"') {
			t.Errorf("%s comes back as %s, want %s; counted: %t", number, got, want, isCounted)
		}
	}
}

func TestADecimalShowsItsPlaces(t *testing.T) {
	column := format.Column{Type: value.NumberType, Precision: 18, Scale: 2}
	file, _ := writeColumn(t, column, value.NewNumber("19.90"), value.NewNumber("12345678901234.56"))
	sheet := sheetOf(t, file)
	if !strings.Contains(sheet, `s="15"><v>19.90</v>`) || !strings.Contains(sheet, "<t>12345678901234.56</t>") {
		t.Error(sheet)
	}
}

func TestTimesAreCellsIfTheyFit(t *testing.T) {
	for text, serial := range map[string]string{
		"2024-01-31":                 "45322",
		"1900-03-01":                 "61",
		"2024-01-31T10:30:00":        "45322.4375",
		"2024-01-31T10:30:00Z":       "45322.4375",
		"06:00:00":                   "0.25",
		"36:00:00":                   "1.5",
		"1900-02-28":                 "",
		"2024-01-31T10:30:00.0001Z":  "",
		"2024-01-31T10:30:00+02:00":  "",
		"2024-01-31T24:00:00":        "",
		"-01:00:00":                  "",
		"infinity":                   "",
		"2024-01-31T10:30:00.123456": "",
	} {
		file, changes := writeColumn(t, format.Column{Calendar: format.LocalTime}, value.NewString(text))
		if got := readBack(t, file); got != `{"a":"`+text+"\"}\n" {
			t.Errorf("%s comes back as %s", text, got)
		}
		if serial == "" && changes[value.OddTime] != 1 {
			t.Errorf("%s is not counted", text)
		}
		if sheet := sheetOf(t, file); serial != "" && !strings.Contains(sheet, "<v>"+serial+"</v>") {
			t.Errorf("%s is not %s in %s", text, serial, sheet)
		}
	}
}

func TestEveryMillisecondComesBack(t *testing.T) {
	first := time.Date(1900, time.March, 1, 0, 0, 0, 0, time.UTC).UnixMilli()
	last := time.Date(10000, time.January, 1, 0, 0, 0, 0, time.UTC).UnixMilli() - 1
	rapid.Check(t, func(t *rapid.T) {
		text := time.UnixMilli(rapid.Int64Range(first, last).Draw(t, "millis")).UTC().Format(time.RFC3339Nano)
		file, changes := writeColumn(t, format.Column{Type: value.TimeType}, value.NewString(text))
		if got := readBack(t, file); got != `{"a":"`+text+"\"}\n" || changes[value.OddTime] > 0 {
			t.Fatalf("%s comes back as %s", text, got)
		}
		if copied := mustConvert(t, file, toWorkbook()); copied != file {
			t.Fatalf("%s is another cell in a copy of the workbook", text)
		}
	})
}

func TestEventsComeBack(t *testing.T) {
	pieces := []string{"_x", "0041", "_", "\x01", "\r", "\n", " ", "=", "<", "&", "]]>", "\uffff", "😀", "é", "'", "1"}
	text := rapid.Map(rapid.SliceOf(rapid.SampledFrom(pieces)), func(s []string) string { return strings.Join(s, "") })
	scalar := rapid.OneOf(
		text.AsAny(), rapid.String().AsAny(), rapid.Bool().AsAny(), rapid.Just[any](nil),
		rapid.Int64Range(-1e15, 1e15).AsAny(), rapid.Float64Range(1e-300, 1e15).AsAny(),
	)
	rapid.Check(t, func(t *rapid.T) {
		var lines strings.Builder
		name := "b" + text.Draw(t, "name")
		for row := range rapid.IntRange(1, 5).Draw(t, "rows") {
			event := map[string]any{"a": row, name: scalar.Draw(t, "b"), "c": scalar.Draw(t, "c")}
			if err := json.NewEncoder(&lines).Encode(event); err != nil {
				t.Fatal(err)
			}
		}
		got := readBack(t, mustConvert(t, lines.String(), toWorkbook()))
		if want := lines.String(); !reflect.DeepEqual(decode(t, got), decode(t, want)) {
			t.Fatalf("got\n%swant\n%s", got, want)
		}
	})
}

func decode(t rapid.TB, lines string) (events []any) {
	t.Helper()
	for line := range strings.Lines(lines) {
		var event any
		if err := json.Unmarshal([]byte(line), &event); err != nil {
			t.Fatal(err)
		}
		events = append(events, event)
	}
	return events
}

func TestTheBytesDependOnNeitherBlocksNorWorkers(t *testing.T) {
	var lines strings.Builder
	for i := range 9000 {
		fmt.Fprintf(&lines, `{"id":%d,"k%d":{"x":"%s"}}`+"\n", i, i%40, strings.Repeat("é", i%50))
	}
	options := toWorkbook()
	options.Jobs = 1
	want := mustConvert(t, lines.String(), options)
	options.Jobs = 4
	options.BlockSize = 1000
	if mustConvert(t, lines.String(), options) != want {
		t.Error("the workbooks differ")
	}
	serial := mustConvert(t, want, engine.Options{Jobs: 1})
	if mustConvert(t, want, engine.Options{Jobs: 4}) != serial || strings.Count(serial, "\n") != 9000 {
		t.Error("the events differ")
	}
}

func TestTheLookOfASheet(t *testing.T) {
	sheet := sheetOf(t, mustConvert(t, `{"id":1700000000000,"formula":"=1+1","東京東京":" a"}`, toWorkbook()))
	for _, want := range []string{
		`<dimension ref="A1:C2"/>`, `state="frozen"`, `<c r="A1" s="1"`, `min="1" max="1" width="16"`,
		`min="3" max="3" width="11"`, `<c r="B2" s="2" t="inlineStr"><is><t>=1+1</t>`, `<t xml:space="preserve"> a</t>`,
	} {
		if !strings.Contains(sheet, want) {
			t.Errorf("%s is not in %s", want, sheet)
		}
	}
	bare := sheetOf(t, mustConvert(t, `{"id":1}`, toWorkbook("header=false")))
	if strings.Contains(bare, "frozen") || !strings.Contains(bare, `<c r="A1"><v>1</v>`) {
		t.Error(bare)
	}
}

func TestWhatDoesNotFitIsAnError(t *testing.T) {
	var wide strings.Builder
	for i := range 1<<14 + 1 {
		fmt.Fprintf(&wide, `,"k%d":1`, i)
	}
	for _, c := range []struct {
		input   string
		options []string
		want    string // "" if it fits
	}{
		{`{"a":"` + strings.Repeat("é", 32767) + `"}`, nil, ""},
		{`{"a":"` + strings.Repeat("😀", 16384) + `"}`, nil, `"a" is longer than the 32767 characters`},
		{`{"` + strings.Repeat("a", 32768) + `":1}`, nil, "the name"},
		{"{" + wide.String()[1:] + "}", []string{"max-columns=20000"}, "a sheet holds 16384 columns"},
		{`{"a":1}` + strings.Repeat("\n{}", 1<<20-1), nil, "a sheet holds 1048576 rows"},
		{`{}`, nil, "no event has a field"},
		{`{"a":1}`, []string{`sheet=R&D "1" <é>`}, ""},
		{`{"a":1}`, []string{"sheet=a/b"}, "cannot have"},
		{`{"a":1}`, []string{"sheet='a"}, "apostrophe"},
		{`{"a":1}`, []string{"sheet=history"}, "History"},
		{`{"a":1}`, []string{"sheet=" + strings.Repeat("a", 32)}, "1 to 31 characters"},
		{`{"a":1}`, []string{"before=x"}, "before"},
	} {
		file, err := convert(c.input, toWorkbook(c.options...))
		switch {
		case c.want == "" && (err != nil || readBack(t, file) != c.input+"\n"):
			t.Errorf("%.20s with %v does not come back: %v", c.input, c.options, err)
		case c.want != "" && (err == nil || !strings.Contains(err.Error(), c.want) || file != ""):
			t.Errorf("%.20s with %v gives %d bytes and %v, want %s", c.input, c.options, len(file), err, c.want)
		}
	}
}

func TestUsualRecordsAllocateNothing(t *testing.T) {
	holes := formattest.Holes(`12.5`, `"Röd & co"`, `true`, `null`)
	formattest.CheckEncoderAllocations(t, xlsx.Format(), []formattest.Output{
		{Name: "a map", Layout: formattest.Layout("a", "b", "c", "d"), Holes: holes},
	})
}
