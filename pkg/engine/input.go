package engine

import (
	"context"
	"io"
	"io/fs"
	"os"

	"github.com/evmap/evmap/pkg/fileio"
	"github.com/evmap/evmap/pkg/internal/archive"
	"github.com/evmap/evmap/pkg/internal/format"
)

// Input is a file, a stream or a table to read. A zip or tar file stands for the files in it.
type Input struct {
	Name string // for messages, $file, and the format that its extension tells
	Open func() (io.ReadCloser, error)
	// Size is the length of a file whose reads do not wait. An input of any other
	// size, such as 0 or Stream, is read so that a run can stop waiting for it.
	Size int64
	// Format, if set, overrides all else. The input is then taken to be plain UTF-8.
	Format string
	// Batches, if set, opens typed rows, and takes the place of Open, Size and
	// Format. It may be called more than once. ctx lasts until they are closed.
	Batches func(ctx context.Context) (Batches, error)

	// PassedOver, if set, says why there is nothing to read. A run only warns of that.
	PassedOver string

	reopens   bool // Open begins anew each time
	unpacked  bool // it has been looked into, and is no archive
	inArchive bool
	fails     bool   // it only stands for an error
	only      string // if set, the name of the one file or folder in it that is read
}

// Batches are the rows of a typed input, such as a table.
type Batches = format.Batches

// Stream is the Size of an Input that is no regular file.
const Stream = -1

// mayWait reports whether reading could keep a worker waiting.
func (in *Input) mayWait() bool { return in.Size <= 0 || in.Batches != nil }

// File returns the input that reads a file, device or named pipe, or a part of an archive such as batch.zip/a.csv.
func File(name string) Input {
	onDisk, inside, info, err := archive.Locate(name)
	if err != nil {
		return Input{Name: name, Open: func() (io.ReadCloser, error) { return nil, err }}
	}
	input := FileOf(onDisk, info)
	if inside != "" {
		input.only = onDisk + "/" + inside
	}
	return input
}

// FileOf is File for a caller that has looked at the file already.
func FileOf(name string, info fs.FileInfo) Input {
	size := int64(Stream)
	if info.Mode().IsRegular() {
		size = info.Size()
	}
	return Input{Name: name, Size: size, reopens: size != Stream, Open: func() (io.ReadCloser, error) {
		file, err := os.Open(name)
		if err == nil && size == Stream {
			fileio.WidenPipe(file)
		}
		return file, err
	}}
}

// Reader returns the input that reads r, which it does not close.
func Reader(name string, r io.Reader) Input {
	size := int64(Stream)
	switch r := r.(type) {
	case interface{ Len() int }: // in memory
		size = int64(r.Len())
	case *os.File:
		if info, err := r.Stat(); err == nil && info.Mode().IsRegular() {
			size = info.Size()
		} else {
			fileio.WidenPipe(r)
		}
	}
	return Input{Name: name, Size: size, Open: func() (io.ReadCloser, error) { return io.NopCloser(r), nil }}
}

// openText returns an input that is not Batches as the program reads it: decompressed, and in UTF-8.
func (p *Program) openText(input Input) (io.ReadCloser, error) {
	raw, err := input.Open()
	if err != nil || input.Format != "" {
		return raw, err
	}
	if !input.unpacked {
		raw = fileio.RefuseEmpty(input.Name, raw)
	}
	return fileio.DecodeOwned(raw, p.decodingOf(input))
}

// decodingOf returns the encoding that the options give, unless the input is known to be binary.
func (p *Program) decodingOf(input Input) *fileio.Encoding {
	if p.decoding == nil {
		return nil
	}
	if f, _ := p.formats.Named(p.detector.Named(input.Name)); f.Binary {
		return nil
	}
	return p.decoding
}
