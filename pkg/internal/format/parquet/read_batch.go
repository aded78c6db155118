package parquet

import (
	"errors"
	"sync"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// batch implements [format.Batch]. It puts nested values together from the levels of their leaves.
type batch struct {
	*selection
	pool  *sync.Pool
	first int64 // the number of the first row
	rows  int
	parts []part // by slot
	strip strip

	converter // of the row that is being built
}

// part is a batch's share of a segment. Of a nested field's row, the entries from next up to end are still to be used.
type part struct {
	*segment
	first     int // row
	next, end int
}

func newBatch(of *selection, pool *sync.Pool) *batch {
	return &batch{selection: of, pool: pool, parts: make([]part, len(of.leaves))}
}

func (b *batch) Len() int             { return b.rows }
func (b *batch) Number(row int) int64 { return b.first + int64(row) }

func (b *batch) Size() int {
	size := 0
	for _, p := range b.parts {
		size += p.sizeOf(p.first, p.first+b.rows)
	}
	return size
}

func (b *batch) Release() {
	for _, p := range b.parts {
		p.release()
	}
	b.strip.end = 0
	b.pool.Put(b)
}

// Row sets the cells of all columns that were read, since those are the only ones that it is asked for.
func (b *batch) Row(arena *value.Arena, row int, _ []int, cells []value.Value) error {
	if row < b.strip.first || row >= b.strip.end {
		b.strip.fill(b, row)
	}
	b.strip.row(row, b.flat, cells)
	b.begin(arena)
	if b.strip.failure != nil { // in this row or another
		for _, column := range b.flat {
			p := &b.parts[b.fields[column].from]
			cells[column] = b.scalar(p.segment, p.first+row)
		}
	}
	for _, column := range b.nested {
		cells[column] = b.assemble(b.fields[column], row)
	}
	return b.failure
}

func (b *batch) assemble(f *field, row int) value.Value {
	parts := b.parts[f.from:f.to]
	for i := range parts {
		p := &parts[i]
		p.next = p.entryOf(p.first + row)
		p.end = p.entryOf(p.first + row + 1)
	}
	v := b.value(f)
	for i := range parts {
		if parts[i].next != parts[i].end {
			b.disagree(f)
		}
	}
	return v
}

// value builds the next value of a field, and moves all its leaves past that. The first of them tells the shape.
func (b *batch) value(f *field) value.Value {
	lead := &b.parts[f.from]
	switch {
	case lead.next >= lead.end:
		b.disagree(f)
		return value.NewNull()
	case f.form == scalarForm:
		lead.next++
		return b.scalar(lead.segment, lead.next-1)
	case lead.definitions[lead.next] < f.present:
		b.skip(f)
		return value.NewNull()
	case f.form == objectForm:
		return b.object(f)
	case f.form == variantForm:
		return b.variant(f, b.object(f))
	}
	return b.collection(f)
}

// skip moves past the one entry that each leaf has for a null or an empty list.
func (b *batch) skip(f *field) {
	for i := f.from; i < f.to; i++ {
		b.parts[i].next++
	}
}

func (b *batch) object(f *field) value.Value {
	mark := b.arena.Mark()
	for _, child := range f.children {
		b.arena.Push(child.name, b.value(child))
	}
	return b.arena.Object(mark)
}

func (b *batch) collection(f *field) value.Value {
	lead := &b.parts[f.from]
	mark := b.arena.Mark()
	hasItem := lead.definitions[lead.next] >= f.item.definition
	if !hasItem {
		b.skip(f)
	}
	for hasItem {
		key := ""
		if f.form == mapForm {
			key = b.arena.Text(b.value(f.children[0]))
		}
		b.arena.Push(key, b.value(f.children[len(f.children)-1]))
		hasItem = lead.next < lead.end && lead.repetitions[lead.next] == f.item.repetition
	}
	if f.form == mapForm {
		return b.arena.UniqueObject(mark)
	}
	return b.arena.List(mark)
}

// disagree ends the input at a row whose leaves do not have the same shape.
func (b *batch) disagree(f *field) {
	place := "column " + message.Quote(b.leaves[f.from].path)
	err := damaged(place, errors.New("its lists do not fit those of the columns beside it"))
	b.failure = format.Fail(0, "%v", err)
}
