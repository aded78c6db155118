// Package json reads and writes JSON: lines, concatenated or indented values,
// and arrays of any size.
package json

import (
	"slices"

	"github.com/evmap/evmap/pkg/internal/data/path"
	"github.com/evmap/evmap/pkg/internal/format"
)

// Format declares JSON.
func Format() format.Format {
	return format.Format{
		Name:       "json",
		Extensions: []string{".json", ".jsonl", ".ndjson"},
		Extension:  ".json",
		ReadOptions: []format.Option{
			{Name: "lenient", Type: format.Switch, Default: "false", Help: "Also take bare words, single quotes, comments, trailing commas and surplus closing brackets."},
		},
		WriteOptions: []format.Option{
			{Name: "array", Type: format.Switch, Default: "false", Help: "Write all events as one array."},
			{Name: "indent", Type: format.Count, Default: "0", Help: "Indent by this many spaces a level."},
			{Name: "omit-null", Type: format.Switch, Default: "false", Help: "Leave out fields that are null."},
		},
		NewReader: newReader,
		NewWriter: newWriter,
		Streams: func(each path.Pattern) bool {
			return !slices.ContainsFunc(each, func(step path.Step) bool {
				return step.Deep || step.Match != path.Bare
			})
		},
	}
}
