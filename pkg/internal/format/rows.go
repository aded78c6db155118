package format

import (
	"errors"
	"slices"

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
	repeats bool // two columns have one name
	cells   []value.Value

	batch    Batch
	oversize bool // a row of the batch could be past the limit
	row      int  // the latest
	json     string
}

// pick is a column with the paths that begin at it.
type pick struct {
	column int
	node   *path.Node
}

// NewRows returns the Rows of one worker, for an input with these columns.
func NewRows(arena *value.Arena, columns []Column, demand Demand) *Rows {
	r := &Rows{arena: arena, demand: demand, columns: columns, cells: make([]value.Value, len(columns))}
	r.wanted = WantedColumns(columns, demand)
	last := make(map[string]int, len(columns))
	for i, column := range columns {
		r.all = append(r.all, i)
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
		event.Value = r.object(r.all, r.cells)
	}
	return nil
}

func (r *Rows) object(columns []int, cells []value.Value) value.Value {
	mark := r.arena.Mark()
	for _, column := range columns {
		r.arena.Push(r.columns[column].Name, cells[column].Present())
	}
	if r.repeats {
		return r.arena.UniqueObject(mark)
	}
	return r.arena.Object(mark)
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

// JSON returns the latest row, with all the columns that were read. The text borrows nothing.
func (r *Rows) JSON() string {
	if r.json != "" {
		return r.json
	}
	cells := make([]value.Value, len(r.columns))
	_ = r.batch.Row(r.arena, r.row, r.all, cells) // even a bad row has cells to show
	read := slices.DeleteFunc(slices.Clone(r.all), func(column int) bool {
		return cells[column].Kind() == value.Missing
	})
	r.json = value.View(r.arena.AppendJSON(nil, r.object(read, cells)))
	return r.json
}
