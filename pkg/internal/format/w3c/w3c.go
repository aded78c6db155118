// Package w3c reads logs that name their fields in a #Fields line.
package w3c

import "github.com/evmap/evmap/pkg/internal/format"

// Format returns the format's row of the table.
func Format() format.Format {
	return format.Format{Name: "w3c"}
}
