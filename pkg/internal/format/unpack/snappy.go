package unpack

import (
	"encoding/binary"
	"errors"
	"io"
)

var errSnappy = errors.New("its Snappy compression is broken")

const (
	// snappyReach is how far back a copy refers, in the output of Google's encoder and of those that follow it.
	snappyReach = 64 << 10
	// snappyStep is how much a stream decodes at a time.
	snappyStep = 64 << 10
)

// snappyStream decodes one block of Snappy in fixed memory, which no library does. Some programs
// put 100 MB into a block. If a copy refers further back than usual, all of it is decoded at once.
//
// data is the latest of the block's bytes, of which those from unread on have not been handed out.
type snappyStream struct {
	packed *io.SectionReader
	limit  int
	input  Window

	data    []byte
	unread  int
	dropped int // the bytes before data
	length  int // of the block
	literal int // the bytes of the current literal that are still in the input
}

func newSnappyStream(packed *io.SectionReader, limit int) (io.Reader, error) {
	s := &snappyStream{packed: packed, limit: limit}
	s.input.Stream(packed, limit)
	length, err := s.input.Uvarint()
	s.length = int(uint32(length))
	s.data = make([]byte, 0, snappyReach+snappyStep+longestCopy)
	return s, err
}

func (s *snappyStream) Read(p []byte) (int, error) {
	if s.unread == len(s.data) {
		if err := s.decode(); err != nil {
			return 0, err
		}
	}
	n := copy(p, s.data[s.unread:])
	s.unread += n
	return n, nil
}

// decode drops what no copy can need, and adds a step.
func (s *snappyStream) decode() error {
	if s.dropped+len(s.data) == s.length {
		return s.checkEnd()
	}
	old := max(0, len(s.data)-snappyReach)
	s.data = s.data[:copy(s.data, s.data[old:])]
	s.dropped += old
	s.unread = len(s.data)
	for end := min(s.unread+snappyStep, s.length-s.dropped); len(s.data) < end; {
		if err := s.decodeSome(end); err != nil {
			return err
		}
	}
	if s.dropped+len(s.data) > s.length {
		return errSnappy
	}
	return nil
}

// checkEnd returns io.EOF if the input ends with the data.
func (s *snappyStream) checkEnd() error {
	rest, err := s.input.Peek(1)
	switch {
	case err != nil:
		return err
	case len(rest) > 0 || s.literal > 0:
		return errSnappy
	}
	return io.EOF
}

const (
	longestTag  = 5
	longestCopy = 64
)

// decodeSome decodes a tag, or more of a literal, which it cuts at end.
func (s *snappyStream) decodeSome(end int) error {
	if s.literal > 0 {
		literal, err := s.input.Take(min(s.literal, end-len(s.data), 4<<10))
		s.data = append(s.data, literal...)
		s.literal -= len(literal)
		return err
	}
	input, err := s.input.Peek(longestTag)
	if err != nil {
		return err
	}
	var tag [longestTag]byte
	copy(tag[:], input)
	size, length, offset := parseTag(tag[0], binary.LittleEndian.Uint32(tag[1:]))
	if _, err := s.input.Take(size); err != nil {
		return err
	}
	switch {
	case offset == noOffset:
		s.literal = length
	case offset == 0 || offset > s.dropped+len(s.data):
		return errSnappy
	case offset > len(s.data):
		return s.decodeWhole()
	default:
		s.data = appendCopy(s.data, offset, length)
	}
	return nil
}

// noOffset is the offset of a literal.
const noOffset = -1

// parseTag returns the size of a tag, given its first byte and the four after, and what it stands for.
func parseTag(first byte, next uint32) (size, length, offset int) {
	const longLiteral = 60
	upper := int(first >> 2)
	switch kind := first & 3; {
	case kind == 1:
		return 2, 4 + upper&7, upper>>3<<8 | int(uint8(next))
	case kind == 2:
		return 3, 1 + upper, int(uint16(next))
	case kind == 3:
		return 5, 1 + upper, int(next)
	case upper < longLiteral:
		return 1, 1 + upper, noOffset
	}
	extra := 1 + upper - longLiteral
	return 1 + extra, 1 + int(next)&(1<<(8*extra)-1), noOffset
}

// appendCopy repeats earlier bytes, which may overlap the new ones.
func appendCopy(data []byte, offset, length int) []byte {
	start := len(data) - offset
	for end := len(data) + length; len(data) < end; {
		count := min(len(data)-start, end-len(data))
		data = append(data, data[start:start+count]...)
	}
	return data
}

func (s *snappyStream) decodeWhole() error {
	if s.length > s.limit || s.packed.Size() > int64(s.limit) {
		return TooLarge("a compressed block", s.limit)
	}
	packed := make([]byte, s.packed.Size())
	if _, err := s.packed.ReadAt(packed, 0); err != nil {
		return err
	}
	var err error
	s.data, err = appendSnappy(nil, packed, s.limit)
	s.unread += s.dropped
	s.dropped = 0
	s.input.Hold(nil)
	return err
}
