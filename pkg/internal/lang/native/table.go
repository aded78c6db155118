package native

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"

	"go.yaml.in/yaml/v4"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/csv"
	"github.com/evmap/evmap/pkg/internal/text/message"
	"github.com/evmap/evmap/pkg/mapping"
)

// TableEachKey is the key of a table's input that says where its rows are.
const TableEachKey = "each"

// TableKeys returns the keys of a table that names a file.
func TableKeys() []Key {
	return []Key{
		{"file", "A file of any format, in or below the mapping's folder."},
		{"key", "An expression for the key of a row, or a list of them. The default is the first field."},
		{"many", "Let a key have any number of rows, which lookup gives as a list."},
		{"input", "How to read the file. With each, the matches of that path are the rows."},
	}
}

// namesFile reports whether a table with these entries names a file, as opposed to being written out.
func namesFile[E any](entries []E, keyOf func(E) string) bool {
	isFile := func(e E) bool { return keyOf(e) == "file" }
	isOther := func(e E) bool { return !slices.Contains(names(TableKeys()), keyOf(e)) }
	return slices.ContainsFunc(entries, isFile) && !slices.ContainsFunc(entries, isOther)
}

func (l *loader) tables(n *yaml.Node) []mapping.Table {
	var tables []mapping.Table
	for _, p := range l.pairs(n, "tables") {
		tables = append(tables, l.table(p))
	}
	return tables
}

// table reads a table, which is the name of a CSV file with two columns, or describes a file, or is written out.
func (l *loader) table(p pair) mapping.Table {
	table := mapping.Table{Name: p.key, Pos: p.pos}
	if p.value.Kind == yaml.ScalarNode && !isNull(p.value) {
		input := mapping.Settings{{Key: "format", Value: csv.Format().Name}, {Key: "header", Value: "true"}}
		table.File = l.named(mapping.TableFile{Pairs: true, Input: input}, p.value)
		return table
	}
	pairs := l.pairs(p.value, "a table")
	if namesFile(pairs, func(p pair) string { return p.key }) {
		table.File = l.tableFile(pairs)
		return table
	}
	l.warnOfStrayKeys(pairs)
	var arena value.Arena // never reset, so what it holds lasts
	for _, row := range pairs {
		table.Entries = append(table.Entries, value.Member{Key: row.key, Value: l.constant(&arena, row.value)})
	}
	return table
}

// warnOfStrayKeys reports a table that names a file which is there, and is inline only by some other key.
func (l *loader) warnOfStrayKeys(pairs []pair) {
	at := slices.IndexFunc(pairs, func(p pair) bool { return p.key == "file" })
	if at < 0 || !filepath.IsLocal(pairs[at].value.Value) {
		return
	}
	if info, err := os.Stat(filepath.Join(l.dir, pairs[at].value.Value)); err != nil || info.IsDir() {
		return
	}
	known := names(TableKeys())
	stray := pairs[slices.IndexFunc(pairs, func(p pair) bool { return !slices.Contains(known, p.key) })]
	const warning = "with the key %s, this table is written out and its file is not read%s"
	l.warnings.Addf(stray.pos, warning, message.Quote(stray.key), message.HintOrList(stray.key, known))
}

func (l *loader) tableFile(pairs []pair) *mapping.TableFile {
	var file mapping.TableFile
	var name *yaml.Node
	for _, p := range pairs {
		switch p.key {
		case "file":
			name = p.value
		case "key":
			file.Key = l.paths(p)
		case "many":
			file.Many = l.truth(p)
		case "input":
			l.tableInput(&file, p)
		}
	}
	return l.named(file, name)
}

func (l *loader) tableInput(file *mapping.TableFile, input pair) {
	for _, p := range l.pairs(input.value, input.key) {
		if p.key == TableEachKey {
			file.Each = l.expression(p.value, p.key)
		}
	}
	file.Input, file.Namespaces = l.settings(input)
	file.Input = slices.DeleteFunc(file.Input, func(s mapping.Setting) bool { return s.Key == TableEachKey })
}

// named returns the file with its name, or nil if that is not allowed.
func (l *loader) named(file mapping.TableFile, name *yaml.Node) *mapping.TableFile {
	if !l.isScalar(name, "file") {
		return nil
	}
	if !filepath.IsLocal(name.Value) {
		const fault = "%s: a table must be in or below the mapping's folder; --table takes a file from anywhere"
		l.faults.Addf(l.pos(name), fault, name.Value)
		return nil
	}
	file.Name = name.Value
	file.Dir = cmp.Or(l.dir, ".")
	file.Pos = l.pos(name)
	return &file
}

// located returns a setting's value, which starts at the mapping's folder if it names a file.
func (l *loader) located(key, text string) string {
	if !format.NamesFile(key, text) || filepath.IsAbs(text) {
		return text
	}
	return filepath.Join(l.dir, text)
}

// constant reads a value in which braces are just text.
func (l *loader) constant(a *value.Arena, n *yaml.Node) value.Value {
	mark := a.Mark()
	switch n.Kind {
	case yaml.MappingNode:
		for _, p := range l.pairs(n, "an object") {
			a.Push(p.key, l.constant(a, p.value))
		}
		return a.Object(mark)
	case yaml.SequenceNode:
		for _, item := range n.Content {
			a.Push("", l.constant(a, item))
		}
		return a.List(mark)
	}
	return scalarValue(n)
}

// tableEntry returns a table as a mapping spells it.
func (b *builder) tableEntry(table mapping.Table) *Entry {
	file := table.File
	if file == nil {
		entries := table.Entries
		if namesFile(entries, func(m value.Member) string { return m.Key }) {
			// lookup gives null for this key with or without it.
			entries = append(slices.Clip(entries), value.Member{Key: "", Value: value.NewNull()})
		}
		return b.constantObject(table.Name, entries)
	}
	if file.Pairs {
		return &Entry{Key: table.Name, Value: String(file.Name)}
	}
	entries := []*Entry{{Key: "file", Value: String(file.Name)}}
	entries = append(entries, list("key", file.Key)...)
	if file.Many {
		entries = append(entries, &Entry{Key: "many", Value: Bare("true")})
	}
	input := settingEntries(file.Input)
	if file.Each != nil {
		input = append(input, &Entry{Key: TableEachKey, Value: String(file.Each.Text)})
	}
	input = append(input, optional("namespaces", settingEntries(file.Namespaces))...)
	return objectEntry(table.Name, append(entries, optional("input", input)...))
}
