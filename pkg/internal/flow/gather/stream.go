package gather

import (
	"encoding/binary"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/text/bytescan"
)

// stream is a list of groups, each after the number of its first record.
// It is written to its end, sealed, and then read once.
type stream struct {
	buffer  []byte   // that is being written
	filled  [][]byte // the buffers before it that are no extents yet
	extents []extent
	space   *space

	unread  string // the rest of the extent that is being read
	cold    int    // how much of that has not been fetched
	fetched byte   // see [fetch]
}

// begin writes a group's number, and makes room in the buffer for that many bytes after it.
// It reports whether that took another buffer.
func (s *stream) begin(first uint64, length int) bool {
	length += binary.MaxVarintLen64
	isFull := length > cap(s.buffer)-len(s.buffer)
	if isFull {
		s.changeBuffer(length)
	}
	s.buffer = binary.AppendUvarint(s.buffer, first)
	return isFull
}

func (s *stream) changeBuffer(length int) {
	// There are many streams, and most of them stay short if the input is.
	const smallest, growth = 256, 8
	usual := min(max(smallest, growth*cap(s.buffer)), extentSize)
	s.endBuffer()
	s.buffer = s.space.newBuffer(max(length, usual))
}

func (s *stream) endBuffer() {
	if len(s.buffer) > 0 {
		s.filled = append(s.filled, s.buffer)
	}
	s.buffer = nil
}

// reserve writes all of a group but its data. It returns the room for that, which has to be filled before store.
func (s *stream) reserve(g *Group, dataLength int) []byte {
	const numbers = 5 * binary.MaxVarintLen64
	s.begin(g.first, numbers+len(g.Key)+len(g.Head)+dataLength)
	front := binary.AppendUvarint(value.AppendSized(s.buffer, g.Key), uint64(dataLength))
	end := len(front) + dataLength
	s.buffer = appendEnd(front[:end], g.Head, g.Count, g.Size)
	return front[len(front):end]
}

func (s *stream) write(g *Group) {
	copy(s.reserve(g, len(g.Data)), g.Data)
	s.store()
}

// store makes extents of the filled buffers.
func (s *stream) store() {
	for _, buffer := range s.filled {
		first, _ := binary.Uvarint(buffer)
		at := s.space.put(buffer)
		at.first = first
		s.extents = append(s.extents, at)
	}
	s.filled = nil
}

// storeAgain moves those extents to the file that may no longer stay in memory.
func (s *stream) storeAgain() {
	for i, at := range s.extents {
		if cap(at.text) == pieceSize {
			s.extents[i] = s.space.put(s.space.take(at))
			s.extents[i].first = at.first
		}
	}
}

// seal ends the writing.
func (s *stream) seal() {
	s.endBuffer()
	s.store()
}

// peek returns the number of the next group, if there is one. It loads no extent, since one may be large.
func (s *stream) peek() (first uint64, found bool) {
	if s.unread != "" {
		first, _ = value.NumberAt(s.unread, 0)
		return first, true
	}
	s.unread = "" // lets go of the last extent
	if len(s.extents) == 0 {
		return 0, false
	}
	return s.extents[0].first, true
}

// next moves g to the group that peek has found. It reports false if the file fails.
func (s *stream) next(g *Group) bool {
	if s.unread == "" {
		s.unread = value.View(s.takeExtent())
		s.cold = len(s.unread)
	}
	if s.unread == "" {
		return false
	}
	s.fetchAhead()
	g.Around = bytescan.NewBlock(s.unread)
	s.unread = s.unread[g.readNumbered(s.unread, 0):]
	return true
}

// drain visits each group, with its bytes. Both are only good during the visit.
func (s *stream) drain(visit func(g *Group, text string)) {
	var g Group
	for len(s.extents) > 0 {
		text := s.takeExtent()
		for records, end := value.View(text), 0; end < len(records); {
			var start int
			g.first, start = value.NumberAt(records, end)
			end = g.read(records, start)
			visit(&g, records[start:end])
		}
		s.space.recycle(text)
	}
}

func (s *stream) takeExtent() []byte {
	at := s.extents[0]
	s.extents[0] = extent{}
	s.extents = s.extents[1:]
	return s.space.take(at)
}
