package format

import (
	"github.com/evmap/evmap/pkg/internal/data/path"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// Sheet is a part of a typed input whose header names its columns. A path finds
// one of those as it does in CSV, and a cell that is Missing is no field of its row.
type Sheet struct {
	Name    string
	Columns []Column
}

// SheetBatch is a Batch with columns of its own. Its input has none, and all of them are read.
type SheetBatch interface {
	Batch
	// Sheet returns the same pointer for batches that have the same columns.
	Sheet() *Sheet
}

// InSheet returns a message about a sheet.
func InSheet(name, text string) string { return "sheet " + message.Quote(name) + ": " + text }

// SheetOf returns the sheet of a batch, or nil.
func SheetOf(batch Batch) *Sheet {
	if of, ok := batch.(SheetBatch); ok {
		return of.Sheet()
	}
	return nil
}

// NewSheetRows is [NewRows] for the batches of a sheet.
func NewSheetRows(arena *value.Arena, sheet *Sheet, demand Demand) *Rows {
	r := NewRows(arena, sheet.Columns, demand)
	r.inSheet = true
	r.copies = nil
	r.picks = nil
	r.wanted = nil
	index := path.NewIndex(r.fields)
	isPicked := make([]bool, len(sheet.Columns))
	for slot, node := range demand.Fields.Paths {
		if column := index.Find(node.Dotted()); column >= 0 {
			r.copies = append(r.copies, slotCopy{column, slot})
			isPicked[column] = true
		}
	}
	for column := range sheet.Columns {
		if isPicked[column] || demand.WantsWhole() {
			r.wanted = append(r.wanted, column)
		}
	}
	return r
}

// wholeOfSheet returns the row as an object.
func (r *Rows) wholeOfSheet() value.Value {
	mark := r.arena.Mark()
	for column, cell := range r.cells {
		if cell.Kind() != value.Missing {
			r.arena.Push(r.fields[column].Key, cell)
		}
	}
	return r.arena.Object(mark).With(value.Flat)
}
