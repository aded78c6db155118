// Package avro reads and writes Avro files.
package avro

import (
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/typed"
)

// Format returns the format's row of the table.
func Format() format.Format {
	return format.Format{
		Name:        "avro",
		Extensions:  []string{".avro"},
		Extension:   ".avro",
		Binary:      true,
		Detect:      detect,
		OpenBatches: openRows,
		Typed:       true,
		NewWriter:   newWriter,
		WriteOptions: []format.Option{
			typed.CompressionOption("gzip"), // as deflate, the one codec that every reader has
			{
				Name: format.SchemaOption, Otherwise: "one that fits all events",
				Help: "The file of an Avro schema, or its JSON text. An event that does not fit it is rejected.",
			},
		},
	}
}
