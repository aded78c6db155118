package engine

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/evmap/evmap/pkg/internal/data/path"
	"github.com/evmap/evmap/pkg/internal/data/table"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/lang/expr"
	"github.com/evmap/evmap/pkg/internal/text/message"
	"github.com/evmap/evmap/pkg/mapping"
)

// tableRows is the destination, and the sink, that gathers the rows of a lookup table.
type tableRows struct {
	file     *mapping.TableFile
	name     string // of the input
	builder  table.Builder
	hasPart  []atomic.Bool // by part of the key: some row has it
	warnings []string
}

// The holes of the records that tableRows takes.
const (
	lineHole = iota
	rowHole
	firstKeyHole
)

// mapping returns the mapping that fills those holes.
func (t *tableRows) mapping() *mapping.Mapping {
	fields := []mapping.Field{
		lineHole: {Key: "line", Value: mapping.Placeholder("$line", t.file.Pos)},
		rowHole:  {Key: "row", Value: mapping.Placeholder("$", t.file.Pos)},
	}
	for _, part := range t.file.Key {
		fields = append(fields, mapping.Field{Key: "key", Value: mapping.Placeholder(part.Text, part.Pos)})
	}
	step := mapping.Step{Each: t.file.Each, Map: &mapping.Node{Kind: mapping.Object, Fields: fields}}
	return &mapping.Mapping{Input: t.file.Input, Namespaces: t.file.Namespaces, Steps: []mapping.Step{step}}
}

func (t *tableRows) Open(context.Context, format.Output) (format.Encoders, format.Sink, error) {
	t.hasPart = make([]atomic.Bool, len(t.file.Key))
	return t, t, nil
}

func (t *tableRows) NewEncoder(arena *value.Arena) format.Encoder {
	return &rowEncoder{rows: t, arena: arena, packer: t.builder.NewPacker(arena)}
}

func (t *tableRows) Write(block []byte) error {
	t.builder.Add(block)
	return nil
}

func (*tableRows) Check(format.Output) error { return nil }
func (*tableRows) Close(bool) error          { return nil }
func (*tableRows) HoldsBack() string         { return "" }
func (*tableRows) Commit() error             { return nil }
func (*tableRows) Discard() error            { return nil }

// fill returns a table with what has been gathered for it. Pairs take the place of their file.
func (t *tableRows) fill(empty mapping.Table) (mapping.Table, error) {
	filled := empty
	err := t.checkKey()
	switch {
	case err != nil:
	case t.file.Pairs:
		filled.Entries, err = t.pairs()
		filled.File = nil
	default:
		filled.Rows, err = t.index()
	}
	if err != nil {
		return empty, err
	}
	return filled, nil
}

func (t *tableRows) index() (*table.Table, error) {
	rows, err := t.builder.Table(t.file.Many)
	if repeat, ok := errors.AsType[*table.RepeatError](err); ok {
		const fault = "the key %s is also on line %d; with many: true, a key has a list of rows"
		return nil, t.errorAt(repeat.Later, fault, expr.DescribeKey(repeat.Key), repeat.Earlier)
	}
	return rows, err
}

// checkKey returns an error if no row has a part of the key, or if rows differ in the field that is taken for it.
func (t *tableRows) checkKey() error {
	var first table.Row
	for line, row := range t.builder.Rows() {
		if first == "" {
			first = row
		}
		own, usual := t.builder.FirstField(row), t.builder.FirstField(first)
		if len(t.file.Key) == 0 && own != usual {
			const fault = "the first field is %s here and %s above, so the table needs a key"
			return t.errorAt(line, fault, message.Quote(own), message.Quote(usual))
		}
	}
	for i, part := range t.file.Key {
		if first != "" && !t.hasPart[i].Load() {
			arena := new(value.Arena)
			hint := message.HintOrList(part.Text, path.Names(arena, t.builder.Value(arena, first)))
			return mapping.Errorf(part.Pos, "no row of %s has %s%s", t.name, message.Quote(part.Text), hint)
		}
	}
	return nil
}

// pairs returns rows of two fields as keys and values. A row may come again as it is.
func (t *tableRows) pairs() ([]value.Member, error) {
	var arena value.Arena
	var entries []value.Member
	seen := map[string]string{}
	for line, row := range t.builder.Rows() {
		arena.Reset()
		cells := arena.Members(arena.AsData(t.builder.Value(&arena, row)))
		if len(cells) != 2 {
			const fault = "a table has two columns, not %d; for whole rows, write it as {file: …}"
			return nil, t.errorAt(line, fault, len(cells))
		}
		key := strings.Clone(arena.Text(cells[0].Value))
		text := arena.Text(cells[1].Value)
		switch earlier, taken := seen[key]; {
		case !taken:
			seen[key] = strings.Clone(text)
			entries = append(entries, value.Member{Key: key, Value: cells[1].Value.Clone()})
		case earlier != text:
			return nil, t.errorAt(line, "the key %s has another value above", message.Quote(key))
		}
	}
	return entries, nil
}

func (t *tableRows) errorAt(line int, format string, args ...any) error {
	return &InputError{File: t.name, Line: int64(line), Message: fmt.Sprintf(format, args...)}
}

type rowEncoder struct {
	rows   *tableRows
	arena  *value.Arena
	packer *table.Packer
	key    []byte
}

func (e *rowEncoder) Append(dst []byte, record *format.Record) ([]byte, error) {
	row := e.arena.Open(record.Holes[rowHole])
	parts := record.Holes[firstKeyHole:]
	for i, part := range parts {
		if has := &e.rows.hasPart[i]; part.Kind() != value.Missing && !has.Load() {
			has.Store(true)
		}
	}
	if len(parts) == 0 {
		parts = []value.Value{e.firstField(row)}
	}
	e.key = e.key[:0]
	for _, part := range parts {
		if part.Kind() > value.String {
			return dst, errors.New("the key " + e.arena.Describe(part) + " is not text" + e.hint())
		}
		e.key = expr.AppendKey(e.key, e.arena, part)
	}
	line, _ := strconv.Atoi(record.Holes[lineHole].Raw())
	return e.packer.Append(dst, e.key, line, row), nil
}

// firstField returns the default key. A row that has no fields is its own.
func (e *rowEncoder) firstField(row value.Value) value.Value {
	if fields := e.arena.Members(row); len(fields) > 0 {
		return fields[0].Value
	}
	return row
}

func (e *rowEncoder) hint() string {
	if len(e.rows.file.Key) > 0 || e.rows.file.Each != nil {
		return ""
	}
	return "; rows inside a document need each under the table's input"
}
