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
	copies  []slotCopy
	picks   []pick
	repeats bool           // two columns have one name
	inSheet bool           // the columns are those of a Sheet
	bare    bool           // the only cell is the event
	cells   []value.Value  // those that are wanted
	fields  []value.Member // of the latest row as an object
	shown   []value.Value  // all, for JSON

	batch    Batch
	oversize bool   // a row of the batch could be past the limit
	row      int    // the latest
	json     string // of that row, once it has been asked for
	texts    []byte // the memory of all such text of the batch
}

// slotCopy is a column that one path names, and none leads into.
type slotCopy struct{ column, slot int }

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
	r.bare = HoldsEvents(columns)
	if r.bare {
		r.picks = []pick{{0, &demand.Fields.Root}}
		return r
	}
	for _, node := range demand.Fields.Root.Children {
		switch column, ok := last[node.Name()]; {
		case !ok:
		case len(node.Children) == 0:
			r.copies = append(r.copies, slotCopy{column, node.Slot})
		default:
			r.picks = append(r.picks, pick{column, node})
		}
	}
	return r
}

// WantedColumns returns the indexes of the columns that a demand needs.
func WantedColumns(columns []Column, demand Demand) []int {
	var wanted []int
	for i, column := range columns {
		if column.IsEvent || demand.WantsWhole() || demand.Fields.Root.Child(column.Name) != nil {
			wanted = append(wanted, i)
		}
	}
	return wanted
}

// WantsWhole reports whether all of each row is needed, and not only its Fields.
func (d *Demand) WantsWhole() bool { return d.Whole || d.Documents }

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
	if err := r.readNext(); err != nil {
		return err
	}
	if r.oversize && r.size() > r.demand.MaxEventSize {
		return r.tooLarge()
	}
	cells, slots := r.cells, event.Slots
	for _, c := range r.copies {
		slots[c.slot] = cells[c.column]
	}
	for _, p := range r.picks {
		p.node.Fill(r.arena, cells[p.column], slots)
	}
	if r.demand.WantsWhole() {
		event.Value = r.whole()
	}
	return nil
}

// readNext gets the wanted cells of the next row that is an event.
func (r *Rows) readNext() error {
	for r.row+1 < r.batch.Len() {
		r.row++
		r.json = ""
		err := r.read(r.wanted, r.cells)
		if err == nil {
			return nil
		}
		if !errors.Is(err, ErrNoEvent) {
			return r.problemOf(err)
		}
	}
	return ErrEndOfBlock
}

// read gets cells of the latest row. A few bytes of a file can stand for any number of values, hence the limits.
func (r *Rows) read(columns []int, cells []value.Value) (err error) {
	excess := r.arena.Within(func() { err = r.batch.Row(r.arena, r.row, columns, cells) })
	if excess != nil {
		return excess
	}
	return err
}

// whole returns the row as an event. A column that was not read is null, so that its name can be suggested.
func (r *Rows) whole() value.Value {
	if r.inSheet {
		return r.wholeOfSheet()
	}
	if r.bare {
		return r.cells[0]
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
		size += sizeOf(r.cells[column])
	}
	return size
}

// sizeOf returns about how long a value is as text.
func sizeOf(v value.Value) int {
	size := len(v.Raw())
	if size == 0 && v.Node() != nil {
		for _, member := range v.Node().Members {
			size += 1 + len(member.Key) + sizeOf(member.Value)
		}
	}
	return size
}

func (r *Rows) problemOf(err error) *Problem {
	if errors.Is(err, ErrRowTooLarge) {
		return r.tooLarge()
	}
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

func (r *Rows) tooLarge() *Problem {
	problem := TooLarge(r.JSON(), 0, r.demand.MaxEventSize)
	problem.Offset = r.row
	return problem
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
	spent := r.arena.Spent
	r.arena.Spent = value.Spent{} // showing an event does not count against it
	_ = r.read(r.all, r.shown)    // even a bad row has cells to show
	r.arena.Spent = spent
	r.arena.Changes = counted
	start := len(r.texts)
	r.texts = r.arena.AppendJSON(r.texts, r.shownEvent())
	r.json = value.View(r.texts[start:])
	return r.json
}

func (r *Rows) shownEvent() value.Value {
	if r.bare {
		return r.shown[0]
	}
	mark := r.arena.Mark()
	for column, cell := range r.shown {
		if cell.Kind() != value.Missing {
			r.arena.Push(r.columns[column].Name, cell)
		}
	}
	return r.arena.Object(mark)
}
