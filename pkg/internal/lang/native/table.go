package native

import (
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/evmap/evmap/pkg/fileio"
	"github.com/evmap/evmap/pkg/internal/data/path"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/csv"
	"github.com/evmap/evmap/pkg/internal/text/message"
	"github.com/evmap/evmap/pkg/mapping"
)

func (l *loader) tables(n *yaml.Node) []mapping.Table {
	var tables []mapping.Table
	for _, p := range l.pairs(n, "tables") {
		tables = append(tables, mapping.Table{Name: p.key, Pos: p.pos, Entries: l.tableEntries(p.value)})
	}
	return tables
}

// tableEntries reads a table, which is written out or is the name of a file.
func (l *loader) tableEntries(n *yaml.Node) []value.Member {
	if n.Kind == yaml.ScalarNode && !isNull(n) {
		entries, err := readTable(l.dir, n.Value)
		if err != nil {
			l.faults.Addf(l.pos(n), "%s: %v", n.Value, err)
		}
		return entries
	}
	var arena value.Arena // never reset, so what it holds lasts
	var entries []value.Member
	for _, row := range l.pairs(n, "a table") {
		entries = append(entries, value.Member{Key: row.key, Value: l.constant(&arena, row.value)})
	}
	return entries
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

// readTable reads a CSV file with a header and two columns, which must be in or below dir.
func readTable(dir, name string) ([]value.Member, error) {
	if !filepath.IsLocal(name) {
		return nil, errors.New("a table must be in or below the mapping's folder")
	}
	file, err := os.OpenInRoot(dir, name) // which no link can lead out of
	if err != nil {
		return nil, fileio.Cause(err)
	}
	defer file.Close()
	text, err := fileio.ReadAllText(file)
	if err != nil {
		return nil, fileio.Cause(err)
	}
	return parseTable(text)
}

func parseTable(text string) ([]value.Member, error) {
	demand := format.Demand{Fields: path.NewSet(), Whole: true, MaxEventSize: math.MaxInt32}
	options := format.Options{Settings: mapping.Settings{{Key: "header", Value: "true"}}}
	reader, err := csv.Format().NewReader(demand, options)
	if err != nil {
		return nil, err
	}
	fault := func(offset int, reason string) error {
		return fmt.Errorf("line %d: %s", 1+format.CountLines(text[:offset]), reason)
	}
	var arena value.Arena
	cursor := format.NewCursor(&arena, demand)
	cursor.Scan(reader.NewScanner(&arena), text, nil, true)

	var entries []value.Member
	seen := map[string]string{}
	for {
		switch cursor.Next() {
		case format.FoundProblem:
			return nil, fault(cursor.Problem.Offset, cursor.Problem.Message)
		case format.FoundEnd:
			return entries, nil
		}
		offset, _ := value.Offset(text, cursor.Event.Source)
		cells := arena.Members(cursor.Event.Value)
		if len(cells) != 2 {
			return nil, fault(offset, fmt.Sprintf("a table has two columns, not %d", len(cells)))
		}
		entry := value.Member{Key: strings.Clone(cells[0].Value.Raw()), Value: cells[1].Value.Clone()}
		if earlier, taken := seen[entry.Key]; taken && earlier != entry.Value.Raw() {
			return nil, fault(offset, "the key "+message.Quote(entry.Key)+" has another value above")
		}
		seen[entry.Key] = entry.Value.Raw()
		entries = append(entries, entry)
	}
}
