package parquet

import (
	"io"
	"sync/atomic"
)

// shelf bounds the memory of a file's dictionaries, of which each of hundreds of columns may have a large one.
//
// The first are kept for as long as they are needed. Any other is decompressed into a borrowed dictionary for
// a burst of segments, and again for the next. A reader never waits while it has one, so all get their turns.
type shelf struct {
	kept   atomic.Int64 // bytes
	room   int64        // for those
	bursts int          // the bytes that the bursts of all leaves have between them
	loans  chan *dictionary
}

func newShelf(room int64, bursts int) *shelf {
	const loans = 4
	s := &shelf{room: room, bursts: bursts, loans: make(chan *dictionary, loans)}
	for range loans {
		s.loans <- new(dictionary)
	}
	return s
}

// dictionaryPage is where a dictionary is in the file.
type dictionaryPage struct {
	packed      *io.SectionReader
	size, count int
}

// mayKeep reports whether the reader's own dictionary can have a size, and counts it if so.
func (p *pageReader) mayKeep(size int) bool {
	more := int64(size - cap(p.own.data))
	if more <= 0 || size <= p.burstSize {
		return true
	}
	if p.shelf.kept.Load() >= p.shelf.room {
		return false
	}
	p.shelf.kept.Add(more)
	return true
}

// currentDictionary returns that of the chunk, for which it may have to borrow one.
func (p *pageReader) currentDictionary() (*dictionary, error) {
	switch {
	case p.unkept == nil:
		return &p.own, nil
	case p.borrowed != nil:
		return p.borrowed, nil
	}
	p.borrowed = <-p.shelf.loans
	return p.borrowed, p.loadDictionary(p.borrowed, *p.unkept)
}

// wantsMore reports whether a burst that has segments of this size should go on.
func (p *pageReader) wantsMore(size int) bool {
	const mostRereads = 16 // bytes of the dictionary for each that is decoded
	return p.borrowed != nil && size < max(p.burstSize, p.unkept.size/mostRereads)
}

func (p *pageReader) giveBack() {
	if p.borrowed != nil {
		p.shelf.loans <- p.borrowed
		p.borrowed = nil
	}
}
