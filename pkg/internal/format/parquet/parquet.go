// Package parquet reads and writes Parquet files.
package parquet

import (
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/typed"
)

// Format returns the format's row of the table.
func Format() format.Format {
	return format.Format{
		Name:         "parquet",
		Extensions:   []string{".parquet"},
		Extension:    ".parquet",
		Binary:       true,
		Detect:       detect,
		OpenBatches:  openRows,
		Typed:        true,
		NewWriter:    newWriter,
		WriteOptions: []format.Option{typed.CompressionOption("snappy")},
	}
}
