package parquet

import (
	"encoding/binary"
	"io"
	"sync"
	"sync/atomic"

	"github.com/evmap/evmap/pkg/internal/format"
)

// parking is a temporary file for what the leaves have no room for.
type parking struct {
	opening sync.Once
	file    *format.Temporary
	size    atomic.Int64
}

// open makes the file when it is first needed, and reports whether there is one.
func (p *parking) open() bool {
	p.opening.Do(func() { p.file, _ = format.NewTemporary() }) // without it, reading only takes more memory
	return p.file != nil
}

const slotSize = 64 << 10

// newSlot returns where a slot begins that no one has.
func (p *parking) newSlot() int64 { return p.size.Add(slotSize) - slotSize }

func (p *parking) close() error {
	if p.file == nil {
		return nil
	}
	return p.file.Close()
}

// parked is a queue of bytes in the parking. It keeps its slots, so the file grows no more than memory would.
type parked struct {
	in            *parking
	slots         []int64
	written, read int
}

func (p *parked) reset() {
	p.written = 0
	p.read = 0
}

// span returns where a byte of the queue is in the file, and how many from there on are in the same slot.
func (p *parked) span(at int) (offset int64, length int) {
	inSlot := at % slotSize
	return p.slots[at/slotSize] + int64(inSlot), slotSize - inSlot
}

func (p *parked) Write(data []byte) (int, error) {
	done := 0
	for done < len(data) {
		if p.written == len(p.slots)*slotSize {
			p.slots = append(p.slots, p.in.newSlot())
		}
		offset, room := p.span(p.written)
		n, err := p.in.file.WriteAt(data[done:min(done+room, len(data))], offset)
		p.written += n
		done += n
		if err != nil {
			return done, err
		}
	}
	return done, nil
}

func (p *parked) Read(data []byte) (int, error) {
	if p.read == p.written {
		return 0, io.EOF
	}
	offset, length := p.span(p.read)
	n, err := p.in.file.ReadAt(data[:min(len(data), length, p.written-p.read)], offset)
	p.read += n
	return n, err
}

// parkedSegment is what stays in memory of a segment that is parked.
type parkedSegment struct {
	rows, starts, repetitions, entries, data int // lengths
	size                                     int // in the queue
}

func (s *segment) slices() [5]any {
	return [...]any{s.starts, s.repetitions, s.definitions, s.words, s.data}
}

// park adds a segment to the burst, and releases it.
func (r *leafReader) park(s *segment) (err error) {
	defer s.release()
	buffer := r.inTransit.get()
	defer r.inTransit.Put(buffer)
	*buffer = (*buffer)[:0]
	for _, slice := range s.slices() {
		*buffer, err = binary.Append(*buffer, binary.LittleEndian, slice)
		if err != nil {
			return err
		}
	}
	if _, err := r.parked.Write(*buffer); err != nil {
		return err
	}
	r.burst = append(r.burst, parkedSegment{
		rows: s.rows, starts: len(s.starts), repetitions: len(s.repetitions), entries: len(s.words), data: len(s.data),
		size: len(*buffer),
	})
	return nil
}

// unpark returns the next segment of the burst.
func (r *leafReader) unpark(next parkedSegment) (*segment, error) {
	buffer := r.inTransit.get()
	defer r.inTransit.Put(buffer)
	*buffer = resized(*buffer, next.size)
	if _, err := io.ReadFull(&r.parked, *buffer); err != nil {
		return nil, err
	}
	s := r.emptySegment()
	s.rows = next.rows
	s.starts = resized(s.starts, next.starts)
	s.repetitions = resized(s.repetitions, next.repetitions)
	s.definitions = resized(s.definitions, next.entries)
	s.words = resized(s.words, next.entries)
	s.data = resized(s.data, next.data)
	rest := *buffer
	for _, slice := range s.slices() {
		size, err := binary.Decode(rest, binary.LittleEndian, slice)
		if err != nil {
			return nil, err
		}
		rest = rest[size:]
	}
	return s, nil
}
