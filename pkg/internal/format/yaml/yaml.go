// Package yaml reads and writes YAML documents.
package yaml

import "github.com/evmap/evmap/pkg/internal/format"

// Format returns the format's row of the table.
func Format() format.Format {
	return format.Format{Name: "yaml"}
}
