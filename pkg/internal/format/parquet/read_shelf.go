package parquet

import (
	"io"
	"sync/atomic"
)

// shelf bounds the memory of a file's dictionaries and pages, of which each of hundreds of leaves may have a large one.
//
// The first to ask keep theirs in memory. Any other borrows memory to decompress into, and parks the outcome: a
// page as it is, or a burst of the segments that it has decoded with a dictionary. While a reader has a loan it waits
// for nothing, except that one with a dictionary may wait for a buffer. So all get their turns.
type shelf struct {
	room         atomic.Int64     // bytes that are left to keep
	dictionaries chan *dictionary // to borrow
	buffers      chan []byte      // to borrow, for a page
	parking      parking
}

func newShelf(room int64) *shelf {
	const loans = 4
	s := &shelf{dictionaries: make(chan *dictionary, loans), buffers: make(chan []byte, loans)}
	s.room.Store(room)
	for range loans {
		s.dictionaries <- new(dictionary)
		s.buffers <- nil
	}
	return s
}

// share is the room that a leaf has taken for its dictionary, or for its page.
type share int

// grow reports whether a share can have a size, and takes the room if so.
// The last to get some may overdraw, and so may all if nothing can be parked.
func (s *shelf) grow(taken *share, size int) bool {
	const small = 8 << 10 // parking it would save nothing
	more := size - int(*taken)
	if more <= 0 {
		return true
	}
	if size > small && s.room.Load() <= 0 && s.parking.open() {
		return false
	}
	s.room.Add(int64(-more))
	*taken = share(size)
	return true
}

// dictionaryPage is where a dictionary is in the file.
type dictionaryPage struct {
	packed      *io.SectionReader
	size, count int
}

// currentDictionary returns that of the chunk, for which it may have to borrow one.
func (p *pageReader) currentDictionary() (*dictionary, error) {
	switch {
	case p.unkept == nil:
		return &p.own, nil
	case p.borrowed != nil:
		return p.borrowed, nil
	}
	p.borrowed = <-p.shelf.dictionaries
	return p.borrowed, p.loadDictionary(p.borrowed, *p.unkept)
}

// wantsMore reports whether a burst that has segments of this size should go on.
func (p *pageReader) wantsMore(size int) bool {
	const mostRereads = 2 // bytes of the dictionary for each that is decoded
	return p.borrowed != nil && size < max(p.burstSize, p.unkept.size/mostRereads)
}

func (p *pageReader) giveBack() {
	if p.borrowed != nil {
		p.shelf.dictionaries <- p.borrowed
		p.borrowed = nil
	}
}
