package gather

import (
	"hash/maphash"

	"github.com/evmap/evmap/pkg/internal/data/value"
)

// table gathers one partition after another, and keeps its memory between them.
type table struct {
	Limits
	seed    maphash.Seed
	places  []place // by the hash of a key, with open addressing; at most half are taken
	groups  []tally // in the order of their first records
	pieces  []piece
	loaded  [][]byte // what all of those borrow from
	fetched byte     // see [fetch]
}

// place leads to the latest group of a key.
type place struct {
	hash  uint32
	group int32 // one more than its index; 0 if the place is free
}

// tally is a group whose data is still in pieces.
type tally struct {
	key, head string
	count     int64
	size      int
	length    int
	room      []byte // for the pieces that have not been copied yet
	first     uint64
}

// piece is the data of one record.
type piece struct {
	data  string
	group int32
}

// gather empties a partition into a run of its groups.
func (t *table) gather(p *partition, run *stream) {
	p.seal()
	switch {
	case p.weight() <= p.space.heaviest:
		t.gatherInMemory(p, run)
	case !p.hasOneKey():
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
		part := inner.partitionOf(record.Key)
		part.add(record.first, text)
		part.keys.add(record.Key)
	})
	var g Group
	// The space keeps any error, for the outermost store to return.
	for found, _ := inner.Next(&g); found; found, _ = inner.Next(&g) {
		run.write(&g)
	}
}

func (t *table) gatherInMemory(p *partition, run *stream) {
	t.reset()
	var record Group
	for _, at := range p.extents {
		text := p.space.take(at)
		t.loaded = append(t.loaded, text)
		t.fetched = fetch(value.View(text))
		for i := 0; i < len(text); {
			i = record.readNumbered(value.View(text), i)
			t.insert(&record)
		}
	}
	p.extents = nil
	t.write(run)
	for _, text := range t.loaded {
		p.space.recycle(text)
	}
}

func (t *table) reset() {
	clear(t.places)
	t.loaded = t.loaded[:0]
	t.groups = t.groups[:0]
	t.pieces = t.pieces[:0]
}

func (t *table) insert(record *Group) {
	if 2*len(t.groups) >= len(t.places) {
		t.grow()
	}
	at := t.find(record.Key)
	if at.group == 0 || t.groups[at.group-1].count == t.Count {
		t.groups = append(t.groups, tally{key: record.Key, head: record.Head, first: record.first})
		at.group = int32(len(t.groups))
	}
	g := &t.groups[at.group-1]
	g.length += len(record.Data)
	g.count += record.Count
	g.size += record.Size
	t.pieces = append(t.pieces, piece{record.Data, at.group - 1})
}

// find returns the place of a key, or else the free one that is to be it.
func (t *table) find(key string) *place {
	hash := uint32(maphash.String(t.seed, key))
	for i := hash; ; i++ {
		at := &t.places[int(i)&(len(t.places)-1)]
		if at.group == 0 {
			at.hash = hash
			return at
		}
		if at.hash == hash && t.groups[at.group-1].key == key {
			return at
		}
	}
}

func (t *table) grow() {
	old := t.places
	t.places = make([]place, max(2*len(old), 16))
	for _, taken := range old {
		if taken.group != 0 {
			at := t.find(t.groups[taken.group-1].key)
			at.group = taken.group
		}
	}
}

// write lays the groups out in a run, and then copies each piece to its place there.
func (t *table) write(run *stream) {
	for i := range t.groups {
		g := &t.groups[i]
		g.room = run.reserve(&Group{Key: g.key, Head: g.head, Count: g.count, Size: g.size, first: g.first}, g.length)
	}
	for _, p := range t.pieces {
		g := &t.groups[p.group]
		g.room = g.room[copy(g.room, p.data):]
	}
	run.store()
}
