package xlsx

import (
	"cmp"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
)

// batch is a block of a table as a [format.SheetBatch]. The first worker to ask about its rows parses them.
type batch struct {
	reader *reader
	table  *table
	block

	ready   bool // the rest has been set
	entries []entry
	columns *columns
	texts   texts
}

// entry is what the engine takes for a row: an event, or something to tell.
type entry struct {
	row
	skipped int32 // the empty rows above it
	problem *format.Problem
}

func (b *batch) reset(t *table) {
	b.table = t
	b.text = ""
	b.parsed = false
	b.ready = false
	b.entries = b.entries[:0]
}

func (b *batch) tell(severity format.Severity, text string, number int32) {
	problem := &format.Problem{Severity: severity, Message: text}
	b.entries = append(b.entries, entry{row: row{number: number}, problem: problem})
}

func (b *batch) prepare() {
	b.ready = true
	b.columns = b.table.columns
	fault := b.parseRest(b.table.part)
	if b.width > len(b.columns.Columns) {
		b.columns = b.reader.columnsOf(b.table, b.width)
	}
	var err error
	b.texts, err = b.reader.book.shared.first(b.shared)
	if err == nil {
		b.enterRows()
	}
	if err := cmp.Or(err, fault); err != nil {
		b.tell(format.Fatal, err.Error(), 0)
	}
}

// enterRows makes entries of the rows between the header and the footer.
func (b *batch) enterRows() {
	above := max(b.after.filled, b.table.above)
	for _, r := range b.rows {
		if r.number <= b.table.above || r.number > b.table.last {
			continue
		}
		for b.reader.keepsEmpty && above+1 < r.number {
			above++
			b.entries = append(b.entries, entry{row: row{number: above}})
		}
		b.entries = append(b.entries, entry{row: r, skipped: r.number - above - 1})
		above = r.number
	}
}

func (b *batch) Sheet() *format.Sheet {
	if !b.ready {
		b.prepare()
	}
	return &b.columns.Sheet
}

func (b *batch) Len() int {
	if !b.ready {
		b.prepare()
	}
	return len(b.entries)
}

func (b *batch) Size() int { return len(b.text) }

func (b *batch) Number(row int) int64 { return int64(b.entries[row].number) }

func (b *batch) Row(arena *value.Arena, row int, columns []int, cells []value.Value) error {
	e := &b.entries[row]
	if e.problem != nil {
		return e.problem
	}
	arena.Changes[value.EmptyRow] += int64(e.skipped)
	r := b.reader
	stored := b.cells[e.from:e.to]
	if err := b.checkForHeader(arena, stored); err != nil {
		return err
	}
	size := 0 // which shared strings can make any times that of the XML
	// The columns ascend, as the stored cells do.
	for _, column := range columns {
		for len(stored) > 0 && int(stored[0].column) < column {
			stored = stored[1:]
		}
		empty := b.columns.empty[column]
		if len(stored) == 0 || int(stored[0].column) > column {
			cells[column] = empty
			continue
		}
		v, err := r.book.valueOf(arena, &stored[0], &b.texts)
		if err != nil {
			return format.Fail(0, "%v", err)
		}
		if (r.trim || r.hasNull) && v.Kind() == value.String {
			v = r.tidied(v)
		}
		cells[column] = v.With(empty.Flags())
		size += len(v.Raw())
	}
	if size > r.demand.MaxEventSize {
		return format.ErrRowTooLarge
	}
	return nil
}

// tidied applies the options for text.
func (r *reader) tidied(v value.Value) value.Value {
	text := r.trimmed(v.Raw())
	if r.hasNull && text == r.null {
		return value.NewNull()
	}
	return value.New(value.String, text, v.Flags())
}

func (b *batch) Release() {
	r := b.reader
	value.Poison(b.buffer)
	r.released.Put(b)
	r.leave()
}
