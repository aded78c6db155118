// Package parquet reads and writes Parquet files.
package parquet

import "github.com/evmap/evmap/pkg/internal/format"

// Format returns the format's row of the table.
func Format() format.Format {
	f := format.Format{Name: "parquet", Extensions: []string{".parquet"}, Extension: ".parquet", Binary: true}
	declareReading(&f)
	declareWriting(&f)
	return f
}
