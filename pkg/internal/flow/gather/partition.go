package gather

import (
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
)

// partition is the records of some keys, in order.
type partition struct {
	stream
	weight   int // about how much memory it takes to gather them
	firstKey string
	isMixed  bool // it has another key too
}

// add takes the bytes of a record.
func (p *partition) add(number uint64, key, record string) {
	if p.weight == 0 {
		p.firstKey = strings.Clone(key)
	}
	p.isMixed = p.isMixed || key != p.firstKey
	const perRecord = 128 // in a table, if each begins a group
	p.weight += len(record) + perRecord
	p.begin(number, len(record))
	p.buffer = append(p.buffer, record...)
}

// table gathers one partition after another, and keeps its memory between them.
type table struct {
	Limits
	byKey  map[string]int32 // the latest of the groups
	groups []tally          // in the order of their first records
	pieces []piece
	loaded [][]byte // what all of those borrow from
}

// tally is a group whose data is still a list of pieces.
type tally struct {
	Group
	start, end int32
	length     int
}

// piece is the data of one record.
type piece struct {
	data string
	next int32 // 0 for none, since the first piece follows no other
}

// gather empties a partition into a run of its groups.
func (t *table) gather(p *partition, run *stream) {
	p.seal()
	switch {
	case p.weight <= p.space.memory/partitionShare:
		t.gatherInMemory(p, run)
	case p.isMixed:
		t.divide(p, run)
	default:
		series := Series{Limits: t.Limits, Emit: func(g Group) { run.write(&g) }}
		p.drain(func(record *Group, _ string) { series.add(record) })
		series.End()
	}
}

// divide gathers a partition that is too large in a store of its own.
func (t *table) divide(p *partition, run *stream) {
	inner := newStore(t.Limits, p.space, 1)
	p.drain(func(record *Group, text string) {
		inner.partitionOf(record.Key).add(record.first, record.Key, text)
	})
	var g Group
	// The space keeps any error, for the outermost store to return.
	for found, _ := inner.Next(&g); found; found, _ = inner.Next(&g) {
		run.write(&g)
	}
}

func (t *table) gatherInMemory(p *partition, run *stream) {
	if t.byKey == nil {
		t.byKey = map[string]int32{}
	}
	var record Group
	for _, at := range p.extents {
		text := p.space.take(at)
		t.loaded = append(t.loaded, text)
		for rest := value.View(text); rest != ""; {
			rest = record.readNumbered(rest)
			t.insert(&record)
		}
	}
	p.extents = nil
	for i := range t.groups {
		t.write(&t.groups[i], run)
	}
	t.reset(p.space)
}

func (t *table) insert(record *Group) {
	at := int32(len(t.pieces))
	t.pieces = append(t.pieces, piece{data: record.Data})
	index, found := t.byKey[record.Key]
	if !found || t.groups[index].Count == t.Count {
		t.byKey[record.Key] = int32(len(t.groups))
		t.groups = append(t.groups, tally{Group: *record, start: at, end: at, length: len(record.Data)})
		return
	}
	g := &t.groups[index]
	t.pieces[g.end].next = at
	g.end = at
	g.length += len(record.Data)
	g.Count += record.Count
	g.Size += record.Size
}

func (t *table) write(g *tally, run *stream) {
	run.beginGroup(&g.Group, g.length)
	run.buffer = append(run.buffer, g.Data...)
	for at := t.pieces[g.start].next; at != 0; at = t.pieces[at].next {
		run.buffer = append(run.buffer, t.pieces[at].data...)
	}
}

func (t *table) reset(in *space) {
	for _, text := range t.loaded {
		in.recycle(text)
	}
	clear(t.byKey)
	t.loaded = t.loaded[:0]
	t.groups = t.groups[:0]
	t.pieces = t.pieces[:0]
}
