package format

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"slices"

	"github.com/evmap/evmap/pkg/internal/data/value"
)

// Spool holds blocks that cannot be written until all events are seen. A little
// stays in memory, and more goes to a temporary file that no one else can open.
type Spool struct {
	memory bytes.Buffer
	file   *os.File
	linked bool // Windows cannot remove a file that is open
}

// Add keeps a block.
func (s *Spool) Add(block []byte) error {
	const inMemory = 1 << 20
	var w io.Writer = &s.memory
	if s.file == nil && s.memory.Len()+len(block) > inMemory {
		file, err := os.CreateTemp("", "evmap-")
		if err != nil {
			return fmt.Errorf("holding events back: %w", err)
		}
		s.file, s.linked = file, os.Remove(file.Name()) != nil
	}
	if s.file != nil {
		w = s.file
	}
	err := binary.Write(w, binary.LittleEndian, int64(len(block)))
	if err == nil {
		_, err = w.Write(block)
	}
	if err != nil {
		return fmt.Errorf("holding events back: %w", err)
	}
	return nil
}

// Replay passes the blocks to use in order. A block is only good during its call.
func (s *Spool) Replay(use func(block string) error) error {
	var r io.Reader = &s.memory
	if s.file != nil {
		if _, err := s.file.Seek(0, io.SeekStart); err != nil {
			return err
		}
		r = io.MultiReader(r, s.file)
	}
	var block []byte
	for {
		var length int64
		if err := binary.Read(r, binary.LittleEndian, &length); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		block = slices.Grow(block[:0], int(length))[:length]
		if _, err := io.ReadFull(r, block); err != nil {
			return err
		}
		if err := use(value.View(block)); err != nil {
			return err
		}
	}
}

// Close frees the file.
func (s *Spool) Close() error {
	if s.file == nil {
		return nil
	}
	err := s.file.Close()
	if s.linked {
		err = errors.Join(err, os.Remove(s.file.Name()))
	}
	return err
}

// A packet is a tag, a length and a body. It is how an Encoder passes more than
// output text to its Sink. The length takes seven bits a byte, so that packets
// of text are valid UTF-8.
const packetHeader = 1 + 5

// BeginPacket appends the header of a packet, whose body is to be appended next.
func BeginPacket(dst []byte, tag byte) []byte { return append(dst, tag, 0, 0, 0, 0, 0) }

// EndPacket ends the packet that begins at dst[start].
func EndPacket(dst []byte, start int) []byte {
	length := len(dst) - start - packetHeader
	for i := start + 1; length > 0; i++ {
		dst[i], length = byte(length&0x7f), length>>7
	}
	return dst
}

// Packets yields the tag and body of each packet in text.
func Packets(text string) iter.Seq2[byte, string] {
	return func(yield func(byte, string) bool) {
		for text != "" {
			end := packetHeader + (int(text[1]) | int(text[2])<<7 | int(text[3])<<14 | int(text[4])<<21 | int(text[5])<<28)
			if !yield(text[0], text[packetHeader:end]) {
				return
			}
			text = text[end:]
		}
	}
}
