package format

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/evmap/evmap/pkg/internal/data/value"
)

// Temporary is a file that no one else can open, and that is gone when it is closed.
type Temporary struct {
	*os.File
	linked bool // Windows cannot remove a file that is open
}

// NewTemporary returns an empty one.
func NewTemporary() (*Temporary, error) {
	file, err := os.CreateTemp("", "evmap-")
	if err != nil {
		return nil, err
	}
	return &Temporary{File: file, linked: os.Remove(file.Name()) != nil}, nil
}

// Close frees the file.
func (t *Temporary) Close() error {
	err := t.File.Close()
	if t.linked {
		err = errors.Join(err, os.Remove(t.Name()))
	}
	return err
}

// Spool holds blocks that cannot be written until all events are seen. A little
// stays in memory, and more goes to a temporary file.
type Spool struct {
	memory bytes.Buffer
	file   *Temporary
}

// Add keeps a block.
func (s *Spool) Add(block []byte) error {
	if err := s.add(block); err != nil {
		return fmt.Errorf("holding events back: %w", err)
	}
	return nil
}

func (s *Spool) add(block []byte) (err error) {
	const inMemory = 1 << 20
	if s.file == nil && s.memory.Len()+len(block) > inMemory {
		s.file, err = NewTemporary()
		if err != nil {
			return err
		}
	}
	var w io.Writer = &s.memory
	if s.file != nil {
		w = s.file
	}
	if err := binary.Write(w, binary.LittleEndian, int64(len(block))); err != nil {
		return err
	}
	_, err = w.Write(block)
	return err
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
		err := binary.Read(r, binary.LittleEndian, &length)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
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
	return s.file.Close()
}
