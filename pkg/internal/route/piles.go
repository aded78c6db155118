package route

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/evmap/evmap/pkg/internal/format"
)

const (
	// defaultMemory is how many bytes all piles may take before they go to disk.
	defaultMemory = 16 << 20
	// blockSize is the length at which a block of a pile is ended.
	blockSize = 32 << 10
)

// File is the pile of what is still to be written to one file.
type File struct {
	Name string

	blocks   [][]byte // in memory, which follow those on disk
	first    int64    // where the first block on disk begins, or 0
	last     int64
	document int // the latest that the file has a share in
}

// IsEmpty reports whether nothing waits for the file.
func (f *File) IsEmpty() bool { return f.first == 0 && len(f.blocks) == 0 }

// Piles keeps the blocks of many files in a fixed amount of memory, and one temporary file.
//
// There each file's blocks are a linked list: a block begins with the offset
// of the next, or 0, and its own length. So none stands at offset 0.
type Piles struct {
	Files  []*File // in the order of their first records
	Memory int

	used   int
	disk   *format.Temporary
	size   int64 // of disk
	buffer []byte
}

const (
	linkSize   = 8
	headerSize = linkSize + 8
)

func (p *Piles) newFile(name string) *File {
	file := &File{Name: name}
	p.Files = append(p.Files, file)
	return file
}

// add puts whole records or asides on a pile.
func (p *Piles) add(f *File, text string) {
	if len(f.blocks) == 0 || len(f.blocks[len(f.blocks)-1]) >= blockSize {
		f.blocks = append(f.blocks, nil)
	}
	block := &f.blocks[len(f.blocks)-1]
	p.used -= cap(*block)
	*block = append(*block, text...)
	p.used += cap(*block)
}

// IsHalfFull reports whether piles that can be taken now had better be.
func (p *Piles) IsHalfFull() bool { return p.used > p.Memory/2 }

// makeRoom moves all piles to disk if the memory is full.
func (p *Piles) makeRoom() error {
	if p.used <= p.Memory {
		return nil
	}
	return holdingBack(p.spillAll())
}

func holdingBack(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("holding events back: %w", err)
}

func (p *Piles) spillAll() (err error) {
	if p.disk == nil {
		p.disk, err = format.NewTemporary()
		if err != nil {
			return err
		}
		p.size = 1
	}
	for _, f := range p.Files {
		for _, block := range f.blocks {
			if err := p.spill(f, block); err != nil {
				return err
			}
		}
		f.blocks = nil
	}
	p.used = 0
	return nil
}

func (p *Piles) spill(f *File, block []byte) error {
	p.buffer = binary.LittleEndian.AppendUint64(p.buffer[:0], 0)
	p.buffer = binary.LittleEndian.AppendUint64(p.buffer, uint64(len(block)))
	p.buffer = append(p.buffer, block...)
	start, previous := p.size, f.last
	if _, err := p.disk.WriteAt(p.buffer, start); err != nil {
		return err
	}
	p.size += int64(len(p.buffer))
	f.last = start
	if f.first == 0 {
		f.first = start
		return nil
	}
	_, err := p.disk.WriteAt(binary.LittleEndian.AppendUint64(p.buffer[:0], uint64(start)), previous)
	return err
}

// Take empties a pile into use. A block is only good during its call.
func (p *Piles) Take(f *File, use func(block []byte) error) error {
	for f.first != 0 {
		if err := p.readFirst(f); err != nil {
			return holdingBack(err)
		}
		if err := use(p.buffer); err != nil {
			return err
		}
	}
	blocks := f.blocks
	f.blocks = nil
	for _, block := range blocks {
		p.used -= cap(block)
		if err := use(block); err != nil {
			return err
		}
	}
	return nil
}

// readFirst moves a pile's first block from disk into the buffer.
func (p *Piles) readFirst(f *File) error {
	var header [headerSize]byte
	if _, err := p.disk.ReadAt(header[:], f.first); err != nil {
		return err
	}
	length := int(binary.LittleEndian.Uint64(header[linkSize:]))
	p.buffer = slices.Grow(p.buffer[:0], length)[:length]
	_, err := p.disk.ReadAt(p.buffer, f.first+headerSize)
	f.first = int64(binary.LittleEndian.Uint64(header[:]))
	return err
}

// Close frees the temporary file.
func (p *Piles) Close() error {
	if p.disk == nil {
		return nil
	}
	return p.disk.Close()
}
