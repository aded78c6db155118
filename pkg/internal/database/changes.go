package database

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/evmap/evmap/pkg/internal/data/value"
)

// change is what becomes of the row with one key: it is deleted, or stored, or one after the other.
type change struct {
	deletes, stores bool
	cells           []value.Value
}

// storeSameColumns reports whether no change deletes, and all give the same columns.
func storeSameColumns(changes []change) bool {
	bothOrNeither := func(a, b value.Value) bool { return isGiven(a) == isGiven(b) }
	return !slices.ContainsFunc(changes, func(c change) bool {
		return c.deletes || !slices.EqualFunc(c.cells, changes[0].cells, bothOrNeither)
	})
}

// loadAll passes some cells of each change to a loader, and ends that.
func loadAll(to loader, changes []change, places []int) error {
	var row []value.Value
	for _, c := range changes {
		row = appendAt(row[:0], c.cells, places)
		if err := to.add(row); err != nil {
			return cmp.Or(to.end(), err)
		}
	}
	return to.end()
}

// changeList holds the changes of events, in their order, with memory of its own.
type changeList struct {
	changes []change
	cells   []value.Value
	text    []byte
}

func (l *changeList) add(c change) {
	first := len(l.cells)
	for _, cell := range c.cells {
		start := len(l.text)
		l.text = append(l.text, cell.Raw()...)
		l.cells = append(l.cells, withText(cell, value.View(l.text[start:])))
	}
	c.cells = l.cells[first:]
	l.changes = append(l.changes, c)
}

// withText returns a cell of a decoded row that has its text elsewhere.
func withText(cell value.Value, text string) value.Value {
	if cell.Has(value.Binary) {
		return value.New(value.String, text, value.Binary)
	}
	return value.New(cell.Kind(), text, 0)
}

func (l *changeList) isFull() bool {
	const full, valueSize = 2 << 20, 32
	return len(l.cells)*valueSize+len(l.text) >= full
}

func (l *changeList) reset() {
	l.changes = l.changes[:0]
	l.cells = l.cells[:0]
	l.text = l.text[:0]
}

// folder joins the changes whose keys have the same text.
type folder struct {
	table  *keyedTable
	folded []change
	byKey  map[string]int // into folded
	keys   []byte         // the text of those of byKey
}

// fold returns one change for each key, in the order in which the rows would be
// inserted. They are good until the next call.
func (f *folder) fold(changes []change) []change {
	clear(f.byKey)
	f.keys = f.keys[:0]
	f.folded = f.folded[:0]
	for _, next := range changes {
		key := f.keyOf(next.cells)
		at, seen := f.byKey[key]
		switch {
		case !seen:
		case next.deletes || !f.folded[at].stores:
			f.folded[at] = change{}
			next.deletes = true
		case f.table.keepsExisting:
			continue
		default:
			f.folded[at].cells = overlay(f.folded[at].cells, next.cells)
			continue
		}
		f.byKey[key] = len(f.folded)
		f.folded = append(f.folded, next)
	}
	return slices.DeleteFunc(f.folded, func(c change) bool { return c.cells == nil })
}

func (f *folder) keyOf(cells []value.Value) string {
	start := len(f.keys)
	for _, part := range f.table.key {
		text := cells[part.place].Raw()
		f.keys = strconv.AppendInt(f.keys, int64(len(text)), 10)
		f.keys = append(f.keys, ':')
		f.keys = append(f.keys, text...)
	}
	return value.View(f.keys[start:])
}

// overlay returns a new row that has the cells of a later one, and those of an earlier that it lacks.
func overlay(earlier, later []value.Value) []value.Value {
	cells := slices.Clone(later)
	for place, cell := range cells {
		if !isGiven(cell) {
			cells[place] = earlier[place]
		}
	}
	return cells
}

// batchLoader is the keyedLoader of a server, which takes many changes at a time.
//
// One list is filled while the server works on the other. Whoever has taken
// the outcome from applied owns applying and the connection.
type batchLoader struct {
	apply    func([]change) error
	filling  *changeList
	applying *changeList
	applied  chan error
}

func newBatchLoader(apply func([]change) error) *batchLoader {
	l := &batchLoader{apply: apply, filling: new(changeList), applying: new(changeList), applied: make(chan error, 1)}
	l.applied <- nil
	return l
}

func (l *batchLoader) add(cells []value.Value) error {
	return l.take(change{stores: true, cells: cells})
}

func (l *batchLoader) delete(cells []value.Value) error {
	return l.take(change{deletes: true, cells: cells})
}

func (l *batchLoader) take(c change) error {
	filled := l.filling
	filled.add(c)
	if !filled.isFull() {
		return nil
	}
	if err := <-l.applied; err != nil {
		l.applied <- err
		return err
	}
	l.filling, l.applying = l.applying, l.filling
	l.filling.reset()
	go func() { l.applied <- l.apply(filled.changes) }()
	return nil
}

func (l *batchLoader) end() error {
	if err := <-l.applied; err != nil || len(l.filling.changes) == 0 {
		return err
	}
	return l.apply(l.filling.changes)
}
