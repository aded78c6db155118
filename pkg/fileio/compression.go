package fileio

import (
	"bufio"
	"compress/bzip2"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/evmap/evmap/pkg/internal/archive"
)

// SplitCompression splits .gz or .zst, the compressions that can be written, off a file's name.
func SplitCompression(name string) (rest, extension string) {
	extension = strings.ToLower(filepath.Ext(name))
	if extension != ".gz" && extension != ".zst" {
		return name, ""
	}
	return name[:len(name)-len(extension)], extension
}

// TrimCompression returns a file's name without the extension of any compression that can be read.
func TrimCompression(name string) string {
	switch extension := filepath.Ext(name); strings.ToLower(extension) {
	case ".gz", ".zst", ".bz2", ".xz":
		return strings.TrimSuffix(name, extension)
	}
	return name
}

// largestWindow bounds the memory that a compressed file may ask for, as zstd itself does by default.
const largestWindow = 128 << 20

// Decompress undoes gzip, zstd, bzip2 or xz, if the first bytes of r tell one. Closing the result does not close r.
func Decompress(r io.Reader) (io.ReadCloser, error) {
	content, err := decompress(r)
	if err != nil {
		return nil, err
	}
	return content, nil
}

// IsDecompressing reports whether a result of [Decompress] or [Decode] undoes a compression.
func IsDecompressing(r io.Reader) bool {
	content, ok := r.(interface{ isDecompressing() bool })
	return ok && content.isDecompressing()
}

// plain is the content of a file.
type plain struct {
	*bufio.Reader
	decoder io.Closer // nil unless the file is compressed
}

func (p *plain) isDecompressing() bool { return p.decoder != nil }

func (p *plain) Close() error {
	if p.decoder == nil {
		return nil
	}
	return p.decoder.Close()
}

func decompress(r io.Reader) (*plain, error) {
	const readAhead = 64 << 10
	in := bufio.NewReaderSize(r, sniffLength)
	var out io.ReadCloser
	switch {
	case beginsWith(in, "\x1f\x8b"):
		out = &gzipMembers{in: bufio.NewReaderSize(in, readAhead)}
	case beginsWith(in, "\x28\xb5\x2f\xfd"), beginsWithSkippableFrame(in):
		decoder, err := zstd.NewReader(in, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(largestWindow))
		if err != nil {
			return nil, fmt.Errorf("decompressing: %w", err)
		}
		out = decoder.IOReadCloser()
	case beginsWithBzip2(in):
		out = io.NopCloser(bzip2.NewReader(bufio.NewReaderSize(in, readAhead)))
	case beginsWith(in, xzMark):
		out = io.NopCloser(&xzReader{in: xzInput{source: bufio.NewReaderSize(in, readAhead)}})
	default:
		return &plain{Reader: in}, nil
	}
	return &plain{Reader: bufio.NewReaderSize(&decompressor{Reader: out}, sniffLength), decoder: out}, nil
}

// beginsWithBzip2 also looks at the mark of the first block, or of the end, since text may begin with BZh.
func beginsWithBzip2(in *bufio.Reader) bool {
	if !beginsWith(in, "BZh") {
		return false
	}
	head, _ := in.Peek(len("BZh9"))
	start := string(head)
	return beginsWith(in, start+"1AY&SY") || beginsWith(in, start+"\x17\x72\x45\x38\x50\x90")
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
		if err := archive.SkipZeros(g.in); err != nil {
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
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		err = fmt.Errorf("decompressing: %w; the file is cut off", err)
	case err != nil && !errors.Is(err, io.EOF):
		err = fmt.Errorf("decompressing: %w", err)
	}
	d.err = err
	return n, err
}
