// Package formats is the table of formats, and what follows from it: how an
// input's format is told, and which options there are.
package formats

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/fileio"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/avro"
	"github.com/evmap/evmap/pkg/internal/format/cef"
	"github.com/evmap/evmap/pkg/internal/format/clf"
	"github.com/evmap/evmap/pkg/internal/format/csv"
	"github.com/evmap/evmap/pkg/internal/format/json"
	"github.com/evmap/evmap/pkg/internal/format/kv"
	"github.com/evmap/evmap/pkg/internal/format/parquet"
	"github.com/evmap/evmap/pkg/internal/format/sql"
	"github.com/evmap/evmap/pkg/internal/format/syslog"
	"github.com/evmap/evmap/pkg/internal/format/text"
	"github.com/evmap/evmap/pkg/internal/format/w3c"
	"github.com/evmap/evmap/pkg/internal/format/xlsx"
	"github.com/evmap/evmap/pkg/internal/format/xml"
	"github.com/evmap/evmap/pkg/internal/format/yaml"
	"github.com/evmap/evmap/pkg/mapping"
)

// Table is a list of formats, in the order in which help lists them.
type Table []format.Format

// All returns every format.
func All() Table {
	return Table{
		json.Format(),
		xml.Format(),
		csv.Format(),
		csv.TabFormat(),
		kv.Format(),
		text.Format(),
		sql.Format(),
		yaml.Format(),
		xlsx.Format(),
		parquet.Format(),
		avro.Format(),
		syslog.Format(),
		cef.Format(),
		clf.Format(),
		w3c.Format(),
	}
}

// Default returns the format that is written if nothing names another.
func Default() format.Format { return json.Format() }

// DefaultForTemplates returns the format of a template that names none and looks like none.
func DefaultForTemplates() format.Format { return text.Format() }

// OfTemplate returns the format of the template that a mapping ends in, and whether that is only what it looks like.
func (t Table) OfTemplate(m *mapping.Mapping) (f format.Format, guessed bool) {
	if named, ok := m.Output.Get("format"); ok {
		f, _ = t.Named(strings.ToLower(named.Value))
		return f, false
	}
	if source := m.Steps[len(m.Steps)-1].Template; source != nil {
		template := format.TemplateOf(*source)
		for _, f := range t {
			if f.ClaimsTemplate != nil && f.ClaimsTemplate(template) {
				return f, true
			}
		}
	}
	return DefaultForTemplates(), true
}

// Where returns the formats that have an ability.
func (t Table) Where(able func(format.Format) bool) Table {
	kept := make(Table, 0, len(t))
	for _, f := range t {
		if able(f) {
			kept = append(kept, f)
		}
	}
	return kept
}

// Readable returns the formats that an input can have.
func (t Table) Readable() Table { return t.Where(format.Format.CanRead) }

// Writable returns the formats that an output can have.
func (t Table) Writable() Table { return t.Where(format.Format.CanWrite) }

// Names returns the name of each format.
func (t Table) Names() []string {
	var names []string
	for _, f := range t {
		names = append(names, f.Name)
	}
	return names
}

// Named returns the format of a name. If there is none, it returns one without any ability.
func (t Table) Named(name string) (format.Format, bool) {
	for i := range t {
		if t[i].Name == name {
			return t[i], true
		}
	}
	return format.Format{}, false
}

// OfFile returns the name of the format that a file's extension tells, or "".
func (t Table) OfFile(name string) string {
	extension := strings.ToLower(filepath.Ext(fileio.TrimCompression(name)))
	for i := range t {
		if slices.Contains(t[i].Extensions, extension) {
			return t[i].Name
		}
	}
	return ""
}
