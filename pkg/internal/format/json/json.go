// Package json reads and writes JSON: lines, concatenated or indented values,
// and arrays of any size.
package json

import (
	"slices"

	"github.com/tidwall/pretty"

	"github.com/evmap/evmap/pkg/internal/data/path"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/text/colour"
)

// Format declares JSON.
func Format() format.Format {
	return format.Format{
		Name:       "json",
		Extensions: []string{".json", ".jsonl", ".ndjson"},
		Extension:  ".json",

		ReadOptions: []format.Option{{
			Name: "lenient", Type: format.Switch, Default: "false",
			Help: "Also take bare words, single quotes, comments, surplus commas and closing brackets, " +
				`Python's True, False and None, and \xNN for bytes.`,
		}},
		Detect:    detect,
		NewReader: newReader,
		Streams:   canStream,
		Nesting:   nesting,

		WriteOptions: []format.Option{
			{Name: "array", Type: format.Switch, Default: "false", Help: "Write all events as one array."},
			{Name: "indent", Type: format.Count, Default: "0", Help: "Indent by this many spaces a level."},
			{Name: "omit-null", Type: format.Switch, Default: "false", Help: "Leave out fields that are null."},
		},
		NewWriter:      newWriter,
		TakesTemplates: true,
		ClaimsTemplate: claimsTemplate,
		ReadTemplate:   value.CutJSON,
		FillAround:     fillAround,
		Appending:      appending,
		NewPainter:     newPainter,
	}
}

func canStream(each path.Pattern) bool {
	return !slices.ContainsFunc(each, func(step path.Step) bool { return step.Deep || step.Match != path.Bare })
}

func appending(_ format.Layout, options format.Options) format.Appending {
	if options.Switch("array") {
		return format.Appending{Obstacle: "an array; leave out array=true"}
	}
	return format.Appending{}
}

func newPainter(format.Options) colour.Painter {
	style := *pretty.TerminalStyle
	style.Append = func(dst []byte, c byte) []byte { return append(dst, c) } // its own rewrites control characters
	return func(text []byte) []byte { return pretty.Color(text, &style) }
}
