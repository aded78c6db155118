package engine

import (
	"io"
	"io/fs"
	"os"

	"github.com/evmap/evmap/pkg/fileio"
)

// Input is a file or stream to read.
type Input struct {
	Name string // for messages, $file, and the format that its extension tells
	Open func() (io.ReadCloser, error)
	// Size is the length of a file, or Stream for an input whose reads may have to wait.
	Size int64
	// Format, if set, overrides all else. The input is then taken to be plain UTF-8.
	Format string
}

// Stream is the Size of an Input that is no regular file.
const Stream = -1

// File returns the input that reads a file, device or named pipe.
func File(name string) Input {
	info, err := os.Stat(name)
	if err != nil {
		return Input{Name: name, Open: func() (io.ReadCloser, error) { return nil, err }}
	}
	return FileOf(name, info)
}

// FileOf is File for a caller that has looked at the file already.
func FileOf(name string, info fs.FileInfo) Input {
	size := int64(Stream)
	if info.Mode().IsRegular() {
		size = info.Size()
	}
	return Input{Name: name, Size: size, Open: func() (io.ReadCloser, error) {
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

// openText returns an input as UTF-8, and the function that closes it.
func (p *Program) openText(input Input) (io.Reader, func(), error) {
	raw, err := input.Open()
	if err != nil {
		return nil, nil, err
	}
	// Nothing is lost if what was only read fails to close.
	if input.Format != "" {
		return raw, func() { _ = raw.Close() }, nil
	}
	text, err := fileio.Decode(raw, p.decoding)
	if err != nil {
		_ = raw.Close()
		return nil, nil, err
	}
	return text, func() { _, _ = text.Close(), raw.Close() }, nil
}
