package engine_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/evmap/evmap/pkg/engine"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
)

// table is a typed input in memory. A cell with the text "bad" spoils its row.
type table struct {
	columns   []format.Column
	rows      [][]value.Member
	batchSize int
	failure   error // comes in place of the end

	wanted []int
	open   atomic.Int64 // readings and batches
}

// newTable takes the names of the columns, and each row as a JSON list. The first row gives the types.
func newTable(batchSize int, names string, rows ...string) *table {
	t := &table{batchSize: batchSize, failure: io.EOF}
	var arena value.Arena
	for _, row := range rows {
		t.rows = append(t.rows, arena.Members(value.FromJSON(row)))
	}
	for i, name := range strings.Fields(names) {
		t.columns = append(t.columns, format.Column{Name: name, Type: t.rows[0][i].Value.Type()})
	}
	return t
}

func (t *table) input() engine.Input {
	return engine.Input{Name: "table", Batches: func(context.Context) (engine.Batches, error) { return t.read(), nil }}
}

func (t *table) read() engine.Batches {
	t.open.Add(1)
	return &tableReader{table: t}
}

type tableReader struct {
	*table
	next int
}

func (r *tableReader) Columns() []format.Column { return r.columns }

func (r *tableReader) Next(_ context.Context, wanted []int) (format.Batch, error) {
	r.wanted = wanted
	if r.next == len(r.rows) {
		return nil, r.failure
	}
	b := &tableBatch{table: r.table, read: wanted, first: r.next, count: min(r.batchSize, len(r.rows)-r.next)}
	r.next += b.count
	r.open.Add(1)
	return b, nil
}

func (r *tableReader) Close() error {
	r.open.Add(-1)
	return nil
}

type tableBatch struct {
	*table
	read         []int
	first, count int
}

func (b *tableBatch) Len() int             { return b.count }
func (b *tableBatch) Size() int            { return 100 * b.count }
func (b *tableBatch) Number(row int) int64 { return int64(b.first + row + 1) }
func (b *tableBatch) Release()             { b.open.Add(-1) }

func (b *tableBatch) Row(_ *value.Arena, row int, columns []int, cells []value.Value) error {
	var err error
	for _, column := range columns {
		if !slices.Contains(b.read, column) {
			continue
		}
		cells[column] = b.rows[b.first+row][column].Value
		if cells[column].Raw() == "bad" {
			err = errors.New("the cell is bad")
		}
	}
	return err
}

func orders(batchSize int) *table {
	return newTable(batchSize, "id name doc",
		`[1,"pump",{"l":[{"q":1},{"q":0}]}]`,
		`[2,"bad",{"l":[]}]`,
		`[3,null,{"l":[{"q":3}]}]`,
	)
}

func TestRowsAreEvents(t *testing.T) {
	const badRow = `table:2: the cell is bad`
	cases := []struct {
		name, mapping string
		want          string
		messages      []string
		rejects       []string
		wanted        []int
	}{
		{
			name:     "passed on",
			mapping:  "where: id > 1",
			want:     `{"id":3,"name":null,"doc":{"l":[{"q":3}]}}`,
			messages: []string{badRow},
			rejects:  []string{`{"id":2,"name":"bad","doc":{"l":[]}}`},
			wanted:   []int{0, 1, 2},
		},
		{
			name:    "picked, with paths into a cell",
			mapping: "map: ['{{ doc.l[0].q }}', '{{ $line }}', '{{ $index }}', '{{ $file }}']",
			want:    `[1,1,0,"table"] [null,2,1,"table"] [3,3,2,"table"]`,
			wanted:  []int{2},
		},
		{
			name:     "rejected by the mapping",
			mapping:  "map: '{{ 4 / (id - 1) }}'",
			want:     `4 2`,
			messages: []string{"table:1: division by zero (m.yaml:1)"},
			rejects:  []string{`{"id":1}`},
			wanted:   []int{0},
		},
		{
			name:     "split",
			mapping:  "each: doc.l\nmap: ['{{ $root.id }}', '{{ 3 / q }}']\n---\nmap: ['{{ $ }}', '{{ $index }}']",
			want:     `[1,0] [3,1] [3,2] [1,3]`,
			messages: []string{"table:1: division by zero (m.yaml:2)", badRow},
			rejects:  []string{`{"q":0}`, `{"id":2,"name":"bad","doc":{"l":[]}}`},
			wanted:   []int{0, 1, 2},
		},
		{
			name:     "misspelt",
			mapping:  "map: '{{ naem }}'",
			want:     `null null null`,
			messages: []string{`warning: "naem" matches nothing (m.yaml:1); did you mean "name"?`},
		},
	}
	for _, c := range cases {
		for _, size := range []int{1, 3} {
			t.Run(fmt.Sprint(c.name, " in batches of ", size), func(t *testing.T) {
				rows := orders(size)
				o := run(t, compileChain(t, engine.Options{Jobs: size + 1}, c.mapping), rows.input())
				got := []any{o.oneLine(), o.Messages, o.Rejects, rows.wanted, rows.open.Load()}
				if diff := cmp.Diff([]any{c.want, c.messages, c.rejects, c.wanted, int64(0)}, got); diff != "" {
					t.Error(diff)
				}
			})
		}
	}
}

func TestATableThatFailsKeepsItsRowsSoFar(t *testing.T) {
	rows := orders(2)
	rows.failure = errors.New("the connection was lost")
	o := run(t, compile(t, engine.Options{}, "map: '{{ id }}'"), rows.input(), text(`{"id":4}`))
	if o.oneLine() != "1 2 3 4" || fmt.Sprint(o.Messages) != "[failed: table: the connection was lost]" {
		t.Errorf("got %+v", o)
	}
}

func TestALargeRowIsRejected(t *testing.T) {
	rows := newTable(2, "a", `["a text of more than twenty bytes"]`, `["short"]`)
	o := run(t, compile(t, engine.Options{MaxEventSize: 20}), rows.input())
	if o.oneLine() != `{"a":"short"}` || !strings.Contains(fmt.Sprint(o.Messages), "table:1: the event is larger") {
		t.Errorf("got %+v", o)
	}
}

func TestARunThatStopsReleasesItsBatches(t *testing.T) {
	rows := newTable(1, "a", slices.Repeat([]string{`["bad"]`}, 50)...)
	o := run(t, compile(t, engine.Options{Jobs: 4, StopOnError: true}), rows.input())
	if o.Stats.Rejected != 1 || rows.open.Load() != 0 {
		t.Errorf("got %+v, with %d still open", o, rows.open.Load())
	}
}

// tabular is a typed, binary format: a signature, the names of the columns, and
// the rows as newTable takes them. It writes no more than the types that it is told.
func tabular() format.Format {
	const signature = "TAB\x00"
	return format.Format{
		Name:   "tabular",
		Binary: true,
		Typed:  true,
		Detect: func(head format.Head) format.Evidence {
			return format.Signature.If(strings.HasPrefix(head.Raw, signature))
		},
		OpenBatches: func(file *io.SectionReader, _ format.Demand, _ format.Options) (format.Batches, error) {
			content, err := io.ReadAll(file)
			lines := strings.Split(string(content[len(signature):]), "\n")
			return newTable(2, lines[0], lines[1:]...).read(), err
		},
		NewWriter: func(layout format.Layout, _ format.Options) (format.Writer, error) {
			return &typeWriter{format.Envelope{Head: typesOf(layout)}}, nil
		},
	}
}

func typesOf(layout format.Layout) string {
	var types []string
	for _, column := range layout.Columns {
		types = append(types, column.Name+":"+column.Type.String())
	}
	for _, field := range layout.Shape.Fields {
		types = append(types, field.Key+":"+field.Type.String())
	}
	return strings.Join(types, " ")
}

type typeWriter struct{ envelope format.Envelope }

func (w *typeWriter) Open(target format.Target) format.Sink               { return w.envelope.Open(target) }
func (w *typeWriter) NewEncoder(*value.Arena) format.Encoder              { return w }
func (w *typeWriter) Append(dst []byte, _ *format.Record) ([]byte, error) { return dst, nil }

func compileTabular(t *testing.T, options engine.Options, yaml string) *engine.Program {
	t.Helper()
	program, err := engine.CompileWith(parse(t, yaml), options, tabular())
	if err != nil {
		t.Fatal(err)
	}
	return program
}

func TestColumnTypesReachTheWriter(t *testing.T) {
	row := func(cells string) engine.Input { return newTable(1, "a b", cells).input() }
	one := []engine.Input{row(`[1,"x"]`)}
	cases := []struct {
		name, mapping string
		inputs        []engine.Input
		want          string
	}{
		{"passed on", "", one, "a:number b:string"},
		{"filtered", "where: a > 0", one, "a:number b:string"},
		{"picked", "map: {c: '{{ b }}', d: '{{ a | int }}', e: '{{ a.x }}'}", one, "c:string d:int e:any"},
		{"edited", "set: {a: x}", one, ""},
		{"picked after an edit", "set: {a: x}\nmap: {c: '{{ a }}'}", one, "c:string"},
		{"inputs that differ", "", []engine.Input{row(`[1,"x"]`), row(`[1,true]`)}, "a:number b:any"},
		{"with text", "", []engine.Input{row(`[1,"x"]`), text("{}")}, ""},
	}
	for _, c := range cases {
		program := compileTabular(t, engine.Options{DefaultFormat: "tabular"}, c.mapping)
		if o := run(t, program, c.inputs...); o.Output != c.want || o.Stats.Written != int64(len(c.inputs)) {
			t.Errorf("%s: got %+v, want %q", c.name, o, c.want)
		}
	}
}

func TestATypedFormatIsOneRowOfTheTable(t *testing.T) {
	const content = "TAB\x00a b\n[1,true]\n[2,false]\n[3,null]"
	file := func(name string, data []byte) engine.Input {
		name = filepath.Join(t.TempDir(), name)
		if err := os.WriteFile(name, data, 0o666); err != nil {
			t.Fatal(err)
		}
		return engine.File(name)
	}
	inputs := map[string]func() engine.Input{
		"file":            func() engine.Input { return file("plain", []byte(content)) },
		"compressed file": func() engine.Input { return file("packed", gzipped(t, content)) },
		"memory":          func() engine.Input { return engine.Reader("in", bytes.NewReader([]byte(content))) },
		"pipe":            func() engine.Input { return dribble(content, 3) },
	}
	for name, input := range inputs {
		for _, blockSize := range []int{0, 5} {
			options := engine.Options{BlockSize: blockSize}
			values := run(t, compileTabular(t, options, "map: '{{ a }}'"), input(), input())
			types := run(t, compileTabular(t, options, "output: {format: tabular}"), input(), input())
			if values.oneLine() != "1 2 3 1 2 3" || types.Output != "a:number b:bool" || types.Stats.Written != 6 {
				t.Errorf("%s in blocks of %d: got %+v and %+v", name, blockSize, values, types)
			}
		}
	}
}
