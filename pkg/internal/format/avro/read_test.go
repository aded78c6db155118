package avro

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"github.com/twmb/avro"
	"github.com/twmb/avro/ocf"
	"pgregory.net/rapid"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/formattest"
)

const crateSchema = `{"type":"record","name":"Crate","namespace":"depot","fields":[
	{"name":"id","type":"long"}, {"name":"label","type":["null","string"]}, {"name":"weight","type":"double"},
	{"name":"counts","type":{"type":"map","values":"int"}}, {"name":"inner","type":{"type":"array","items":"Crate"}},
	{"name":"sealed","type":"boolean"}]}`

type crate struct {
	ID     int64            `avro:"id"     json:"id"`
	Label  *string          `avro:"label"  json:"label"`
	Weight float64          `avro:"weight" json:"weight"`
	Counts map[string]int32 `avro:"counts" json:"counts"`
	Inner  []crate          `avro:"inner"  json:"inner"`
	Sealed bool             `avro:"sealed" json:"sealed"`
}

func cratesOf(depth int) *rapid.Generator[crate] {
	text := rapid.StringOfN(rapid.RuneFrom([]rune("ab \"\\\nä東")), 0, 9, -1)
	return rapid.Custom(func(t *rapid.T) crate {
		return crate{
			ID:     rapid.Int64().Draw(t, "id"),
			Label:  rapid.Ptr(text, true).Draw(t, "label"),
			Weight: float64(rapid.Int32().Draw(t, "weight")) / 100,
			Counts: rapid.MapOfN(text, rapid.Int32(), 0, 1).Draw(t, "counts"),
			Inner:  rapid.SliceOfN(cratesOf(depth-1), 0, depth).Draw(t, "inner"),
			Sealed: rapid.Bool().Draw(t, "sealed"),
		}
	})
}

func someCrates(count int) []crate {
	crates := make([]crate, count)
	for i := range crates {
		crates[i] = cratesOf(2).Example(i)
	}
	return crates
}

// writtenByLibrary returns a file, and its rows as JSON.
func writtenByLibrary(crates []crate, options ...ocf.WriterOpt) (_ []byte, lines []string) {
	var file bytes.Buffer
	w, err := ocf.NewWriter(&file, avro.MustParse(crateSchema), options...)
	for i := range crates {
		err = errors.Join(err, w.Encode(&crates[i]))
		line, _ := json.Marshal(crates[i])
		lines = append(lines, string(line))
	}
	if err := errors.Join(err, w.Close()); err != nil {
		panic(err)
	}
	return file.Bytes(), lines
}

func libraryCodecs() []ocf.Codec {
	return []ocf.Codec{nil, ocf.SnappyCodec(), ocf.DeflateCodec(1), ocf.MustZstdCodec(nil, nil)}
}

func readWhole(t *testing.T, file []byte) formattest.Table {
	return formattest.ReadTable(t, Format(), file, formattest.Demand())
}

func TestReadWhatTheLibraryWrites(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		codec := libraryCodecs()[rapid.IntRange(0, 3).Draw(r, "codec")]
		blocks := ocf.WithBlockCount(rapid.IntRange(1, 9).Draw(r, "block"))
		crates := rapid.SliceOfN(cratesOf(2), 0, 20).Draw(r, "crates")
		file, want := writtenByLibrary(crates, ocf.WithCodec(codec), blocks)
		formattest.CheckRows(r, readWhole(t, file), want...)
		// The columns that are skipped are read when a row is shown.
		formattest.CheckRows(r, formattest.ReadTable(t, Format(), file, formattest.Demand("sealed")), want...)
	})
}

func TestReadDividesALargeBlock(t *testing.T) {
	crates := slices.Repeat(someCrates(1), 140_000)
	crates[70_000].Label = new(strings.Repeat("long ", 100_000))
	for i := range crates {
		crates[i].ID = int64(i)
		crates[i].Inner = []crate{}
	}
	for _, codec := range libraryCodecs() {
		file, want := writtenByLibrary(crates, ocf.WithCodec(codec), ocf.WithBlockBytes(64<<20))
		formattest.CheckRows(t, readWhole(t, file), want...)
	}
}

func varints(numbers ...int64) string {
	var data []byte
	for _, n := range numbers {
		data = binary.AppendVarint(data, n)
	}
	return string(data)
}

func sized(data string) string { return varints(int64(len(data))) + data }

// handmade returns a file of one block.
func handmade(schema, codec string, rows int64, data string) []byte {
	const mark = "0123456789abcdef"
	metadata := varints(2) + sized("avro.schema") + sized(schema) + sized("avro.codec") + sized(codec) + varints(0)
	return []byte(containerMark + metadata + mark + varints(rows) + sized(data) + mark)
}

type typeCase struct{ schema, data, want string }

func typeCases() []typeCase {
	annotated := func(base, logical string) string { return `{"type":` + base + `,"logicalType":` + logical + `}` }
	fixed := func(size int) string { return fmt.Sprintf(`"fixed","name":"f","size":%d`, size) }
	return []typeCase{
		{`"null"`, "", `null`},
		{`"float"`, "\xcd\xcc\xcc\x3d", `0.1`},
		{`"bytes"`, sized("\x00\xff"), `"AP8="`},
		{`["null","int","string"]`, varints(2) + sized("x"), `"x"`},
		{`{"type":"enum","name":"e","symbols":["A","B"]}`, varints(1), `"B"`},
		{`{"type":"array","items":"int"}`, varints(-2, 2, 1, 2, 1, 3, 0), `[1,2,3]`},
		{`{"type":"map","values":"int"}`, varints(2) + sized("k") + varints(1) + sized("k") + varints(2, 0), `{"k":2}`},
		{`{"type":"record","name":"r","fields":[]}`, "", `{}`},
		{`{"type":"record","name":"a-b","fields":[{"name":"é 1","type":"int"}]}`, varints(1), `{"é 1":1}`},
		{`{"type":"record","name":"r","fields":[{"name":"a","type":"int","default":null}]}`, varints(1), `{"a":1}`},
		{`{"type":"record","name":"a.R","fields":[{"name":"r","type":["int","R"]}]}`, varints(0, 1), `{"r":1}`},
		{annotated(`"int"`, `"date"`), varints(19753), `"2024-01-31"`},
		{annotated(`"int"`, `"time-millis"`), varints(1500), `"00:00:01.5"`},
		{annotated(`"long"`, `"time-micros"`), varints(1), `"00:00:00.000001"`},
		{annotated(`"long"`, `"timestamp-nanos"`), varints(-1), `"1969-12-31T23:59:59.999999999Z"`},
		{annotated(`"long"`, `"local-timestamp-millis"`), varints(120), `"1970-01-01T00:00:00.12Z"`},
		{annotated(`"long"`, `"date"`), varints(5), `5`},
		{annotated(`"long"`, `"unheard-of"`), varints(5), `5`},
		{annotated(`"bytes"`, `"decimal","precision":4,"scale":2`), sized("\x07\xc6"), `19.90`},
		{annotated(`"bytes"`, `"decimal","precision":1,"scale":2`), sized("\x01"), `"AQ=="`},
		{annotated(`"bytes"`, `"decimal","precision":"4","scale":"1"`), sized("\x01"), `0.1`},
		{annotated(fixed(2), `"decimal","precision":4`), "\xff\xff", `-1`},
		{annotated(`"bytes"`, `"big-decimal"`), sized(sized("\x0c") + varints(3)), `0.012`},
		{annotated(fixed(16), `"uuid"`), strings.Repeat("\xab", 16), `"abababab-abab-abab-abab-abababababab"`},
		{annotated(fixed(12), `"duration"`), "\x01\x00\x00\x00\x02\x00\x00\x00\x03\x00\x00\x00", `"P1M2DT0.003S"`},
	}
}

func TestReadTypes(t *testing.T) {
	for _, c := range typeCases() {
		t.Run(c.want, func(t *testing.T) {
			formattest.CheckRows(t, readWhole(t, handmade(c.schema, "null", 2, c.data+c.data)), c.want, c.want)
		})
	}
}

func TestReadDescribesColumns(t *testing.T) {
	const schema = `{"type":"record","name":"r","fields":[
		{"name":"price","type":["null",{"type":"bytes","logicalType":"decimal","precision":8,"scale":2}]},
		{"name":"at","type":{"type":"long","logicalType":"local-timestamp-micros"}},
		{"name":"either","type":["int","string"]},
		{"name":"more","type":{"type":"array","items":"r"}}]}`
	want := []format.Column{
		{Name: "price", Type: value.NumberType, Precision: 8, Scale: 2},
		{Name: "at", Type: value.TimeType, Calendar: format.Instant, IsLocal: true},
		{Name: "either"},
		{Name: "more", Type: value.ListType, Item: &format.Column{Type: value.ObjectType}},
	}
	if diff := cmp.Diff(formattest.Table{Columns: want}, readWhole(t, handmade(schema, "null", 0, ""))); diff != "" {
		t.Error(diff)
	}
}

func TestReadRejectsARowAndGoesOn(t *testing.T) {
	const schema = `{"type":"record","name":"r","fields":[
		{"name":"text","type":"string"}, {"name":"nulls","type":{"type":"array","items":"null"}}]}`
	good := sized("ok") + varints(1, 0)
	cases := map[string]string{
		"text: the text is not UTF-8": sized("\xff") + varints(0),
		"larger than 1MiB":            sized(strings.Repeat("x", 1<<20)) + varints(0),
		"more than 100000 values":     sized("") + varints(1<<60, 0),
	}
	for want, bad := range cases {
		got := readWhole(t, handmade(schema, "null", 3, good+bad+good))
		if len(got.Rows) != 2 || len(got.Rejected) != 1 || !strings.Contains(got.Rejected[0], want) {
			t.Errorf("got %q, rejected %q, failure %q; want %q", got.Rows, got.Rejected, got.Failure, want)
		}
	}
}

func TestReadNamesWhatIsWrong(t *testing.T) {
	const endless = `{"type":"record","name":"r","fields":[{"name":"a","type":"r"}]}`
	one := handmade(`"int"`, "null", 1, varints(1))
	cases := map[string][]byte{
		"no Avro container file":       []byte("id,name\n"),
		"damaged: its schema":          handmade(`{"type":`, "null", 0, ""),
		`compressed with "lzo"`:        handmade(`"int"`, "lzo", 0, ""),
		"the file's sync mark":         append(one[:len(one)-1], 'x'),
		"data after its last row":      handmade(`"int"`, "null", 1, varints(1, 2)),
		"it has data after":            handmade(`"int"`, "null", 0, varints(1)),
		"block 1: it has data after":   handmade(`"null"`, "null", 1<<17+1, "x"),
		"its data ends too soon":       handmade(`"string"`, "null", 1, varints(1<<40)),
		"block 1: its data ends":       handmade(`"int"`, "null", 1<<30, varints(1)),
		"a size that it cannot have":   handmade(`"null"`, "null", 1<<60, ""),
		"more than 32 bits":            handmade(`"int"`, "null", 1, varints(1<<40)),
		"that its schema lacks":        handmade(`["null","int"]`, "null", 1, varints(2)),
		"does not match its checksum":  handmade(`"int"`, "snappy", 1, "\x01\x00\x02sum!"),
		"Snappy compression is broken": handmade(`"int"`, "snappy", 1, "\xff\xff\xff\x7fsum!"),
		"nested more than 1000 deep":   handmade(endless, "null", 1, ""),
	}
	for want, file := range cases {
		if got := readWhole(t, file); !strings.Contains(got.Failure, want) {
			t.Errorf("got %q, want %q", got.Failure, want)
		}
	}
}

func TestReadTellsACutFileUnlessItEndsWithABlock(t *testing.T) {
	file, want := writtenByLibrary(someCrates(3), ocf.WithBlockCount(1))
	mark := file[len(file)-syncSize:]
	for length := range file {
		got := readWhole(t, file[:length])
		wholeBlocks := max(0, bytes.Count(file[:length], mark)-1)
		isTold := strings.Contains(got.Failure, "is cut off")
		if isTold == bytes.HasSuffix(file[:length], mark) || !slices.Equal(got.Rows, want[:wholeBlocks]) {
			t.Fatalf("%d bytes give %d rows and %q", length, len(got.Rows), got.Failure)
		}
	}
}

func TestReadRowsAllocateNothing(t *testing.T) {
	file, _ := writtenByLibrary(someCrates(100), ocf.WithCodec(ocf.SnappyCodec()))
	formattest.CheckRowAllocations(t, Format(), file)
}

func checkWellFormed(t *testing.T, got formattest.Table) {
	if strings.Contains(got.Failure, "runtime error") {
		t.Fatal(got.Failure)
	}
	for _, row := range got.Rows {
		if !json.Valid([]byte(row)) || !utf8.ValidString(row) {
			t.Fatalf("got %q", row)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, codec := range libraryCodecs() {
		file, _ := writtenByLibrary(someCrates(3), ocf.WithCodec(codec))
		f.Add(file)
	}
	f.Fuzz(func(t *testing.T, file []byte) { checkWellFormed(t, readWhole(t, file)) })
}

// FuzzReadRow gets past the lengths that stop most changes to a whole file.
func FuzzReadRow(f *testing.F) {
	for _, c := range typeCases() {
		f.Add(c.schema, c.data)
	}
	f.Add(crateSchema, varints(1, 0)+strings.Repeat("\x00", 11))
	f.Fuzz(func(t *testing.T, schema, data string) {
		checkWellFormed(t, readWhole(t, handmade(schema, "null", 1, data)))
	})
}
