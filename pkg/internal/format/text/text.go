// Package text reads lines, with or without a regular expression or widths to name
// their parts, and writes templates.
package text

import (
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/linewise"
)

// Format declares text.
func Format() format.Format {
	return format.Format{
		Name:      "text",
		Extension: ".txt",

		ReadOptions: []format.Option{
			{
				Name: "pattern",
				Help: "A regular expression whose named groups, and grok names such as %{IP:client}, become fields. " +
					"A line that does not match is rejected.",
			},
			{
				Name: "widths", Type: format.Names,
				Help: "Fields by their widths in characters, as in id:4,name:10. One without a name is passed over.",
			},
			linewise.StartOption(),
			format.InferOption(),
		},
		ImpliedBy: []string{"pattern", "widths"},
		NewReader: newReader,
		OnlyText:  true,

		WriteOptions:   []format.Option{{Name: "separator", Help: "A line to put between events."}},
		NewWriter:      newWriter,
		TakesTemplates: true,
		FillAround:     format.FillAsText,
		Appending:      appending,
	}
}

func appending(_ format.Layout, options format.Options) format.Appending {
	if !options.Has("separator") {
		return format.Appending{}
	}
	return format.Appending{Lead: options.Text("separator") + options.Newline()}
}
