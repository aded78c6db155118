package formattest

import (
	"bytes"
	"errors"
	"io"
	"testing"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
)

// Table is what has been read from a typed file.
type Table struct {
	Columns  []format.Column
	Rows     []string // as JSON, with the columns that were read
	Rejected []string // messages
	Failure  string   // why the file could not be read to its end
}

// mostRows is where ReadTable stops, since a small file can have any number.
const mostRows = 200_000

// ReadTable reads a typed file. It asks for each row twice, and fails the test if that gives two results.
func ReadTable(t testing.TB, f format.Format, file []byte, demand format.Demand) Table {
	t.Helper()
	batches, err := openBatches(f, file, demand)
	if err != nil {
		return Table{Failure: err.Error()}
	}
	defer batches.Close() //nolint:errcheck // it was only read
	table := Table{Columns: batches.Columns()}
	arena := &value.Arena{Limits: value.Limits{Values: 100_000, Text: 16 << 20}}
	rows := format.NewRows(arena, table.Columns, demand)
	cursor := format.NewCursor(arena, demand)
	wanted := format.WantedColumns(table.Columns, demand)
	for table.Failure == "" && len(table.Rows)+len(table.Rejected) < mostRows {
		batch, err := batches.Next(t.Context(), wanted)
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			table.Failure = err.Error()
			break
		}
		cursor.Read(rows, batch)
		table.addRows(t, arena, cursor, rows)
		batch.Release()
	}
	return table
}

func openBatches(f format.Format, file []byte, demand format.Demand) (format.Batches, error) {
	return f.OpenBatches(io.NewSectionReader(bytes.NewReader(file), 0, int64(len(file))), demand, Options())
}

func (table *Table) addRows(t testing.TB, arena *value.Arena, cursor *format.Cursor, rows *format.Rows) {
	for found := cursor.Next(); found != format.FoundEnd; found = cursor.Next() {
		switch {
		case cursor.Failed():
			table.Failure = cursor.Problem.Message
		case found == format.FoundProblem:
			table.Rejected = append(table.Rejected, cursor.Problem.Message)
		default:
			first := string(arena.AppendJSON(nil, cursor.Event.Value))
			again := string(value.Bytes(rows.JSON()))
			if cursor.Event.Value.Kind() != value.Missing && first != again {
				t.Fatalf("a row is %s, and then %s", first, again)
			}
			table.Rows = append(table.Rows, again)
		}
	}
}

// CheckRowAllocations fails the test if the rows of a file's first batch cost any allocation the second time.
func CheckRowAllocations(t *testing.T, f format.Format, file []byte) {
	t.Helper()
	demand := Demand()
	batches, err := openBatches(f, file, demand)
	if err != nil {
		t.Fatal(err)
	}
	defer batches.Close() //nolint:errcheck // it was only read
	batch, err := batches.Next(t.Context(), format.WantedColumns(batches.Columns(), demand))
	if err != nil {
		t.Fatal(err)
	}
	if err := batches.Close(); err != nil { // so that nothing goes on beside the count
		t.Fatal(err)
	}
	arena := new(value.Arena)
	rows := format.NewRows(arena, batches.Columns(), demand)
	cursor := format.NewCursor(arena, demand)
	events := 0
	allocations := testing.AllocsPerRun(10, func() {
		cursor.Read(rows, batch)
		for events = 0; cursor.Next() == format.FoundEvent; {
			events++
		}
	})
	if allocations > 0 || events != batch.Len() {
		t.Errorf("%d of %d rows took %v allocations", events, batch.Len(), allocations)
	}
}

// CheckRows fails the test unless a table is whole and has just these rows.
func CheckRows(t interface{ Fatalf(string, ...any) }, got Table, want ...string) {
	if got.Failure != "" || got.Rejected != nil || len(got.Rows) != len(want) {
		t.Fatalf("got %d rows of %d; failure %q, rejected %q", len(got.Rows), len(want), got.Failure, got.Rejected)
	}
	for i, row := range got.Rows {
		if row != want[i] {
			t.Fatalf("row %d is\n%.500s, want\n%.500s", i+1, row, want[i])
		}
	}
}
