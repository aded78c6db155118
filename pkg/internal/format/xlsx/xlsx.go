// Package xlsx reads and writes Excel workbooks: zip archives of XML parts, as ECMA-376 describes them.
package xlsx

import (
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/grid"
)

// What a sheet holds.
const (
	mostRows       = 1 << 20
	mostColumns    = 1 << 14
	mostCharacters = 1<<15 - 1 // in a cell, counted in UTF-16
)

// Format returns the format's row of the table.
func Format() format.Format {
	return format.Format{
		Name:       "xlsx",
		Extensions: []string{".xlsx", ".xlsm"},
		Extension:  ".xlsx",
		Binary:     true,

		ReadOptions:  declareReadOptions(),
		Detect:       detect,
		OpenBatches:  open,
		HasHeaderRow: true,

		WriteOptions: declareWriteOptions(),
		NewWriter:    newWriter,
		Typed:        true,
	}
}

func declareReadOptions() []format.Option {
	return []format.Option{
		{
			Name: "sheet", Values: []string{allSheets},
			Otherwise: "the only visible one that has data, or has the mapping's columns",
			Help:      "The sheet to read, or * for all, which $sheet tells apart.",
		},
		grid.HeaderOption(),
		grid.ColumnsOption(),
		{Name: "skip", Type: format.Count, Default: "0", Help: "Rows to skip ahead of the header, empty or not."},
		{Name: "footer", Type: format.Count, Default: "0", Help: "Rows to skip at the end. Empty ones do not count."},
		{
			Name: "empty-rows", Type: format.Choice, Values: []string{"skip", "keep"}, Default: "skip",
			Help: "keep makes an event of each empty row that has data below it.",
		},
		{Name: "null", Help: "Text that is read as null."},
		{Name: "trim", Type: format.Switch, Default: "false", Help: "Remove blanks around text."},
	}
}

func declareWriteOptions() []format.Option {
	return []format.Option{
		{Name: "sheet", Default: "Sheet1", Help: "The name of the sheet."},
		{Name: "header", Type: format.Switch, Default: "true", Help: "Write the names of the columns first."},
		grid.MaxColumnsOption(),
	}
}
