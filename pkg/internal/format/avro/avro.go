// Package avro reads and writes Avro files.
package avro

import "github.com/evmap/evmap/pkg/internal/format"

// Format returns the format's row of the table.
func Format() format.Format {
	f := format.Format{Name: "avro", Extensions: []string{".avro"}, Extension: ".avro", Binary: true}
	declareReading(&f)
	declareWriting(&f)
	return f
}
