// Package xml reads and writes XML: one document of any size, or many in a row.
// It never opens anything that a document names, and expands no declared entity.
package xml

import (
	"slices"

	"github.com/evmap/evmap/pkg/internal/data/path"
	"github.com/evmap/evmap/pkg/internal/format"
)

// Format declares XML.
func Format() format.Format {
	return format.Format{
		Name:         "xml",
		Extensions:   []string{".xml"},
		Extension:    ".xml",
		ReadOptions:  readOptions(),
		WriteOptions: writeOptions(),
		NewReader:    newReader,
		NewWriter:    newWriter,
		Streams: func(each path.Pattern) bool {
			return !slices.ContainsFunc(each, func(step path.Step) bool { return step.Values })
		},
	}
}
