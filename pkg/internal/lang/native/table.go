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
	for _, e := range l.entries(n, "tables") {
		table := mapping.Table{Name: e.key, Pos: e.pos}
		if e.value.Kind == yaml.ScalarNode && !isNull(e.value) {
			var err error
			if table.Entries, err = readTable(l.dir, e.value.Value); err != nil {
				l.faults.Addf(l.pos(e.value), "%s: %v", e.value.Value, err)
			}
		} else {
			var arena value.Arena // never reset, so what it holds lasts
			for _, row := range l.entries(e.value, "a table") {
				table.Entries = append(table.Entries, value.Member{Key: row.key, Value: l.constant(&arena, row.value)})
			}
		}
		tables = append(tables, table)
	}
	return tables
}

// constant reads a value in which braces are just text.
func (l *loader) constant(a *value.Arena, n *yaml.Node) value.Value {
	mark := a.Mark()
	switch n.Kind {
	case yaml.MappingNode:
		for _, e := range l.entries(n, "an object") {
			a.Push(e.key, l.constant(a, e.value))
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
	reader, err := csv.Format().NewReader(format.Demand{Fields: path.NewSet(), Whole: true, MaxEventSize: math.MaxInt32}, format.Options{})
	if err != nil {
		return nil, err
	}
	var arena value.Arena
	var entries []value.Member
	var event format.Event
	scanner, values := reader.NewScanner(&arena), map[string]string{}
	fault := func(offset int, reason string) error {
		return fmt.Errorf("line %d: %s", 1+format.CountLines(text[:offset]), reason)
	}
	for scanner.Reset(text, nil, true); ; arena.Reset() {
		if problem, ok := errors.AsType[*format.Problem](scanner.Next(&event)); ok {
			return nil, fault(problem.Offset, problem.Message)
		} else if event.Source == "" {
			return entries, nil
		}
		offset, _ := value.Offset(text, event.Source)
		cells := arena.Members(event.Value)
		if len(cells) != 2 {
			return nil, fault(offset, fmt.Sprintf("a table has two columns, not %d", len(cells)))
		}
		key, v := strings.Clone(cells[0].Value.Raw()), cells[1].Value.Clone()
		if earlier, taken := values[key]; taken && earlier != v.Raw() {
			return nil, fault(offset, "the key "+message.Quote(key)+" has another value above")
		}
		values[key], entries, event.Source = v.Raw(), append(entries, value.Member{Key: key, Value: v}), ""
	}
}
