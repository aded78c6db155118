package engine

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/table"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/database"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/text/message"
	"github.com/evmap/evmap/pkg/mapping"
)

// Mappings returns the chain as it was compiled: with the rows of its tables,
// which compiling it again does not read anew, and with all Files that were read.
func (p *Program) Mappings() []*mapping.Mapping { return p.mappings }

// loadTables gives the program its own copy of each mapping, with every table read.
func (p *Program) loadTables(faults *mapping.Diagnostics) {
	p.mappings = slices.Clone(p.mappings)
	undeclared := map[string]mapping.Table{} // which all mappings share
	for i, original := range p.mappings {
		m := *original
		m.Files = slices.Clone(m.Files)
		m.Warnings = slices.Clone(m.Warnings)
		m.Tables = nil
		for _, t := range original.Tables {
			m.Tables = append(m.Tables, p.loadTable(t, &m, faults))
		}
		for _, name := range slices.Sorted(maps.Keys(p.options.Tables)) {
			if hasTable(original, name) {
				continue
			}
			if _, loaded := undeclared[name]; !loaded {
				undeclared[name] = p.loadTable(mapping.Table{Name: name}, &m, faults)
			}
			m.Tables = append(m.Tables, undeclared[name])
		}
		p.mappings[i] = &m
	}
}

func hasTable(m *mapping.Mapping, name string) bool {
	return slices.ContainsFunc(m.Tables, func(t mapping.Table) bool { return t.Name == name })
}

// checkGivenTables reports the files that were given for no table, since a misspelt name would replace nothing.
func (p *Program) checkGivenTables(declaring []*mapping.Mapping, faults *mapping.Diagnostics) {
	known := slices.Clone(p.anyPlan.LookedUp)
	for _, m := range declaring {
		for _, t := range m.Tables {
			known = append(known, t.Name)
		}
	}
	slices.Sort(known)
	for _, name := range slices.Sorted(maps.Keys(p.options.Tables)) {
		if !slices.Contains(known, name) {
			hint := message.HintOrList(name, slices.Compact(slices.Clone(known)))
			faults.Addf(mapping.Pos{}, "nothing looks up the table %s%s", message.Quote(name), hint)
		}
	}
}

// loadTable reads a table's file, and adds to m what is to be said of that. After a fault the table is empty.
func (p *Program) loadTable(t mapping.Table, m *mapping.Mapping, faults *mapping.Diagnostics) mapping.Table {
	if name, given := p.options.Tables[t.Name]; given {
		t = withFile(t, name)
	}
	if t.File == nil || t.Rows != nil {
		return t
	}
	m.Files = append(m.Files, t.File.Path())
	rows := &tableRows{file: t.File}
	err := p.readTable(rows)
	if err == nil {
		t, err = rows.fill(t)
	}
	if err != nil {
		faults.Add(t.File.Pos, err)
		t.Rows = table.Empty()
		return t
	}
	for _, warning := range rows.warnings {
		m.Warnings.Addf(rows.file.Pos, "%s", warning)
	}
	return t
}

// withFile returns a table that is read from another file, and gives the same kind of result.
func withFile(t mapping.Table, name string) mapping.Table {
	var file mapping.TableFile
	switch {
	case t.File != nil && !t.File.Pairs:
		file = *t.File
	case t.File != nil:
		file.Pairs = true
	default:
		isRow := func(entry value.Member) bool { return entry.Value.Kind() == value.Object }
		file.Pairs = len(t.Entries) > 0 && !slices.ContainsFunc(t.Entries, isRow)
	}
	file.Name = name
	file.Dir = ""
	file.Pos = mapping.Pos{}
	options := format.Options{Settings: file.Input}
	if database.IsURL(name) && !options.Has("table") && !options.Has("query") {
		file.Input = append(slices.Clip(file.Input), mapping.Setting{Key: "table", Value: t.Name})
	}
	return mapping.Table{Name: t.Name, File: &file, Pos: t.Pos}
}

// readTable runs a table's file into rows, as any input is run. The first bad row ends that.
func (p *Program) readTable(rows *tableRows) error {
	reader, err := compile([]*mapping.Mapping{rows.mapping()}, Options{
		For:          []Destination{rows},
		Env:          p.options.Env,
		Now:          p.options.Now,
		StopOnError:  true,
		MaxEventSize: max(p.options.MaxEventSize, DefaultMaxEventSize),
		Jobs:         p.options.Jobs,
		BlockSize:    p.options.BlockSize,
	}, p.formats)
	if err != nil {
		return err
	}
	input, err := reader.tableInput(rows.file)
	if err != nil {
		return err
	}
	rows.name = input.Name
	var failed error
	_, err = reader.RunTo(context.Background(), []Input{input}, []Destination{rows}, Reporter{
		Rejected: aboutTable,
		Failed:   func(e *InputError) { failed = aboutTable(e) },
		Warn:     func(warning string) { rows.warnings = append(rows.warnings, input.Name+": "+warning) },
	})
	return cmp.Or(failed, err)
}

// aboutTable adds to a hint that names -I, since that flag does not reach a table.
func aboutTable(e *InputError) error {
	if strings.Contains(e.Message, "-I ") {
		return fmt.Errorf("%w; a table takes such options under its own input, beside file", e)
	}
	return e
}

func (p *Program) tableInput(file *mapping.TableFile) (Input, error) {
	if file.Dir == "" && database.IsURL(file.Name) {
		return p.Database(file.Name)
	}
	input := File(file.Path())
	if file.Dir != "" {
		inside := strings.TrimPrefix(input.only, input.Name)
		onDisk := strings.TrimSuffix(file.Name, inside)
		input.Open = func() (io.ReadCloser, error) { return os.OpenInRoot(file.Dir, onDisk) }
	}
	return input, nil
}
