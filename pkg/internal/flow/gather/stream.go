package gather

import (
	"encoding/binary"
	"fmt"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
)

// file is a temporary file that many streams share, so that a run needs few open ones. It keeps its first error.
type file struct {
	*format.Temporary
	size int64
	err  error
}

func newFile() (*file, error) {
	temporary, err := format.NewTemporary()
	if err != nil {
		return nil, fmt.Errorf("holding groups back: %w", err)
	}
	return &file{Temporary: temporary}, nil
}

func (f *file) note(err error) {
	if err != nil && f.err == nil {
		f.err = fmt.Errorf("holding groups back: %w", err)
	}
}

// extent is some whole groups in a file.
type extent struct {
	start int64
	size  int
}

// stream is a list of groups, which is written to its end and then read.
type stream struct {
	file    *file
	extents []extent
	buffer  []byte // what is not in the file yet or, once reading has begun, the current extent
	reading bool
	unread  value.Decoder

	// The group that next has come to, as one record. It is good until the next call.
	record Record
	first  uint64
}

const extentSize = 128 << 10

func (s *stream) write(g *Group) {
	length := 0
	for data := range g.Records() {
		length += len(data)
	}
	s.buffer = binary.AppendUvarint(s.buffer, g.first)
	s.buffer = binary.AppendUvarint(s.buffer, uint64(g.Size))
	s.buffer = value.AppendSized(s.buffer, g.Key)
	s.buffer = value.AppendSized(s.buffer, g.Head)
	s.buffer = binary.AppendUvarint(s.buffer, uint64(length))
	for data := range g.Records() {
		s.buffer = append(s.buffer, data...)
	}
	if len(s.buffer) >= extentSize {
		s.flush()
	}
}

func (s *stream) flush() {
	if len(s.buffer) == 0 {
		return
	}
	_, err := s.file.WriteAt(s.buffer, s.file.size)
	s.file.note(err)
	s.extents = append(s.extents, extent{s.file.size, len(s.buffer)})
	s.file.size += int64(len(s.buffer))
	s.buffer = s.buffer[:0]
	if cap(s.buffer) > 2*extentSize {
		s.buffer = nil
	}
}

// next moves to the next group, and reports false after the last or after an error of the file.
func (s *stream) next() bool {
	if !s.reading {
		s.flush()
		s.reading = true
	}
	if s.unread.Rest == "" && !s.load() {
		return false
	}
	s.first = s.unread.Number()
	s.record.Size = int(s.unread.Number())
	s.record.Key = s.unread.Sized()
	s.record.Head = s.unread.Sized()
	s.record.Data = s.unread.Sized()
	return true
}

func (s *stream) load() bool {
	if len(s.extents) == 0 || s.file.err != nil {
		s.buffer = nil
		return false
	}
	at := s.extents[0]
	s.extents = s.extents[1:]
	if cap(s.buffer) < at.size || cap(s.buffer) > 2*max(at.size, extentSize) {
		s.buffer = make([]byte, at.size)
	}
	s.buffer = s.buffer[:at.size]
	_, err := s.file.ReadAt(s.buffer, at.start)
	s.file.note(err)
	s.unread.Rest = value.View(s.buffer)
	return err == nil
}
