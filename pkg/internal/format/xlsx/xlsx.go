// Package xlsx reads and writes Excel workbooks.
package xlsx

import "github.com/evmap/evmap/pkg/internal/format"

// Format returns the format's row of the table.
func Format() format.Format {
	return format.Format{Name: "xlsx"}
}
