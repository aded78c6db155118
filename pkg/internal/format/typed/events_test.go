package typed

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/formattest"
)

// listing is a file that keeps its type, and each chunk as a line of JSON.
type listing struct {
	event  *Type
	notes  []string
	chunks []string
}

func (l *listing) NewPacker() Packer { return &lister{to: l} }
func (l *listing) Close(bool) error  { return nil }

type lister struct {
	to   *listing
	line []byte
}

func (l *lister) Pack(chunk Chunk) error {
	l.line = l.line[:0]
	var arena value.Arena
	var cursor Cursor
	for body := range chunk.Records {
		cursor.Reset(body)
		l.line = arena.AppendJSON(l.line, cursor.Value(&arena, cursor.Tag(), l.to.event))
	}
	return nil
}

func (l *lister) Write() error {
	l.to.chunks = append(l.to.chunks, string(l.line))
	return nil
}

func (l *listing) format(chunkSize int) Format {
	return Format{
		Abilities:  Abilities{UsualDigits: 38, MostDigits: 76, FinestTimeOfDay: time.Microsecond},
		Packing:    Packing{ChunkSize: chunkSize, MostJobs: 4},
		TakesWords: true,
		Begin: func(_ format.Target, event *Type) (File, error) {
			l.event = event
			return l, nil
		},
	}
}

// trial is a way to write events.
type trial struct {
	layout                    format.Layout
	chunkSize, perBlock, jobs int
	plainRoom                 int64
}

func (tr trial) write(events []string) (*listing, error) {
	l := new(listing)
	writer, err := l.format(tr.chunkSize).NewWriter(tr.layout)
	if err != nil {
		return nil, err
	}
	out := writer.Open(format.Target{Jobs: tr.jobs, Note: func(note string) { l.notes = append(l.notes, note) }})
	if surveying, ok := out.(*surveyingSink); ok {
		surveying.plainRoom = tr.plainRoom
	}
	var arena value.Arena
	encoder := writer.NewEncoder(&arena)
	var block []byte
	for i := 0; i < len(events) && err == nil; i++ {
		holes := tr.layout.Shape.Disassemble(&arena, nil, value.FromJSON(events[i]))
		block, err = encoder.Append(block, &format.Record{Holes: holes})
		if endsBlock := (i+1)%tr.perBlock == 0 || i+1 == len(events); err == nil && endsBlock {
			err = out.Write(block)
			block = block[:0]
		}
	}
	return l, errors.Join(err, out.Close(err == nil))
}

func (t *Type) String() string {
	var members []string
	for _, member := range t.Members {
		members = append(members, member.Name+":"+member.String())
	}
	switch t.Kind {
	case Decimal:
		return fmt.Sprintf("decimal(%d,%d)", t.Precision, t.Scale)
	case Time:
		return fmt.Sprint([]string{"", "date", "time", "local", "instant"}[t.Clock.Calendar], "/", t.Clock.Unit)
	case List:
		return "[" + t.Item.String() + "]"
	case Map:
		return "map " + t.Item.String()
	case Record:
		return "{" + strings.Join(members, " ") + "}"
	}
	return []string{
		Null: "null", Bool: "bool", Int32: "int32", Int64: "int64", Float: "float", Double: "double",
		String: "string", Bytes: "bytes", JSON: "json",
	}[t.Kind]
}

// typeOfField returns the type of the one field of events with these values, and the notes about it.
func typeOfField(t *testing.T, layout format.Layout, values string) (string, []string) {
	t.Helper()
	var events []string
	for v := range strings.FieldsSeq(values) {
		events = append(events, `{"v":`+v+`}`)
	}
	l, err := trial{layout: layout, chunkSize: 1, perBlock: 1}.write(events)
	if err != nil {
		t.Fatal(err)
	}
	if got, want := strings.Join(l.chunks, ""), strings.Join(events, ""); got != want {
		t.Errorf("the packers got %s, want %s", got, want)
	}
	return l.event.Members[0].String(), l.notes
}

func objectsWithKeys(count int) string {
	var objects strings.Builder
	for i := range count {
		fmt.Fprintf(&objects, `{"k%d":1} `, i)
	}
	return objects.String()
}

func TestTypesOfValues(t *testing.T) {
	deep := strings.Repeat("[", deepest) + strings.Repeat("]", deepest)
	for _, c := range []struct{ values, want string }{
		{`null`, "null"},
		{`true null false`, "bool"},
		{`1 -9223372036854775808`, "int64"},
		{`1 9223372036854775808`, "decimal(38,0)"},
		{`19.90 5`, "decimal(18,2)"},
		{`1.25 -0.75`, "decimal(18,2)"},
		{`1.25 2.5 3 4.0`, "double"},
		{`1e5 0.30000000000000004`, "double"},
		{`0.5 9007199254740993`, "decimal(18,1)"},
		{`0.5 0.123456789012345678901234567891`, "decimal(38,30)"},
		{`1.50 1e300`, "double"},
		{`1e400`, "json"},
		{`1e-99999999999999999999`, "json"},
		{`123456789012345678901234567890123456789`, "json"},
		{`"2024-01-31" "NaN"`, "string"},
		{`1 "1"`, "json"},
		{`{} null`, "json"},
		{`{} {"b":1} {"a":[],"b":2.50}`, "{b:decimal(18,2) a:[null]}"},
		{`[[1],[]] [[true]]`, "[[json]]"},
		{deep, strings.Repeat("[", deepest-1) + "json" + strings.Repeat("]", deepest-1)},
		{objectsWithKeys(101), "map int64"},
		{strings.ReplaceAll(objectsWithKeys(widestInner+1), "} {", ","), "map int64"},
	} {
		got, notes := typeOfField(t, formattest.Layout(), c.values)
		if got != c.want || strings.Contains(got, "json") != (len(notes) == 1) {
			t.Errorf("%.80s: got %s with the notes %q, want %s", c.values, got, notes, c.want)
		}
	}
}

func TestColumnsKeepTheirTypesIfTheValuesDo(t *testing.T) {
	money := format.Column{Name: "m", Type: value.NumberType, Precision: 6, Scale: 2}
	instant := format.Column{Type: value.TimeType, Calendar: format.Instant}
	timeOfDay := format.Column{Type: value.StringType, Calendar: format.TimeOfDay}
	for _, c := range []struct {
		column       format.Column
		values, want string
	}{
		{money, ``, "decimal(6,2)"},
		{money, `9999.5 null`, "decimal(6,2)"},
		{money, `10000.5`, "decimal(18,1)"},
		{money, `1.00 "NaN"`, "json"},
		{format.Column{Type: value.NumberType, Precision: 65, Scale: 30}, `1`, "decimal(65,30)"},
		{format.Column{Type: value.Int32Type}, `-2147483648`, "int32"},
		{format.Column{Type: value.Int32Type}, `2147483648`, "int64"},
		{format.Column{Type: value.IntType}, `18446744073709551615`, "decimal(38,0)"},
		{format.Column{Type: value.IntType}, `"one"`, "string"},
		{format.Column{Type: value.FloatType}, `1 0.1 "-Infinity"`, "float"},
		{format.Column{Type: value.FloatType}, `1 0.123456789`, "double"},
		{format.Column{Type: value.DoubleType}, `1 "NaN"`, "double"},
		{format.Column{Type: value.BytesType}, `null`, "bytes"},
		{format.Column{Type: value.StringType, Calendar: format.Date}, `"0001-01-01"`, "date/1µs"},
		{instant, `"9999-12-31T23:59:59.999999Z"`, "instant/1µs"},
		{instant, `"2024-01-31T10:00:00.0000001Z"`, "instant/1ns"},
		{instant, `"2024-01-31T10:00:00.0000001Z" "9999-01-01T00:00:00Z"`, "string"},
		{instant, `"2024-01-31T10:00:00Z" "infinity"`, "string"},
		{timeOfDay, `"10:00:00.5"`, "time/1µs"},
		{timeOfDay, `"10:00:00.0000001"`, "string"},
		{format.Column{Type: value.ListType, Item: &instant}, `["2024-01-31T10:00:00Z"]`, "[instant/1µs]"},
		{format.Column{Type: value.ObjectType, Item: &money}, `{"a":1}`, "map decimal(6,2)"},
		{format.Column{Type: value.ObjectType, Item: &money}, `{}`, "map decimal(6,2)"},
		{format.Column{Type: value.ObjectType, Fields: []format.Column{money}}, `{"m":1}`, "{m:decimal(6,2)}"},
		{format.Column{Type: value.ObjectType, Fields: []format.Column{money}}, `null`, "{m:decimal(6,2)}"},
		{format.Column{Type: value.ObjectType}, `{"a":1} {"a":null}`, "{a:int64}"},
		{format.Column{Type: value.ObjectType}, `{"a":1} {"b":2}`, "map int64"},
		{format.Column{Type: value.ObjectType}, `{"a":1} {"b":"x"}`, "json"},
	} {
		c.column.Name = "v"
		layout := formattest.Layout()
		layout.Columns = []format.Column{c.column}
		got, notes := typeOfField(t, layout, c.values)
		isChanged := got == "json" || got == "string" && c.column.Calendar != format.NoCalendar
		if got != c.want || isChanged != (len(notes) == 1) {
			t.Errorf("%+v with %s: got %s with the notes %q, want %s", c.column, c.values, got, notes, c.want)
		}
	}
}

func TestADeclaredTypeRejectsWhatIsNotOfIt(t *testing.T) {
	layout := formattest.Layout("n")
	layout.Shape.Fields[0].Type = value.Int32Type
	_, err := trial{layout: layout, chunkSize: 1, perBlock: 1}.write([]string{`{"n":2147483648}`})
	if want := "n: 2147483648 is not of the field's type, int32"; err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestEventsWhoseKeysAreDataFail(t *testing.T) {
	events := strings.Fields(objectsWithKeys(widestEvent + 100))
	_, err := trial{layout: formattest.Layout(), chunkSize: 1 << 20, perBlock: 1000}.write(events)
	if err == nil || !strings.Contains(err.Error(), "more than 20000 different fields") {
		t.Errorf("got %v", err)
	}
}

func TestAbsentFieldsCountTowardsAChunk(t *testing.T) {
	const fields, chunkSize = 1000, 100_000
	events := strings.Fields(objectsWithKeys(fields))
	l, err := trial{layout: formattest.Layout(), chunkSize: chunkSize, perBlock: fields}.write(events)
	if want := fields * fields / chunkSize; err != nil || len(l.chunks) < want {
		t.Errorf("got %d chunks and %v, want at least %d", len(l.chunks), err, want)
	}
}

func TestChunksDoNotDependOnBlocksOrJobs(t *testing.T) {
	event := rapid.StringMatching(`\{"[a-c]":(null|1|2\.50|"x{0,40}"|\[1\]|\{"[de]":true\})\}`)
	rapid.Check(t, func(t *rapid.T) {
		events := rapid.SliceOfN(event, 1, 60).Draw(t, "events")
		plain := trial{layout: formattest.Layout(), chunkSize: rapid.IntRange(1, 200).Draw(t, "chunk size")}
		plain.perBlock = len(events)
		plain.plainRoom = 1 << 20
		other := plain
		other.perBlock = rapid.IntRange(1, 9).Draw(t, "events in a block")
		other.jobs = rapid.IntRange(1, 5).Draw(t, "jobs")
		other.plainRoom = rapid.Int64Range(0, 100).Draw(t, "plain room")
		want, wantErr := plain.write(events)
		got, gotErr := other.write(events)
		if err := errors.Join(wantErr, gotErr); err != nil {
			t.Fatal(err)
		}
		if strings.Join(want.chunks, "") != strings.Join(events, "") {
			t.Fatalf("the packers got %q", want.chunks)
		}
		if !slices.Equal(got.chunks, want.chunks) || got.event.String() != want.event.String() {
			t.Fatalf("got %q of %s, want %q of %s", got.chunks, got.event, want.chunks, want.event)
		}
	})
}

func TestEventsSideBySideGetTheTypesOfOneAfterAnother(t *testing.T) {
	const scalar = `(null|true|[01]|2\.50?|"x")`
	const object = `(null|\{\}|\{"c":` + scalar + `(,"d":\[` + scalar + `?\])?\}|\{"d":null,"c":1\})`
	event := rapid.StringMatching(`\{"a":` + object + `(,"b":` + scalar + `)?\}|\{"b":1,"a":null\}|\{\}`)
	rapid.Check(t, func(t *rapid.T) {
		events := rapid.SliceOfN(event, 1, 60).Draw(t, "events")
		want, wantErr := trial{layout: formattest.Layout(), chunkSize: 1, perBlock: 1}.write(events)
		got, gotErr := trial{layout: formattest.Layout(), chunkSize: 1 << 20, perBlock: 1}.write(events)
		if err := errors.Join(wantErr, gotErr); err != nil {
			t.Fatal(err)
		}
		if got.event.String() != want.event.String() || !slices.Equal(got.notes, want.notes) {
			t.Fatalf("got %s with %q, want %s with %q", got.event, got.notes, want.event, want.notes)
		}
		if got.chunks[0] != strings.Join(events, "") {
			t.Fatalf("the packer got %s", got.chunks[0])
		}
	})
}

func TestEncoderAllocations(t *testing.T) {
	f := format.Format{NewWriter: func(layout format.Layout, _ format.Options) (format.Writer, error) {
		return new(listing).format(1 << 20).NewWriter(layout)
	}}
	declared := formattest.Layout("n", "f", "s")
	for i, t := range []value.Type{value.IntType, value.DoubleType, value.StringType} {
		declared.Shape.Fields[i].Type = t
	}
	formattest.CheckEncoderAllocations(t, f, []formattest.Output{
		{Name: "declared", Layout: declared, Holes: formattest.Holes(`1`, `2.5`, `"a\n"`)},
		{Name: "whole", Layout: formattest.Layout(), Holes: formattest.Holes(`{"a":[1,{"b":null}]}`)},
	})
}
