package fileio

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

// SplitCompression splits .gz or .zst off a file's name.
func SplitCompression(name string) (rest, extension string) {
	extension = strings.ToLower(filepath.Ext(name))
	if extension != ".gz" && extension != ".zst" {
		return name, ""
	}
	return name[:len(name)-len(extension)], extension
}

type compressor interface {
	io.WriteCloser
	Flush() error
}

// newCompressor returns the one that a file's name asks for, or nil.
func newCompressor(name string, w io.Writer) (compressor, error) {
	switch _, extension := SplitCompression(name); extension {
	case ".gz":
		return gzip.NewWriter(w), nil
	case ".zst":
		return zstd.NewWriter(w, zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(1<<20))
	}
	return nil, nil
}

// decompress undoes the compression that the first bytes tell, if any.
func decompress(in *bufio.Reader) (*bufio.Reader, io.Closer, error) {
	var out io.ReadCloser
	switch {
	case beginsWith(in, "\x1f\x8b"):
		const readAhead = 64 << 10
		out = &gzipMembers{in: bufio.NewReaderSize(in, readAhead)}
	case beginsWith(in, "\x28\xb5\x2f\xfd"), beginsWithSkippableFrame(in):
		const largestWindow = 128 << 20 // as zstd itself allows by default
		decoder, err := zstd.NewReader(in, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(largestWindow))
		if err != nil {
			return nil, nil, fmt.Errorf("decompressing: %w", err)
		}
		out = decoder.IOReadCloser()
	default:
		return in, io.NopCloser(nil), nil
	}
	return bufio.NewReaderSize(&decompressor{Reader: out}, sniffLength), out, nil
}

// beginsWithSkippableFrame reports whether the input begins with a zstd frame of other data, as pzstd writes them.
func beginsWithSkippableFrame(in *bufio.Reader) bool {
	first, _ := in.Peek(1)
	return len(first) == 1 && first[0]&0xf0 == 0x50 && beginsWith(in, string(first)+"\x2a\x4d\x18")
}

// gzipMembers reads one gzip member after another. A gzip.Reader left to itself
// holds the end of one back until the next begins, which on a pipe may take long.
type gzipMembers struct {
	gzip.Reader
	in       *bufio.Reader
	inMember bool
}

func (g *gzipMembers) Read(p []byte) (int, error) {
	if !g.inMember {
		if err := g.skipPadding(); err != nil {
			return 0, err
		}
		if err := g.Reset(g.in); err != nil {
			return 0, err
		}
		g.Multistream(false)
		g.inMember = true
	}
	n, err := g.Reader.Read(p)
	if errors.Is(err, io.EOF) {
		g.inMember = false
		return n, nil
	}
	return n, err
}

// skipPadding passes the zeros with which tapes and some archivers fill up a block.
func (g *gzipMembers) skipPadding() error {
	for {
		c, err := g.in.ReadByte()
		if err != nil {
			return err
		}
		if c != 0 {
			return g.in.UnreadByte()
		}
	}
}

func (g *gzipMembers) Close() error { return nil }

// decompressor says where its errors come from, and keeps to the first.
type decompressor struct {
	io.Reader
	err error
}

func (d *decompressor) Read(p []byte) (int, error) {
	if d.err != nil {
		return 0, d.err
	}
	n, err := d.Reader.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = fmt.Errorf("decompressing: %w", err)
	}
	d.err = err
	return n, err
}
