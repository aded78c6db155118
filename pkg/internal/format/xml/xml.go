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
		Name:       "xml",
		Extensions: []string{".xml"},
		Extension:  ".xml",
		ReadOptions: []format.Option{
			format.InferOption(),
			{Name: "lists", Type: format.Names, Help: "Element names that are always lists, even where there is one."},
		},
		WriteOptions: []format.Option{
			{Name: "root", Default: "root", Help: "The element around all events. A template has none unless this is given."},
			{Name: "item", Default: "event", Help: "The element around each event."},
			{Name: "indent", Type: format.Count, Default: "0", Help: "Indent by this many spaces a level."},
			{Name: "wrap", Type: format.Switch, Default: "true", Help: "Write the root element."},
			{Name: "declaration", Type: format.Switch, Default: "false", Help: "Begin with an XML declaration. An encoding other than UTF-8 always has one."},
		},
		NewReader: newReader,
		NewWriter: newWriter,
		Streams: func(each path.Pattern) bool {
			return !slices.ContainsFunc(each, func(step path.Step) bool { return step.Values })
		},
	}
}
