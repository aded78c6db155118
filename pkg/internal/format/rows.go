package format

import (
	"errors"

	"github.com/evmap/evmap/pkg/internal/data/path"
	"github.com/evmap/evmap/pkg/internal/data/value"
)

// Rows is to a Batch what a Scanner is to a block of text. Its events have no Source; see [Rows.JSON].
type Rows struct {
	arena   *value.Arena
	demand  Demand
	columns []Column
	all     []int // the index of every column
	wanted  []int
	picks   []pick
	repeats bool           // two columns have one name
	inSheet bool           // the columns are those of a Sheet
	cells   []value.Value  // those that are wanted
	fields  []value.Member // of the latest row as an object
	shown   []value.Value  // all, for JSON

	batch    Batch
	oversize bool   // a row of the batch could be past the limit
	row      int    // the latest
	json     string // of that row, once it has been asked for
	texts    []byte // the memory of all such text of the batch
}

// pick is a column with the paths that begin at it.
type pick struct {
	column int
	node   *path.Node
}

// NewRows returns the Rows of one worker, for an input with these columns.
func NewRows(arena *value.Arena, columns []Column, demand Demand) *Rows {
	r := &Rows{arena: arena, demand: demand, columns: columns}
	r.cells = make([]value.Value, len(columns))
	r.shown = make([]value.Value, len(columns))
	r.wanted = WantedColumns(columns, demand)
	last := make(map[string]int, len(columns))
	for i, column := range columns {
		r.all = append(r.all, i)
		r.fields = append(r.fields, value.Member{Key: column.Name})
		last[column.Name] = i
	}
	r.repeats = len(last) < len(columns)
	for _, node := range demand.Fields.Root.Children {
		if column, ok := last[node.Name()]; ok {
			r.picks = append(r.picks, pick{column, node})
		}
	}
	return r
}

// WantedColumns returns the indexes of the columns that a demand needs.
func WantedColumns(columns []Column, demand Demand) []int {
	var wanted []int
	for i, column := range columns {
		if demand.wantsWhole() || demand.Fields.Root.Child(column.Name) != nil {
			wanted = append(wanted, i)
		}
	}
	return wanted
}

func (d *Demand) wantsWhole() bool { return d.Whole || d.Documents }

func (r *Rows) reset(batch Batch) {
	r.batch = batch
	r.oversize = batch.Size() > r.demand.MaxEventSize
	r.row = -1
	clear(r.cells)
	value.Poison(r.texts)
	r.texts = r.texts[:0]
}

// Next is [Scanner.Next].
func (r *Rows) Next(event *Event) error {
	if r.row+1 == r.batch.Len() {
		return ErrEndOfBlock
	}
	r.row++
	r.json = ""
	if err := r.batch.Row(r.arena, r.row, r.wanted, r.cells); err != nil {
		return r.problemOf(err)
	}
	if r.oversize && r.size() > r.demand.MaxEventSize {
		return r.tooLarge()
	}
	for _, p := range r.picks {
		p.node.Fill(r.arena, r.cells[p.column], event.Slots)
	}
	if r.demand.wantsWhole() {
		event.Value = r.whole()
	}
	return nil
}

// whole returns the row as an object. A column that was not read is null, so that its name can be suggested.
func (r *Rows) whole() value.Value {
	if r.inSheet {
		return r.wholeOfSheet()
	}
	for column, cell := range r.cells {
		r.fields[column].Value = cell.Present()
	}
	if !r.repeats {
		return r.arena.ObjectOf(r.fields)
	}
	mark := r.arena.Mark()
	r.arena.PushAll(r.fields)
	return r.arena.UniqueObject(mark)
}

func (r *Rows) size() int {
	size := 0
	for _, column := range r.wanted {
		size += len(r.cells[column].Raw())
	}
	return size
}

func (r *Rows) tooLarge() *Problem {
	text := r.JSON()
	problem := TooLarge(text, 0, r.demand.MaxEventSize)
	problem.Offset = r.row
	return problem
}

func (r *Rows) problemOf(err error) *Problem {
	problem := Problem{Message: err.Error()}
	if given, ok := errors.AsType[*Problem](err); ok {
		problem = *given
	}
	problem.Offset = r.row
	if problem.Severity == Rejected {
		problem.Source = r.JSON()
	}
	return &problem
}

// Number returns the number of the latest row in its input.
func (r *Rows) Number() int64 { return r.batch.Number(r.row) }

// JSON returns the latest row, with all the columns that were read. The text lasts until the next batch.
func (r *Rows) JSON() string {
	if r.json != "" {
		return r.json
	}
	clear(r.shown)
	counted := r.arena.Changes
	_ = r.batch.Row(r.arena, r.row, r.all, r.shown) // even a bad row has cells to show
	r.arena.Changes = counted
	mark := r.arena.Mark()
	for column, cell := range r.shown {
		if cell.Kind() != value.Missing {
			r.arena.Push(r.columns[column].Name, cell)
		}
	}
	start := len(r.texts)
	r.texts = r.arena.AppendJSON(r.texts, r.arena.Object(mark))
	r.json = value.View(r.texts[start:])
	return r.json
}
