package avro

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/twmb/avro"
	"github.com/twmb/avro/ocf"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/formattest"
	"github.com/evmap/evmap/pkg/internal/format/typed"
)

func TestValuesByASchema(t *testing.T) {
	const (
		money   = `{"type":"bytes","logicalType":"decimal","precision":4,"scale":2}`
		millis  = `{"type":"long","logicalType":"timestamp-millis"}`
		day     = `{"type":"int","logicalType":"date"}`
		uuid    = `{"type":"string","logicalType":"uuid"}`
		pair    = `{"type":"fixed","name":"F","size":2}`
		colours = `{"type":"enum","name":"E","symbols":["red","blue"]}`
		chain   = `{"type":"record","name":"n.L","fields":[{"name":"next","type":["null","L"]}]}`
		either  = `[{"type":"record","name":"A","fields":[{"name":"a","type":"int"}]},` +
			`{"type":"record","name":"B","fields":[{"name":"b","type":"int"}]}]`
		defaults = `{"type":"record","name":"R","fields":[{"name":"a","type":["long","null"],"default":7},` +
			`{"name":"d","type":` + day + `,"default":1},{"name":"m","type":` + money + `,"default":"\u0001"}]}`
	)
	for _, c := range []struct{ schema, event, want string }{
		{`"int"`, `12.0`, "18"},
		{`"int"`, `"-12"`, "17"},
		{`"int"`, `"007"`, `error: "007" does not fit the schema's int`},
		{`"int"`, `2147483648`, "error: 2147483648 does not fit the schema's int"},
		{`"long"`, `null`, "error: null does not fit the schema's long"},
		{`"float"`, `0.1`, "cdcccc3d"},
		{`"float"`, `16777217`, "error: 16777217 does not fit the schema's float"},
		{`"double"`, `"-Infinity"`, "000000000000f0ff"},
		{`"double"`, `1e400`, "error: 1e400 does not fit the schema's double"},
		{`"boolean"`, `"true"`, "01"},
		{`"boolean"`, `1`, "error: 1 does not fit the schema's boolean"},
		{`"string"`, `1.50`, "08312e3530"},
		{`"string"`, `[]`, "error: [] does not fit the schema's string"},
		{`"bytes"`, `"AP8="`, "0400ff"},
		{`"bytes"`, `"a b"`, `error: "a b" does not fit the schema's bytes`},
		{pair, `"AA=="`, `error: "AA==" does not fit the schema's fixed(2)`},
		{money, `1.280`, "040080"},
		{money, `-1.28`, "0280"},
		{money, `1.005`, "error: 1.005 does not fit the schema's decimal(4,2)"},
		{money, `100`, "error: 100 does not fit the schema's decimal(4,2)"},
		{millis, `"1970-01-01T01:00:00.001+01:00"`, "02"},
		{millis, `3`, "06"},
		{millis, `"1970-01-01T00:00:00.0001Z"`, "error: "},
		{millis, `"1970-01-01T00:00:00.0000000001Z"`, "error: "},
		{day, `"1969-12-31"`, "01"},
		{day, `"1970-01-01T10:00:00Z"`, "error: "},
		{uuid, `"123e4567-e89b-12d3-a456_426614174000"`, "error: "},
		{colours, `"blue"`, "02"},
		{colours, `"green"`, `error: "green" does not fit the schema's enum E`},
		{`["long","string"]`, `"1"`, "020231"},
		{`["null","int","double"]`, `0.5`, "04000000000000e03f"},
		{`["null","int"]`, `"x"`, `error: "x" does not fit the schema's null or int`},
		{either, `{"b":1,"c":null}`, "0202"},
		{chain, `{"next":{"next":{}}}`, "020200"},
		{chain, `{"next":{"next":{"x":1}}}`, "error: next.next.x: the schema has no such field"},
		{`{"type":"map","values":{"type":"array","items":"int"}}`, `{"k":[1,true]}`, "error: k[1]: true does not"},
		{defaults, `{}`, "000e020201"},
		{defaults, `{"a":null}`, "02020201"},
	} {
		got := encodeBy(t, c.schema, c.event)
		failsAsWanted := strings.HasPrefix(c.want, "error: ") && strings.HasPrefix(got, c.want)
		if got != c.want && !failsAsWanted {
			t.Errorf("%s as %s: got %s, want %s", c.event, c.schema, got, c.want)
		}
	}
}

// encodeBy returns an event's encoding in hexadecimal, once the library has found it whole, or else the error.
func encodeBy(t *testing.T, schema, event string) string {
	t.Helper()
	compiled, err := compileTarget(schema)
	if err != nil {
		t.Fatal(err)
	}
	encoder := datumEncoder{arena: new(value.Arena)}
	data, err := encoder.appendEvent(nil, compiled.root, value.FromJSON(event))
	if err != nil {
		return "error: " + err.Error()
	}
	var decoded any
	if rest, err := avro.MustParse(schema).Decode(data, &decoded); err != nil || len(rest) > 0 {
		t.Errorf("%s as %s leaves %x: %v", event, schema, rest, err)
	}
	return fmt.Sprintf("%x", data)
}

func TestFieldsGetNamesThatDiffer(t *testing.T) {
	var fields []*typed.Type
	for _, name := range []string{"a b", "a_b", "a.b", "a_b_2", "", "1st", "é", "@id"} {
		fields = append(fields, &typed.Type{Name: name})
	}
	const want = "a_b_3 a_b a_b_4 a_b_2 _ _1st _x00E9_ _id"
	if got := strings.Join(fieldNames(fields), " "); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAFileIsOnlyWholeOnceItIsClosed(t *testing.T) {
	const events = 300_000 // which are several blocks
	for _, complete := range []bool{true, false} {
		writer, err := newWriter(formattest.Layout(), formattest.Options(`schema="int"`))
		if err != nil {
			t.Fatal(err)
		}
		record, _ := writer.NewEncoder(new(value.Arena)).Append(nil, &format.Record{Holes: formattest.Holes("1")})
		var file bytes.Buffer
		sink := writer.Open(format.Target{Writer: &file})
		if err := errors.Join(sink.Write(bytes.Repeat(record, events)), sink.Close(complete)); err != nil {
			t.Fatal(err)
		}
		reader, err := ocf.NewReader(&file)
		count := -1
		for ; err == nil; count++ {
			err = reader.Decode(new(int))
		}
		if endsWell := errors.Is(err, io.EOF); endsWell != complete || count < 1 || complete && count != events {
			t.Errorf("complete is %t, and %d events are followed by %v", complete, count, err)
		}
	}
}

func TestWriterAllocations(t *testing.T) {
	const schema = `schema={"type":"record","name":"R","fields":[{"name":"n","type":["null","long","double"]},` +
		`{"name":"l","type":{"type":"array","items":"string"}}]}`
	formattest.CheckEncoderAllocations(t, Format(), []formattest.Output{{
		Name: "schema", Options: []string{schema},
		Layout: formattest.Layout("l", "n"), Holes: formattest.Holes(`["a"]`, `2.5`),
	}})
}
