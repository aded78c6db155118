package gather

import (
	"encoding/binary"

	"github.com/evmap/evmap/pkg/internal/data/value"
)

// stream is a list of groups, each after the number of its first record.
// It is written to its end, sealed, and then read once.
type stream struct {
	space   *space
	extents []extent
	buffer  []byte // what is in no extent yet

	unread string // the rest of the extent that is being read
	coming uint64 // the number of the next group, as peek has found it
}

// begin writes a group's number, and makes room in the buffer for that many bytes after it.
func (s *stream) begin(first uint64, length int) {
	length += binary.MaxVarintLen64
	if length > cap(s.buffer)-len(s.buffer) {
		// There are many streams, and most of them stay short if the input is.
		const smallest, growth = 256, 8
		usual := min(max(smallest, growth*cap(s.buffer)), extentSize)
		s.seal()
		s.buffer = s.space.newBuffer(max(length, usual))
	}
	s.buffer = binary.AppendUvarint(s.buffer, first)
}

// beginGroup writes all of a group but its data, for which it makes room.
func (s *stream) beginGroup(g *Group, dataLength int) {
	const numbers = 5 * binary.MaxVarintLen64
	s.begin(g.first, numbers+len(g.Key)+len(g.Head)+dataLength)
	s.buffer = g.AppendFront(s.buffer, dataLength)
}

func (s *stream) write(g *Group) {
	s.beginGroup(g, len(g.Data))
	s.buffer = append(s.buffer, g.Data...)
}

// seal makes an extent of the buffer.
func (s *stream) seal() {
	if len(s.buffer) > 0 {
		first, _ := binary.Uvarint(s.buffer)
		at := s.space.put(s.buffer)
		at.first = first
		s.extents = append(s.extents, at)
	}
	s.buffer = nil
}

// peek finds the number of the next group, if there is one. It loads no extent, since one may be large.
func (s *stream) peek() bool {
	switch {
	case s.unread != "":
		s.coming, _ = value.CutNumber(s.unread)
	case len(s.extents) > 0:
		s.unread = "" // lets go of the last
		s.coming = s.extents[0].first
	default:
		return false
	}
	return true
}

// next moves g to the group that peek has found. It reports false if the file fails.
func (s *stream) next(g *Group) bool {
	if s.unread == "" {
		s.unread = value.View(s.takeExtent())
	}
	if s.unread == "" {
		return false
	}
	s.unread = g.readNumbered(s.unread)
	return true
}

// drain visits each group, with its bytes. Both are only good during the visit.
func (s *stream) drain(visit func(g *Group, text string)) {
	var g Group
	for len(s.extents) > 0 {
		text := s.takeExtent()
		for rest := value.View(text); rest != ""; {
			var record string
			g.first, record = value.CutNumber(rest)
			rest = g.read(record)
			visit(&g, record[:len(record)-len(rest)])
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
