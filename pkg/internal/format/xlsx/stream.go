package xlsx

import (
	"errors"
	"io"
	"slices"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format/xml"
)

// stream hands out the children of one element of a long part, a block at a time.
// pending always begins between two of them.
type stream struct {
	archive *archive
	part    string
	reader  io.ReadCloser
	pending []byte
	ended   bool // pending is all that is left of the part
	done    bool // the element has no more children
}

// stream opens a part at the element that a path of names leads to. If there is none, the stream is done.
func (a *archive) stream(part string, path ...string) (*stream, error) {
	reader, err := a.open(part)
	if err != nil {
		return nil, err
	}
	s := &stream{archive: a, part: part, reader: reader}
	if err := s.enter(path); err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

func (s *stream) enter(path []string) error {
	const usualHead = 4 << 10
	var w xml.Walker
	for {
		block, err := s.read(nil, usualHead)
		if err != nil {
			return err
		}
		w.Reset(new(value.Arena), value.View(block))
		found := w.Child(0)
		for depth, name := range path {
			found = found && w.Find(depth+1, name)
		}
		switch {
		case errors.Is(w.Err(), xml.ErrCutOff) && !s.ended:
			s.keep(block)
		case w.Err() != nil:
			return damaged(s.part, w.Err())
		case !found || w.IsEmpty():
			return s.finish()
		default:
			s.keep(block[w.Offset():])
			return nil
		}
	}
}

// read returns what is pending and about size bytes more, in the memory of buffer.
// The caller passes what it has not used to keep.
func (s *stream) read(buffer []byte, size int) ([]byte, error) {
	if len(s.pending) > s.archive.limit {
		return nil, s.archive.tooLarge("a row or text in the workbook's " + s.part)
	}
	size = max(size, len(s.pending)) // so that a long child is not read again too often
	block := append(slices.Grow(buffer[:0], len(s.pending)+size), s.pending...)
	for end := len(block) + size; len(block) < end && !s.ended; {
		n, err := s.reader.Read(block[len(block):end])
		block = block[:len(block)+n]
		s.ended = errors.Is(err, io.EOF)
		if err != nil && !s.ended {
			return nil, damaged(s.part, err)
		}
	}
	return block, nil
}

func (s *stream) keep(rest []byte) { s.pending = append(s.pending[:0], rest...) }

// settle takes a block of which a walker has found whole children in the first used bytes.
func (s *stream) settle(w *xml.Walker, block []byte, used int) error {
	switch {
	case w.HasLeft():
		return s.finish()
	case errors.Is(w.Err(), xml.ErrCutOff) && !s.ended:
		s.keep(block[used:])
		return nil
	}
	return damaged(s.part, w.Err())
}

// finish reads to the end of the part, which is where damage shows that has left the XML whole.
func (s *stream) finish() error {
	s.done = true
	if _, err := io.Copy(io.Discard, s.reader); err != nil {
		return damaged(s.part, err)
	}
	return nil
}

func (s *stream) close() { _ = s.reader.Close() } // it was only read
