package parquet

import (
	"encoding/binary"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	meta "github.com/parquet-go/parquet-go/format"

	"github.com/evmap/evmap/pkg/internal/format/formattest"
)

// handmade is a file of one row group, with one page for each leaf, in layouts that no library writes any more.
type handmade struct {
	rows   int64
	schema []meta.SchemaElement // below one root with one child
	pages  []handmadePage
}

type handmadePage struct {
	repetitions, definitions []byte
	values                   []byte
	alter                    func(*meta.PageHeader, *meta.ColumnMetaData)
}

func groupNamed(name string, how meta.FieldRepetitionType, children int32) meta.SchemaElement {
	return meta.SchemaElement{Name: name, RepetitionType: thrift.New(how), NumChildren: thrift.New(children)}
}

func leafNamed(name string, how meta.FieldRepetitionType, physical meta.Type) meta.SchemaElement {
	return meta.SchemaElement{Name: name, RepetitionType: thrift.New(how), Type: thrift.New(physical)}
}

func converted(e meta.SchemaElement, to deprecated.ConvertedType) meta.SchemaElement {
	e.ConvertedType = thrift.New(to)
	return e
}

func littleEndian(numbers any) []byte {
	data, _ := binary.Append(nil, binary.LittleEndian, numbers)
	return data
}

func int32s(numbers ...int32) []byte { return littleEndian(numbers) }

func byteArrays(texts ...string) (data []byte) {
	for _, text := range texts {
		data = slices.Concat(data, int32s(int32(len(text))), []byte(text))
	}
	return data
}

// runsOf gives each level a run of its own.
func runsOf(levels []byte) []byte {
	if levels == nil {
		return nil
	}
	runs := int32s(int32(2 * len(levels)))
	for _, level := range levels {
		runs = append(runs, 1<<1, level)
	}
	return runs
}

func (h handmade) bytes() []byte {
	var protocol thrift.CompactProtocol
	file := []byte(plainMark)
	group := meta.RowGroup{NumRows: h.rows}
	for _, page := range h.pages {
		body := slices.Concat(runsOf(page.repetitions), runsOf(page.definitions), page.values)
		entries := max(h.rows, int64(len(page.definitions)))
		header := meta.PageHeader{UncompressedPageSize: int32(len(body)), CompressedPageSize: int32(len(body))}
		header.DataPageHeader = thrift.New(meta.DataPageHeader{
			NumValues: int32(entries), RepetitionLevelEncoding: meta.RLE, DefinitionLevelEncoding: meta.RLE,
		})
		chunk := meta.ColumnMetaData{NumValues: entries, DataPageOffset: int64(len(file))}
		if page.alter != nil {
			page.alter(&header, &chunk)
		}
		encoded, _ := thrift.Marshal(&protocol, &header)
		file = slices.Concat(file, encoded, body)
		group.Columns = append(group.Columns, meta.ColumnChunk{MetaData: chunk})
	}
	schema := slices.Insert(h.schema, 0, groupNamed("root", meta.Required, 1))
	encoded, _ := thrift.Marshal(&protocol, &meta.FileMetaData{Schema: schema, RowGroups: []meta.RowGroup{group}})
	return slices.Concat(file, encoded, int32s(int32(len(encoded))), []byte(plainMark))
}

func (h handmade) read(t *testing.T) formattest.Table {
	return formattest.ReadTable(t, Format(), h.bytes(), formattest.Demand())
}

func oneLeaf(e meta.SchemaElement, rows int64, values []byte) handmade {
	return handmade{rows, []meta.SchemaElement{e}, []handmadePage{{values: values}}}
}

func TestReadOldListsAndMaps(t *testing.T) {
	list := converted(groupNamed("a", meta.Required, 1), deprecated.List)
	n := leafNamed("n", meta.Required, meta.Int32)
	manyN := leafNamed("n", meta.Repeated, meta.Int32)
	page := handmadePage{repetitions: []byte{0, 1, 0}, definitions: []byte{1, 1, 0}, values: int32s(1, 2)}
	cases := []struct {
		schema []meta.SchemaElement
		want   string
	}{
		{[]meta.SchemaElement{leafNamed("a", meta.Repeated, meta.Int32)}, `[1,2]`},
		{[]meta.SchemaElement{groupNamed("a", meta.Repeated, 1), n}, `[{"n":1},{"n":2}]`},
		{[]meta.SchemaElement{list, manyN}, `[1,2]`},
		{[]meta.SchemaElement{list, groupNamed("bag", meta.Repeated, 1), n}, `[1,2]`},
		{[]meta.SchemaElement{list, groupNamed("array", meta.Repeated, 1), n}, `[{"n":1},{"n":2}]`},
		{[]meta.SchemaElement{list, groupNamed("a_tuple", meta.Repeated, 1), n}, `[{"n":1},{"n":2}]`},
		{[]meta.SchemaElement{converted(list, deprecated.Map), groupNamed("map", meta.Repeated, 1), n}, `[1,2]`},
	}
	for _, c := range cases {
		got := handmade{2, c.schema, []handmadePage{page}}.read(t)
		formattest.CheckRows(t, got, `{"a":`+c.want+`}`, `{"a":[]}`)
	}
	pairs := []meta.SchemaElement{converted(list, deprecated.MapKeyValue), groupNamed("map", meta.Repeated, 2), n, n}
	formattest.CheckRows(t, handmade{2, pairs, []handmadePage{page, page}}.read(t), `{"a":{"1":1,"2":2}}`, `{"a":{}}`)
	pairs[0] = list
	got := handmade{2, pairs, []handmadePage{page, page}}.read(t)
	formattest.CheckRows(t, got, `{"a":[{"n":1,"n_2":1},{"n":2,"n_2":2}]}`, `{"a":[]}`)
}

func TestReadOldTypes(t *testing.T) {
	short, long := leafNamed("a", meta.Required, meta.Int32), leafNamed("a", meta.Required, meta.Int64)
	blob := leafNamed("a", meta.Required, meta.ByteArray)
	decimal := converted(blob, deprecated.Decimal)
	decimal.Scale = thrift.New[int32](2)
	interval := converted(leafNamed("a", meta.Required, meta.FixedLenByteArray), deprecated.Interval)
	interval.TypeLength = thrift.New[int32](12)
	cases := []struct {
		element meta.SchemaElement
		value   []byte
		want    string
	}{
		{converted(short, deprecated.Uint32), int32s(-1), `4294967295`},
		{converted(long, deprecated.Uint64), int32s(-1, -1), `18446744073709551615`},
		{converted(short, deprecated.Date), int32s(-1), `"1969-12-31"`},
		{converted(short, deprecated.TimeMillis), int32s(1500), `"00:00:01.5"`},
		{converted(long, deprecated.TimestampMicros), int32s(1, 0), `"1970-01-01T00:00:00.000001Z"`},
		{leafNamed("a", meta.Required, meta.Int96), int32s(1, 0, 2440589), `"1970-01-02T00:00:00.000000001Z"`},
		{leafNamed("a", meta.Required, meta.Int96), int32s(0, 0, 1721426), `"0001-01-01T00:00:00Z"`},
		{blob, byteArrays("tea"), `"dGVh"`},
		{converted(blob, deprecated.Enum), byteArrays("tea"), `"tea"`},
		{converted(blob, deprecated.Json), byteArrays(`{"n": 1.50}`), `{"n":1.50}`},
		{decimal, byteArrays("\xff\x38"), `-2.00`},
		{interval, int32s(1, 2, 3000), `"P1M2DT3S"`},
	}
	for _, c := range cases {
		formattest.CheckRows(t, oneLeaf(c.element, 1, c.value).read(t), `{"a":`+c.want+`}`)
	}
}

func TestReadLevelsInTheirOldestEncoding(t *testing.T) {
	schema := []meta.SchemaElement{groupNamed("a", meta.Optional, 1), leafNamed("n", meta.Optional, meta.Int32)}
	page := handmadePage{values: slices.Concat([]byte{0b10_01_00_00}, int32s(7))}
	page.alter = func(h *meta.PageHeader, _ *meta.ColumnMetaData) {
		h.DataPageHeader.V.DefinitionLevelEncoding = meta.BitPacked
	}
	got := handmade{3, schema, []handmadePage{page}}.read(t)
	formattest.CheckRows(t, got, `{"a":{"n":7}}`, `{"a":{"n":null}}`, `{"a":null}`)
}

func TestReadRejectsOnlyTheRowWithBadText(t *testing.T) {
	text := converted(leafNamed("a", meta.Required, meta.ByteArray), deprecated.UTF8)
	got := oneLeaf(text, 4, byteArrays("ok", "\xc3", "\xa4", "ä")).read(t)
	wantRejected := []string{"a: the text is not UTF-8", "a: the text is not UTF-8"}
	if !slices.Equal(got.Rows, []string{`{"a":"ok"}`, `{"a":"ä"}`}) || !slices.Equal(got.Rejected, wantRejected) {
		t.Errorf("got %q, rejected %q", got.Rows, got.Rejected)
	}
}

// variantNames is the metadata of the keys a and b.
const variantNames = "\x01\x02\x00\x01\x02ab"

func variantFile(names, encoded string) handmade {
	variant := groupNamed("v", meta.Required, 2)
	variant.LogicalType.Value = new(meta.VariantType)
	schema := []meta.SchemaElement{
		variant,
		leafNamed(namesField, meta.Required, meta.ByteArray),
		leafNamed(encodedField, meta.Required, meta.ByteArray),
	}
	return handmade{1, schema, []handmadePage{{values: byteArrays(names)}, {values: byteArrays(encoded)}}}
}

func variantCases() map[string]string {
	return map[string]string{
		"\x00":                                 `null`,
		"\x10\xfe\xff":                         `-2`,
		"\x20\x02\xc6\x07\x00\x00":             `19.90`,
		"\x2c\x01\x00\x00\x00":                 `"1970-01-02"`,
		"\x3c\x01\x00\x00\x00\xff":             `"/w=="`,
		"\x03\x02\x00\x01\x03\x04\x05x":        `[true,"x"]`,
		"\x02\x02\x00\x01\x01\x00\x02\x08\x00": `{"a":null,"b":false}`,
	}
}

func TestReadVariants(t *testing.T) {
	for encoded, want := range variantCases() {
		formattest.CheckRows(t, variantFile(variantNames, encoded).read(t), `{"v":`+want+`}`)
		if got := variantFile(variantNames, encoded[:len(encoded)-1]).read(t); len(got.Rejected) != 1 {
			t.Errorf("%s without its last byte gives %q", want, got.Rows)
		}
	}
}

func TestReadShreddedVariant(t *testing.T) {
	file := variantFile(variantNames, "\x02\x01\x00\x00\x01\x04")
	file.schema[0].NumChildren.V++
	file.schema = append(file.schema, groupNamed(shreddedField, meta.Required, 1),
		groupNamed("b", meta.Required, 1), leafNamed(shreddedField, meta.Required, meta.Int32))
	file.pages = append(file.pages, handmadePage{values: int32s(7)})
	formattest.CheckRows(t, file.read(t), `{"v":{"a":true,"b":7}}`)
}

func FuzzReadVariant(f *testing.F) {
	for encoded := range variantCases() {
		f.Add(variantNames, encoded)
	}
	f.Fuzz(func(t *testing.T, names, encoded string) {
		got := variantFile(names, encoded).read(t)
		if len(got.Rows)+len(got.Rejected) != 1 {
			t.Fatalf("the row is lost: %s", got.Failure)
		}
		checkWellFormed(t, got)
	})
}

func TestReadTrustsNoClaim(t *testing.T) {
	type header = *meta.PageHeader
	type chunk = *meta.ColumnMetaData
	cases := map[string]func(header, chunk){
		"larger than 256MiB": func(h header, c chunk) {
			h.UncompressedPageSize = 1 << 30
			c.Codec = meta.Lz4Raw
		},
		"more rows than": func(h header, c chunk) {
			h.DataPageHeader.V.NumValues = 3
			c.NumValues = 3
		},
		"compression is broken": func(_ header, c chunk) { c.Codec = meta.Snappy },
		"size that it cannot":   func(h header, _ chunk) { h.CompressedPageSize = 1 << 30 },
		"more values than":      func(h header, _ chunk) { h.DataPageHeader.V.NumValues = 1 << 30 },
		"its checksum":          func(h header, _ chunk) { h.CRC = 1 },
		"outside the file":      func(_ header, c chunk) { c.DataPageOffset = 1 << 40 },
		"fewer rows than":       func(_ header, c chunk) { c.NumValues = 1 },
		"not in the dictionary": func(h header, _ chunk) { h.DataPageHeader.V.Encoding = meta.RLEDictionary },
		"encoding number 99":    func(h header, _ chunk) { h.DataPageHeader.V.Encoding = 99 },
		"cannot read LZO":       func(_ header, c chunk) { c.Codec = meta.LZO },
		"ends too soon":         func(h header, _ chunk) { h.CompressedPageSize = 6 },
	}
	for want, alter := range cases {
		file := oneLeaf(leafNamed("a", meta.Required, meta.Int32), 2, int32s(0x010401, 2, 3))
		file.pages[0].alter = alter
		if got := file.read(t); !strings.Contains(got.Failure, want) || got.Rows != nil {
			t.Errorf("got %q and %q, want %q", got.Rows, got.Failure, want)
		}
	}
}

func TestReadRefusesLeavesOfDifferentShapes(t *testing.T) {
	n := leafNamed("n", meta.Required, meta.Int32)
	two := handmadePage{repetitions: []byte{0, 1}, definitions: []byte{1, 1}, values: int32s(1, 2)}
	one := handmadePage{repetitions: []byte{0}, definitions: []byte{1}, values: int32s(1)}
	for _, pages := range [][]handmadePage{{one, two}, {two, one}} {
		got := handmade{1, []meta.SchemaElement{groupNamed("a", meta.Repeated, 2), n, n}, pages}.read(t)
		if !strings.Contains(got.Failure, "is damaged") {
			t.Errorf("got %q and %q", got.Rows, got.Failure)
		}
	}
}

func TestReadNamesWhatIsWrongWithAFooter(t *testing.T) {
	ending := func(footer string) string { return footer + string(int32s(int32(len(footer)))) + plainMark }
	cases := map[string]string{
		"id,name\n":                                     "no Parquet file",
		"PARE\x00\x00\x00\x00PARE":                      "is encrypted",
		"PAR1\xff\xff\xff\x7fPAR1":                      "longer than the file",
		"PAR1" + ending("\x29\xfc\xff\xff\xff\x07"):     "its structure is broken",
		"PAR1" + ending(strings.Repeat("\x1c", 99)):     "its structure is broken",
		"PAR1" + ending("\x29\x0c\x29\x0c\x4c\x00\x00"): "is encrypted",
	}
	for file, want := range cases {
		got := formattest.ReadTable(t, Format(), []byte(file), formattest.Demand())
		if !strings.Contains(got.Failure, want) {
			t.Errorf("%q: got %q, want %q", file, got.Failure, want)
		}
	}
}

// FuzzReadPage gets past the sums and sizes that stop most changes to a whole file.
func FuzzReadPage(f *testing.F) {
	const deltas = "\x80\x01\x04\x03\x02\x00\x01\x00\x00\x00\x02\x00\x00\x00"
	f.Add(uint8(meta.Int32), uint8(meta.DeltaBinaryPacked), uint8(meta.Required), []byte(deltas))
	f.Add(uint8(meta.ByteArray), uint8(meta.DeltaByteArray), uint8(meta.Required), []byte(deltas+deltas+"abcdef"))
	f.Add(uint8(meta.ByteArray), uint8(meta.Plain), uint8(meta.Required), byteArrays("a", "", "bc"))
	bools := slices.Concat(runsOf([]byte{1, 0, 1}), runsOf([]byte{1, 0}))
	f.Add(uint8(meta.Boolean), uint8(meta.RLE), uint8(meta.Optional), bools)
	f.Add(uint8(meta.Float), uint8(meta.ByteStreamSplit), uint8(meta.Repeated), runsOf([]byte{0, 0, 0}))
	f.Fuzz(func(t *testing.T, physical, encoding, how uint8, body []byte) {
		e := leafNamed("a", meta.FieldRepetitionType(how%3), meta.Type(physical%8))
		e.TypeLength = thrift.New[int32](2)
		file := oneLeaf(converted(e, deprecated.ConvertedType(physical/8)), 3, body)
		file.pages[0].alter = func(h *meta.PageHeader, _ *meta.ColumnMetaData) {
			h.DataPageHeader.V.Encoding = meta.Encoding(encoding % 10)
		}
		checkWellFormed(t, file.read(t))
	})
}
