package parquet

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	library "github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress"
	"pgregory.net/rapid"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/formattest"
)

// crate is a row with each encoding and kind of nesting, which the library writes.
type crate struct {
	ID      int64            `json:"id"      parquet:"id,plain"`
	Serial  int32            `json:"serial"  parquet:"serial,delta"`
	Big     int64            `json:"big"     parquet:"big,delta"`
	Weight  float64          `json:"weight"  parquet:"weight,split"`
	Sealed  bool             `json:"sealed"  parquet:"sealed"`
	Label   *string          `json:"label"   parquet:"label,optional"`
	Plain   string           `json:"plain"   parquet:"plain,plain"`
	Prefix  string           `json:"prefix"  parquet:"prefix,delta"`
	Port    string           `json:"port"    parquet:"port,dict"`
	Shelf   int32            `json:"shelf"   parquet:"shelf,dict"`
	Grid    [][]int32        `json:"grid"    parquet:"grid,list"`
	Counts  map[string]int32 `json:"counts"  parquet:"counts"`
	Parcels []parcel         `json:"parcels" parquet:"parcels,list"`
	Top     *parcel          `json:"top"     parquet:"top,optional"`
}

type parcel struct {
	Code *int64   `json:"code" parquet:"code,optional"`
	Tags []string `json:"tags" parquet:"tags"`
}

func drawCrate(t *rapid.T) crate {
	text := rapid.StringOfN(rapid.RuneFrom([]rune("ab \"\\\nä東")), 0, 9, -1)
	parcels := rapid.Custom(func(t *rapid.T) parcel {
		return parcel{rapid.Ptr(rapid.Int64(), true).Draw(t, "code"), rapid.SliceOfN(text, 0, 3).Draw(t, "tags")}
	})
	return crate{
		ID:      rapid.Int64().Draw(t, "id"),
		Serial:  rapid.Int32().Draw(t, "serial"),
		Big:     rapid.Int64().Draw(t, "big"),
		Weight:  float64(rapid.Int32().Draw(t, "weight")) / 100,
		Sealed:  rapid.Bool().Draw(t, "sealed"),
		Label:   rapid.Ptr(text, true).Draw(t, "label"),
		Plain:   text.Draw(t, "plain"),
		Prefix:  text.Draw(t, "prefix"),
		Port:    text.Draw(t, "port"),
		Shelf:   rapid.Int32Range(-3, 3).Draw(t, "shelf"),
		Grid:    rapid.SliceOfN(rapid.SliceOfN(rapid.Int32(), 0, 3), 0, 3).Draw(t, "grid"),
		Counts:  rapid.MapOfN(text, rapid.Int32(), 0, 1).Draw(t, "counts"),
		Parcels: rapid.SliceOfN(parcels, 0, 3).Draw(t, "parcels"),
		Top:     rapid.Ptr(parcels, true).Draw(t, "top"),
	}
}

func someCrates(count int) []crate {
	crates := make([]crate, count)
	for i := range crates {
		crates[i] = rapid.Custom(drawCrate).Example(i)
	}
	return crates
}

func writtenByLibrary[Row any](rows []Row, options ...library.WriterOption) []byte {
	var file bytes.Buffer
	if err := library.Write(&file, rows, options...); err != nil {
		panic(err)
	}
	return file.Bytes()
}

func linesOf[Row any](rows []Row) []string {
	lines := make([]string, len(rows))
	for i, row := range rows {
		line, _ := json.Marshal(row)
		lines[i] = string(line)
	}
	return lines
}

func libraryCodecs() []compress.Codec {
	return []compress.Codec{
		&library.Uncompressed, &library.Snappy, &library.Gzip, &library.Zstd, &library.Brotli, &library.Lz4Raw,
	}
}

func TestReadWhatTheLibraryWrites(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		var crates []crate
		for _, c := range rapid.SliceOfN(rapid.Custom(drawCrate), 0, 12).Draw(r, "crates") {
			for range rapid.IntRange(1, 200).Draw(r, "times") {
				crates = append(crates, c)
			}
		}
		file := writtenByLibrary(crates,
			library.Compression(rapid.SampledFrom(libraryCodecs()[:2]).Draw(r, "codec")),
			library.DataPageVersion(rapid.IntRange(1, 2).Draw(r, "version")),
			library.PageBufferSize(rapid.IntRange(64, 20_000).Draw(r, "page")),
			library.MaxRowsPerRowGroup(rapid.Int64Range(50, 3000).Draw(r, "group")))
		formattest.CheckRows(r, formattest.ReadTable(t, Format(), file, formattest.Demand()), linesOf(crates)...)
	})
}

func TestReadPagesOfManySegments(t *testing.T) {
	type note struct {
		Text  string   `json:"text"  parquet:"text,plain"`
		Lines []string `json:"lines" parquet:"lines"`
	}
	notes := make([]note, 9000)
	for i := range notes {
		notes[i] = note{strings.Repeat(fmt.Sprint(i), i%600), strings.Fields(strings.Repeat("line ", i%40))}
	}
	want := linesOf(notes)
	for _, codec := range libraryCodecs() {
		file := writtenByLibrary(notes, library.Compression(codec), library.PageBufferSize(16<<20))
		formattest.CheckRows(t, formattest.ReadTable(t, Format(), file, formattest.Demand()), want...)
		formattest.CheckRows(t, formattest.ReadTable(t, withoutRoom(), file, formattest.Demand()), want...)
	}
}

func TestReadWithBorrowedDictionaries(t *testing.T) {
	// It has more columns than there are loans.
	type wide struct {
		A string   `json:"a" parquet:"a,dict"`
		B string   `json:"b" parquet:"b,dict"`
		C int64    `json:"c" parquet:"c,dict"`
		D float64  `json:"d" parquet:"d,dict"`
		E []string `json:"e" parquet:"e,dict"`
		F *string  `json:"f" parquet:"f,optional,dict"`
	}
	rows := make([]wide, 30_000)
	for i := range rows {
		text := fmt.Sprint("row ", i*7919%20_000)
		rows[i] = wide{text, text + "b", int64(i), float64(i) / 4, []string{text, "e"}, nil}
		if i%3 == 0 {
			rows[i].F = &text
		}
	}
	file := writtenByLibrary(rows, library.Compression(&library.Snappy), library.MaxRowsPerRowGroup(25_000))
	formattest.CheckRows(t, formattest.ReadTable(t, withoutRoom(), file, formattest.Demand()), linesOf(rows)...)
}

// withoutRoom returns the format with a reader that parks all that it can.
func withoutRoom() format.Format {
	cramped := Format()
	cramped.OpenBatches = func(file *io.SectionReader, d format.Demand, o format.Options) (format.Batches, error) {
		batches, err := openRows(file, d, o)
		if err == nil {
			batches.(*fileRows).shelf = newShelf(0)
		}
		return batches, err
	}
	return cramped
}

func TestReadWithoutRoomOrATemporaryFolder(t *testing.T) {
	crates := []crate{{Plain: strings.Repeat("x", 100_000), Port: strings.Repeat("y", 100_000)}}
	file := writtenByLibrary(crates, library.Compression(&library.Zstd))
	want := formattest.ReadTable(t, Format(), file, formattest.Demand()).Rows
	t.Setenv("TMPDIR", filepath.Join(t.TempDir(), "absent"))
	formattest.CheckRows(t, formattest.ReadTable(t, withoutRoom(), file, formattest.Demand()), want...)
}

func TestReadWideFileInFixedMemory(t *testing.T) {
	const columns, values, most = 200, 1000, 112 << 20
	schema := library.Group{}
	for i := range columns {
		schema[fmt.Sprint("plain", i)] = library.Encoded(library.String(), &library.Plain)
		schema[fmt.Sprint("coded", i)] = library.Encoded(library.String(), &library.RLEDictionary)
	}
	rows := make([]any, values)
	for i := range rows {
		text := fmt.Sprintf("%0400d", i)
		row := map[string]any{}
		for name := range schema {
			row[name] = text
		}
		rows[i] = row
	}
	file := writtenByLibrary(rows,
		library.NewSchema("wide", schema), library.Compression(&library.Lz4Raw), library.PageBufferSize(1<<20))

	before := liveBytes()
	section := io.NewSectionReader(bytes.NewReader(file), 0, int64(len(file)))
	batches, err := openRows(section, formattest.Demand(), format.Options{})
	if err != nil {
		t.Fatal(err)
	}
	all := make([]int, len(schema))
	for i := range all {
		all[i] = i
	}
	if _, err := batches.Next(t.Context(), all); err != nil {
		t.Fatal(err)
	}
	if held := liveBytes() - before; held > most {
		t.Errorf("the reader holds %d MiB", held>>20)
	}
	if err := batches.Close(); err != nil {
		t.Error(err)
	}
}

func liveBytes() int64 {
	runtime.GC()
	runtime.GC() // which empties the pools
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	return int64(memory.HeapAlloc)
}

func TestReadOnlyWhatIsNeeded(t *testing.T) {
	file := writtenByLibrary([]crate{{ID: 7, Top: &parcel{Tags: []string{"x"}}}, {ID: 8}})
	cases := []struct{ paths, first, second string }{
		{"id top.tags", `{"id":7,"top":{"tags":["x"]}}`, `{"id":8,"top":null}`},
		{"top top.tags", `{"top":{"code":null,"tags":["x"]}}`, `{"top":null}`},
		{"top.tasg", `{"top":{"code":null,"tags":["x"]}}`, `{"top":null}`},
		{"nothing", `{}`, `{}`},
	}
	for _, c := range cases {
		demand := formattest.Demand(strings.Fields(c.paths)...)
		formattest.CheckRows(t, formattest.ReadTable(t, Format(), file, demand), c.first, c.second)
	}
}

func TestReadDescribesColumns(t *testing.T) {
	type row struct {
		Price int64             `parquet:"price,decimal(2:12)"`
		Count uint64            `parquet:"count"`
		Local int64             `parquet:"local,timestamp(microsecond:local)"`
		Sizes []float32         `parquet:"sizes,list"`
		Blobs map[string][]byte `parquet:"blobs"`
		Due   struct {
			Day int32 `parquet:"day,date"`
		} `parquet:"due"`
	}
	day := format.Column{Name: "day", Type: value.StringType, Calendar: format.Date}
	want := []format.Column{
		{Name: "price", Type: value.NumberType, Precision: 12, Scale: 2},
		{Name: "count", Type: value.NumberType, Precision: 20},
		{Name: "local", Type: value.TimeType, Calendar: format.Instant, IsLocal: true},
		{Name: "sizes", Type: value.ListType, Item: &format.Column{Name: "element", Type: value.FloatType}},
		{Name: "blobs", Type: value.ObjectType, Item: &format.Column{Name: "value", Type: value.BytesType}},
		{Name: "due", Type: value.ObjectType, Fields: []format.Column{day}},
	}
	got := formattest.ReadTable(t, Format(), writtenByLibrary([]row{}), formattest.Demand())
	if diff := cmp.Diff(formattest.Table{Columns: want}, got); diff != "" {
		t.Error(diff)
	}
}

func TestReadRejectsARowPastTheLimits(t *testing.T) {
	long := crate{Parcels: []parcel{{Tags: []string{strings.Repeat("x", 2<<20)}}}}
	many := crate{Grid: [][]int32{make([]int32, 120_000)}}
	got := formattest.ReadTable(t, Format(), writtenByLibrary([]crate{long, many, {}}), formattest.Demand())
	messages := strings.Join(got.Rejected, "\n")
	namesBoth := strings.Contains(messages, "larger than 1MiB") && strings.Contains(messages, "100000 values")
	if len(got.Rows) != 1 || !namesBoth {
		t.Errorf("got %d rows, rejected %q, failure %q", len(got.Rows), messages, got.Failure)
	}
}

func TestReadNeverTakesACutFileForWhole(t *testing.T) {
	file := writtenByLibrary(someCrates(3))
	for length := range file {
		got := formattest.ReadTable(t, Format(), file[:length], formattest.Demand())
		if !strings.Contains(got.Failure, "is cut off") {
			t.Fatalf("%d bytes give %q", length, got.Failure)
		}
	}
}

func TestReadRowsAllocateNothing(t *testing.T) {
	formattest.CheckRowAllocations(t, Format(), writtenByLibrary(someCrates(100)))
}

func TestDetectLeavesTextAlone(t *testing.T) {
	cases := map[string]bool{"PAR1\x15\x04": true, "PARE.\x00": true, "PAR1,PAR2\n": false, "PARE\n1": false}
	for head, want := range cases {
		if got := detect(format.Head{Raw: head}) == format.Signature; got != want {
			t.Errorf("%q: got %v", head, got)
		}
	}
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
	for version := 1; version <= 2; version++ {
		f.Add(writtenByLibrary([]parcel{{new(int64(1)), []string{"a", "b"}}, {}}, library.DataPageVersion(version)))
	}
	f.Add(variantFile(variantNames, "\x00").bytes())
	f.Fuzz(func(t *testing.T, file []byte) {
		checkWellFormed(t, formattest.ReadTable(t, Format(), file, formattest.Demand()))
	})
}
