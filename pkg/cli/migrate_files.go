package cli

import (
	"path/filepath"
	"slices"

	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/mapping"
)

// renameFiles makes a mapping name its tables and schemas from one folder, where it then has to be saved.
// That is the current one if the tables are in or below it. It returns "" if the mapping names no file.
func renameFiles(m *mapping.Mapping) (folder string, _ error) {
	r := renamer{folder: "."}
	for _, t := range m.Tables {
		if t.File != nil && !filepath.IsLocal(r.nameOf(t.File.Path())) {
			r.folder = t.File.Dir
		}
	}
	var faults mapping.Diagnostics
	for i, t := range m.Tables {
		if t.File == nil {
			continue
		}
		file := *t.File
		file.Name = r.nameOf(file.Path())
		file.Input = r.settings(file.Input)
		if !filepath.IsLocal(file.Name) {
			faults.Addf(file.Pos, "this chain has tables in several folders; run migrate in one above them all")
		}
		m.Tables[i].File = &file
	}
	m.Input = r.settings(m.Input)
	m.Output = r.settings(m.Output)
	if !r.used {
		return "", nil
	}
	return r.folder, faults.Err()
}

type renamer struct {
	folder string
	used   bool
}

func (r *renamer) settings(settings mapping.Settings) mapping.Settings {
	settings = slices.Clone(settings)
	for i, s := range settings {
		if format.NamesFile(s.Key, s.Value) {
			settings[i].Value = r.nameOf(s.Value)
		}
	}
	return settings
}

// nameOf returns a file's name as it is seen from the folder, if there is a way from there.
func (r *renamer) nameOf(file string) string {
	r.used = true
	from, _ := filepath.Abs(r.folder) // Rel fails if these do
	to, _ := filepath.Abs(file)
	name, err := filepath.Rel(from, to)
	if err != nil {
		return file
	}
	return filepath.ToSlash(name)
}
