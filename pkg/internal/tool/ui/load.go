package ui

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/dialect"
	"github.com/evmap/evmap/pkg/engine"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/lang/native"
	"github.com/evmap/evmap/pkg/internal/tool/ui/picture"
	"github.com/evmap/evmap/pkg/internal/tool/yamledit"
	"github.com/evmap/evmap/pkg/mapping"
)

// loaded is what has become of a text.
type loaded struct {
	file *picture.File
	// isWhole says that the file's model has all of the text, though it may not compile.
	isWhole bool
	program *engine.Program // nil if there are faults
	faults  mapping.Diagnostics
}

// isOtherDialect reports whether the command line would read a text as anything but YAML.
func (s *Session) isOtherDialect(text string) bool {
	source := &mapping.Source{Text: text}
	_, asYAML := native.Parse(source, s.file.dir)
	if asYAML == nil {
		return false
	}
	_, asAny := dialect.Parse(source, s.file.dir, s.config.Dialect)
	return asAny == nil || asAny.Error() != asYAML.Error()
}

// load parses and compiles the text.
func (s *Session) load(ctx context.Context) loaded {
	source := &mapping.Source{Name: cmp.Or(s.file.name, "mapping"), Text: s.document.text}
	var l loaded
	model, err := s.parse(source)
	l.faults.Add(mapping.Pos{}, err)
	l.isWhole = err == nil
	var yaml *yamledit.Document
	if !s.isReadOnly {
		yaml, _ = yamledit.Parse(source.Text) // without which the picture cannot be edited
	}
	model = cmp.Or(model, new(mapping.Mapping))
	l.file = picture.NewFile(source, model, yaml)
	if refused := s.refusedFiles(model); refused != nil {
		l.faults = append(l.faults, refused...)
		l.isWhole = false
		return l
	}
	model.Tables = s.tablesOf(ctx, l.file)
	program, err := engine.Compile([]*mapping.Mapping{model}, s.config.Options)
	l.faults.Add(mapping.Pos{}, err)
	if l.faults == nil {
		l.program = program
	}
	return l
}

func (s *Session) parse(source *mapping.Source) (*mapping.Mapping, error) {
	if s.isForeign {
		return dialect.Parse(source, s.file.dir, s.config.Dialect)
	}
	return native.Parse(source, s.file.dir)
}

// tablesOf returns a file's tables with their rows, which are read anew only if they may have changed.
// Tables that have a fault are returned as they are, for the compiler to report.
func (s *Session) tablesOf(ctx context.Context, file *picture.File) []mapping.Table {
	tables := file.Model.Tables
	if len(tables) == 0 || file.YAML == nil {
		return tables
	}
	written, _ := file.YAML.Value(yamledit.Path{"tables"})
	key := []string{written.Inline()}
	for _, table := range tables {
		if table.File != nil {
			key = append(key, versionOf(table.File.Path()))
		}
	}
	withRows, err := s.caches.tables.get(ctx, strings.Join(key, "\n"), func() ([]mapping.Table, error) {
		program, err := engine.Compile([]*mapping.Mapping{{Tables: tables}}, s.readingOptions())
		if err != nil || program.Mappings()[0].Warnings != nil {
			return nil, err
		}
		return program.Mappings()[0].Tables, nil
	})
	if err != nil || withRows == nil {
		return tables
	}
	return withRows
}

// versionOf returns a text that changes when a file does.
func versionOf(name string) string {
	info, err := os.Stat(name)
	if err != nil {
		return ""
	}
	return fmt.Sprint(info.Size(), info.ModTime())
}

// readingOptions are those of a program that is not the user's own: it reads as that does, and writes JSON.
func (s *Session) readingOptions() engine.Options {
	options := s.config.Options
	options.Output = nil
	options.Tables = nil // the compiled mapping has them
	return options
}

// fileOptions returns the options of a mapping that name files.
func fileOptions(m *mapping.Mapping) mapping.Settings {
	all := slices.Concat(m.Input, m.Output)
	for _, table := range m.Tables {
		if table.File != nil {
			all = append(all, table.File.Input...)
		}
	}
	return slices.DeleteFunc(all, func(s mapping.Setting) bool { return !format.NamesFile(s.Key, s.Value) })
}

// refusedFiles reports the options by which the page would read outside the mapping's folder.
func (s *Session) refusedFiles(m *mapping.Mapping) mapping.Diagnostics {
	var faults mapping.Diagnostics
	for _, setting := range fileOptions(m) {
		if !slices.Contains(s.namedFiles, setting.Value) && !isWithin(s.file.dir, setting.Value) {
			const fault = "%s: here this has to be a file in or below the mapping's folder; -I and -O take any"
			faults.Addf(setting.Pos, fault, setting.Key)
		}
	}
	return faults
}

// isWithin reports whether a file is there, in or below a folder, wherever its links lead.
func isWithin(dir, name string) bool {
	var resolved []string
	for _, path := range []string{dir, name} {
		path, _ = filepath.Abs(path) // or "", which has no links to follow
		path, err := filepath.EvalSymlinks(path)
		if err != nil {
			return false
		}
		resolved = append(resolved, path)
	}
	relative, err := filepath.Rel(resolved[0], resolved[1])
	return err == nil && filepath.IsLocal(relative)
}
