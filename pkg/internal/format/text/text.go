// Package text reads lines, with or without a regular expression to name their
// parts, and writes templates.
package text

import "github.com/evmap/evmap/pkg/internal/format"

// Format declares text.
func Format() format.Format {
	return format.Format{
		Name:      "text",
		Extension: ".txt",
		ReadOptions: []format.Option{
			{Name: "pattern", Help: "A regular expression whose named groups become fields. A line that does not match is rejected."},
			format.InferOption(),
		},
		WriteOptions: []format.Option{
			{Name: "separator", Help: "A line to put between events."},
		},
		NewReader: newReader,
		NewWriter: newWriter,
	}
}
