package formats

import (
	"slices"

	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/sql"
)

// CommonInputOptions returns the keys of the input section that belong to no one format.
func (t Table) CommonInputOptions() []format.Option {
	name := format.Option{
		Name: "format", Type: format.Choice, Values: t.Readable().Names(),
		Help: "The format to read. Otherwise the extension or the first line tells.",
	}
	namespaces := format.Option{
		Name: "namespaces", Type: format.Names,
		Help: "The prefixes of xpath(), as prefix=URI; in YAML, a mapping.",
	}
	return slices.Concat(
		[]format.Option{name},
		format.CommonReadOptions(),
		[]format.Option{namespaces},
		sql.SourceOptions(),
	)
}

// CommonOutputOptions returns the keys of the output section that belong to no one format.
func (t Table) CommonOutputOptions() []format.Option {
	name := format.Option{
		Name: "format", Type: format.Choice, Values: t.Writable().Names(), Default: Default().Name,
		Help: "The format to write.",
	}
	return slices.Concat([]format.Option{name}, format.CommonWriteOptions(), []format.Option{format.MaxFilesOption()})
}

// InputOptions returns every key of the input section. A key that several formats take comes once for each.
func (t Table) InputOptions() []format.Option {
	options := t.CommonInputOptions()
	for _, f := range t {
		options = append(options, f.ReadOptions...)
	}
	return options
}

// OutputOptions is InputOptions for the output section.
func (t Table) OutputOptions() []format.Option {
	options := t.CommonOutputOptions()
	for _, f := range t {
		options = append(options, f.WriteOptions...)
	}
	return options
}
