package parquet

import (
	"bytes"
	"cmp"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	library "github.com/parquet-go/parquet-go"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/formattest"
)

// measurement has columns that do not compress, that have a dictionary which grows, and that have gaps.
type measurement struct {
	Noise float64 `parquet:"noise"`
	Level *int64  `parquet:"level,optional"`
	Name  string  `parquet:"name"`
	Place string  `parquet:"place"`
}

func drawMeasurements(count int) []measurement {
	random := rand.New(rand.NewPCG(1, 2))
	rows := make([]measurement, count)
	for i := range rows {
		rows[i].Noise = random.Float64()
		rows[i].Name = fmt.Sprintf("%x", random.Uint64()>>random.IntN(64))
		rows[i].Place = fmt.Sprint(random.IntN(1 + i/4))
		if i%100 > 0 {
			rows[i].Level = new(random.Int64N(int64(1+i/4)) << 32)
		}
	}
	return rows
}

func written(t *testing.T, rows []measurement) []byte {
	layout := formattest.Layout("noise", "level", "name", "place")
	for i, declared := range []value.Type{value.DoubleType, value.IntType, value.StringType, value.StringType} {
		layout.Shape.Fields[i].Type = declared
	}
	writer, err := newWriter(layout, format.Options{})
	if err != nil {
		t.Fatal(err)
	}
	encoder := writer.NewEncoder(new(value.Arena))
	var block []byte
	for _, row := range rows {
		holes := []value.Value{
			value.NewNumber(fmt.Sprint(row.Noise)), {}, value.NewString(row.Name), value.NewString(row.Place),
		}
		if row.Level != nil {
			holes[1] = value.NewNumber(fmt.Sprint(*row.Level))
		}
		block, err = encoder.Append(block, &format.Record{Holes: holes})
		if err != nil {
			t.Fatal(err)
		}
	}
	var file bytes.Buffer
	sink := writer.Open(format.Target{Writer: &file})
	if err := cmp.Or(sink.Write(block), sink.Close(true)); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func TestTheLibraryReadsLargeColumnsAndTheirBounds(t *testing.T) {
	want := drawMeasurements(60_000)
	file := written(t, want)
	got, err := library.Read[measurement](bytes.NewReader(file), int64(len(file)))
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Fatalf("%d rows are read, with %v, and differ", len(got), err)
	}

	opened, _ := library.OpenFile(bytes.NewReader(file), int64(len(file)))
	columns := opened.Metadata().RowGroups[0].Columns
	byName := func(a, b measurement) int { return cmp.Compare(a.Name, b.Name) }
	names := columns[2].MetaData.Statistics
	least, greatest := slices.MinFunc(want, byName).Name, slices.MaxFunc(want, byName).Name
	if string(names.MinValue) != least || string(names.MaxValue) != greatest {
		t.Errorf("the names are from %s to %s, want %s to %s", names.MinValue, names.MaxValue, least, greatest)
	}
	for i, hasDictionary := range []bool{false, true, false, true} {
		if column := &columns[i].MetaData; (column.DictionaryPageOffset > 0) != hasDictionary {
			t.Errorf("%s has its dictionary at %d", column.PathInSchema, column.DictionaryPageOffset)
		}
	}
	if nulls := columns[1].MetaData.Statistics.NullCount; nulls != 600 {
		t.Errorf("%d levels are null, want 600", nulls)
	}
}
