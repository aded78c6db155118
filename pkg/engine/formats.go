package engine

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/fileio"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/csv"
	"github.com/evmap/evmap/pkg/internal/format/json"
	"github.com/evmap/evmap/pkg/internal/format/kv"
	"github.com/evmap/evmap/pkg/internal/format/sql"
	"github.com/evmap/evmap/pkg/internal/format/text"
	"github.com/evmap/evmap/pkg/internal/format/xml"
)

// OutputFormats returns the table of formats.
func OutputFormats() []format.Format {
	return []format.Format{json.Format(), xml.Format(), csv.Format(), csv.TabFormat(), kv.Format(), text.Format(), sql.Format()}
}

// InputFormats returns the formats that can be read.
func InputFormats() []format.Format {
	return slices.DeleteFunc(OutputFormats(), func(f format.Format) bool { return f.NewReader == nil })
}

// FormatNames returns the name of each format.
func FormatNames(formats []format.Format) []string {
	var names []string
	for _, f := range formats {
		names = append(names, f.Name)
	}
	return names
}

// FormatOf returns the format that a file's extension tells, or "".
func FormatOf(name string, formats []format.Format) string {
	name, _ = fileio.SplitCompression(name)
	extension := strings.ToLower(filepath.Ext(name))
	for _, f := range formats {
		if slices.Contains(f.Extensions, extension) {
			return f.Name
		}
	}
	return ""
}

// CommonInputOptions returns the keys of the input section that belong to no one format.
func CommonInputOptions() []format.Option {
	return slices.Concat(
		[]format.Option{{Name: "format", Type: format.Choice, Values: FormatNames(InputFormats()), Help: "The format to read. Otherwise the extension or the first line tells."}},
		format.CommonReadOptions(),
		[]format.Option{{Name: "namespaces", Type: format.Names, Help: "The prefixes of xpath(), as prefix=URI; in YAML, a mapping."}},
		sql.SourceOptions(),
	)
}

// CommonOutputOptions returns the keys of the output section that belong to no one format.
func CommonOutputOptions() []format.Option {
	return append(
		[]format.Option{{Name: "format", Type: format.Choice, Values: FormatNames(OutputFormats()), Default: "json", Help: "The format to write."}},
		format.CommonWriteOptions()...)
}

// InputOptions returns every key of the input section. A key that several formats take comes once for each.
func InputOptions() []format.Option {
	options := CommonInputOptions()
	for _, f := range InputFormats() {
		options = append(options, f.ReadOptions...)
	}
	return options
}

// OutputOptions is InputOptions for the output section.
func OutputOptions() []format.Option {
	options := CommonOutputOptions()
	for _, f := range OutputFormats() {
		options = append(options, f.WriteOptions...)
	}
	return options
}

func formatNamed(name string, formats []format.Format) format.Format {
	return formats[max(0, slices.IndexFunc(formats, func(f format.Format) bool { return f.Name == name }))]
}
