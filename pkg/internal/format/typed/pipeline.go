package typed

import (
	"sync"

	"github.com/evmap/evmap/pkg/internal/flow"
)

// Packer does the work on one chunk at a time, in two steps.
type Packer interface {
	// Pack may run while other packers do. The chunk lasts until Write has returned.
	Pack(Chunk) error
	// Write follows each Pack, in the order of the chunks, and never beside another Write.
	Write() error
}

// pipeline gathers records into chunks, which end where they do whatever the blocks
// were, and has them packed while more come. So what is serial is little more than a copy.
//
// Its slots are a ring. The current one is being filled, and has been written if it was
// ever begun. Those that follow it and are busy are being packed, the oldest first.
type pipeline struct {
	chunkSize int
	// recordWeight counts towards that size for each record, besides its bytes.
	recordWeight int
	newPacker    func() Packer

	slots   []slot
	current int
	weight  int // of the current chunk
}

type slot struct {
	chunk   Chunk
	packer  Packer
	isBusy  bool
	packing sync.WaitGroup
	err     error
}

// newPipeline returns a pipeline that packs that many chunks at a time, or with 1, none in the background.
func newPipeline(chunkSize, jobs int, newPacker func() Packer) *pipeline {
	slots := 1
	if jobs > 1 {
		slots = jobs + 1
	}
	return &pipeline{chunkSize: chunkSize, newPacker: newPacker, slots: make([]slot, slots)}
}

// add takes whole records. A chunk ends with the one that brings it to its size.
func (p *pipeline) add(records Chunk) error {
	for len(records) > 0 {
		end := 0
		for end < len(records) && p.weight < p.chunkSize {
			size := records[end:].firstSize()
			end += size
			p.weight += size + p.recordWeight
		}
		p.fill(&p.slots[p.current], records[:end])
		records = records[end:]
		if p.weight < p.chunkSize {
			break
		}
		if err := p.next(); err != nil {
			return err
		}
	}
	return nil
}

// fill copies records to a slot. Once they are many it takes all the room at once, and leaves no garbage.
func (p *pipeline) fill(s *slot, records Chunk) {
	const few, spare = 16, 64
	if need := len(s.chunk) + len(records); need > cap(s.chunk) && need > p.chunkSize/few {
		s.chunk = append(flow.NewLarge(max(need, p.chunkSize+p.chunkSize/spare)), s.chunk...)
	}
	s.chunk = append(s.chunk, records...)
}

// next begins to pack the current chunk, and makes room for another.
func (p *pipeline) next() error {
	s := &p.slots[p.current]
	if s.packer == nil {
		s.packer = p.newPacker()
	}
	s.isBusy = true
	p.weight = 0
	pack := func() { s.err = s.packer.Pack(s.chunk) }
	if len(p.slots) == 1 {
		pack()
	} else {
		s.packing.Go(pack)
	}
	return p.advance()
}

// advance moves on to the next slot, and writes what that has packed.
func (p *pipeline) advance() error {
	p.current = (p.current + 1) % len(p.slots)
	s := &p.slots[p.current]
	if !s.isBusy {
		return nil
	}
	s.packing.Wait()
	s.isBusy = false
	s.chunk = s.chunk[:0]
	if s.err != nil {
		return s.err
	}
	return s.packer.Write()
}

// flush packs and writes all that has been added.
func (p *pipeline) flush() error {
	if len(p.slots[p.current].chunk) > 0 {
		if err := p.next(); err != nil {
			return err
		}
	}
	for range p.slots {
		if err := p.advance(); err != nil {
			return err
		}
	}
	return nil
}

// turnTo gives a pipeline that has been flushed other work, for which it keeps its memory.
func (p *pipeline) turnTo(newPacker func() Packer, recordWeight int) {
	p.recordWeight = recordWeight
	p.newPacker = newPacker
	for i := range p.slots {
		p.slots[i].packer = nil
	}
}

// stop waits for what is being packed.
func (p *pipeline) stop() {
	for i := range p.slots {
		p.slots[i].packing.Wait()
	}
}
