package gather

import (
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/flow"
	"github.com/evmap/evmap/pkg/internal/format"
)

// extentSize is the most that an extent holds, unless it is one large group.
const extentSize = 32 << 10

// Until the file is needed, buffers are pieces of slabs. Their size tells them from others,
// since after that none may be used again: one piece would keep a whole slab alive.
const (
	pieceSize = extentSize + cacheLine
	slabSize  = 512 * pieceSize
)

// extent is some whole groups.
type extent struct {
	first uint64 // the number of the first of them
	text  []byte // nil if they are in the file
	start int64
	size  int
}

// space keeps extents, in memory while that lasts and then in one temporary file.
// Any goroutine may use it. It keeps its first error, after which extents may be empty.
type space struct {
	memory   int
	heaviest int // the weight of a partition that is gathered in memory
	err      atomic.Pointer[error]

	mu       sync.Mutex
	used     int
	spare    [][]byte  // buffers of extentSize, or pieces
	slab     flow.Slab // from which more are cut
	file     *format.Temporary
	fileSize int64
	holes    []int64 // places of extentSize in the file that are free again
}

func (s *space) newBuffer(size int) []byte {
	s.mu.Lock()
	defer s.mu.Unlock()
	last := len(s.spare) - 1
	switch {
	case size == extentSize && last >= 0:
		buffer := s.spare[last]
		s.spare[last] = nil
		s.spare = s.spare[:last]
		return buffer
	case size == extentSize && s.file == nil && s.memory >= slabSize:
		if cap(s.slab) == 0 {
			s.slab = flow.NewLarge(slabSize)
		}
		return s.slab.Cut(pieceSize)
	}
	return make([]byte, 0, size)
}

// recycle takes back a buffer from which nothing borrows any more.
func (s *space) recycle(buffer []byte) {
	value.Poison(buffer)
	s.mu.Lock()
	defer s.mu.Unlock()
	const mostSpare = 512
	isUsual := cap(buffer) == extentSize || cap(buffer) == pieceSize && s.file == nil
	if isUsual && len(s.spare) < mostSpare {
		s.spare = append(s.spare, buffer[:0])
	}
}

// put takes over a buffer.
func (s *space) put(buffer []byte) extent {
	at, inMemory := s.place(buffer)
	if inMemory || s.failure() != nil {
		return at
	}
	_, err := s.file.WriteAt(buffer, at.start)
	s.fail(err)
	s.recycle(buffer)
	return at
}

// place decides where a buffer goes.
func (s *space) place(buffer []byte) (at extent, inMemory bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	room := s.memory
	if s.file != nil {
		room /= 4 // it no longer spares the file, and what is read from that makes garbage
	}
	mayStay := s.file == nil || cap(buffer) != pieceSize
	if mayStay && s.used+cap(buffer) <= room {
		s.used += cap(buffer)
		return extent{text: buffer, size: len(buffer)}, true
	}
	if s.file == nil && s.failure() == nil {
		var err error
		s.file, err = format.NewTemporary()
		s.fail(err)
		s.spare = nil
		s.slab = nil
	}
	at.size = len(buffer)
	if last := len(s.holes) - 1; last >= 0 && at.size <= extentSize {
		at.start = s.holes[last]
		s.holes = s.holes[:last]
	} else {
		at.start = s.fileSize
		s.fileSize += int64(max(at.size, extentSize))
	}
	return at, false
}

func (s *space) hasFile() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.file != nil
}

// take returns the text of an extent, which is then gone.
func (s *space) take(at extent) []byte {
	text := at.text
	if text == nil {
		text = s.read(at)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if at.text == nil {
		s.holes = append(s.holes, at.start)
	}
	s.used -= cap(at.text)
	return text
}

func (s *space) read(at extent) []byte {
	if s.failure() != nil {
		return nil
	}
	size := at.size
	if size > extentSize/2 {
		size = max(size, extentSize) // which can be recycled
	}
	text := s.newBuffer(size)[:at.size]
	if _, err := s.file.ReadAt(text, at.start); err != nil {
		s.fail(err)
		return nil
	}
	return text
}

func (s *space) fail(err error) {
	if err != nil {
		s.err.CompareAndSwap(nil, new(fmt.Errorf("holding groups back: %w", err)))
	}
}

func (s *space) failure() error {
	if err := s.err.Load(); err != nil {
		return *err
	}
	return nil
}

func (s *space) close() error {
	if s.file == nil {
		return nil
	}
	return s.file.Close()
}
