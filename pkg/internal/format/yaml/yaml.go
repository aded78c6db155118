// Package yaml reads and writes YAML documents.
//
// The library parses. This package finds by their lines the pieces that it can
// be given one at a time, and turns its nodes into values.
package yaml

import "github.com/evmap/evmap/pkg/internal/format"

// Format returns the format's row of the table.
func Format() format.Format {
	return format.Format{
		Name:       "yaml",
		Extensions: []string{".yaml", ".yml"},
		Extension:  ".yaml",

		Detect:    detect,
		NewReader: newReader,

		NewWriter: newWriter,
		Appending: format.AppendsAsItIs,
	}
}
