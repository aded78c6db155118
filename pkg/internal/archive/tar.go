package archive

import (
	"archive/tar"
	"bufio"
	"bytes"
	"errors"
	"io"
	"strings"
)

const tarBlock = 512

func beginsTar(head string) bool {
	const markAt = 257
	mark := head[min(markAt, len(head)):]
	return strings.HasPrefix(mark, "ustar\x00") || strings.HasPrefix(mark, "ustar  \x00")
}

// tarReader reads in one pass. It is also the content of the current file.
type tarReader struct {
	in     zeroCounter
	files  *tar.Reader
	failed bool // and has said so
}

// NewTar returns the reader of a tar file, or of several that have been joined.
func NewTar(r io.Reader) Reader {
	t := &tarReader{in: zeroCounter{Reader: bufio.NewReaderSize(r, 64<<10)}}
	t.files = tar.NewReader(&t.in)
	return t
}

func (t *tarReader) Next() (File, error) {
	for !t.failed {
		header, err := t.nextHeader()
		if err != nil {
			return File{}, explain(err)
		}
		file := File{Name: cleanName(header.Name), Size: header.Size}
		switch header.Typeflag {
		case tar.TypeReg, tar.TypeCont, tar.TypeGNUSparse:
			file.Open = func() (io.ReadCloser, error) { return io.NopCloser(t), nil }
		case tar.TypeLink, tar.TypeSymlink, tar.TypeChar, tar.TypeBlock, tar.TypeFifo:
		default: // a folder, or a note on the archive itself
			continue
		}
		if admit(&file) {
			return file, nil
		}
	}
	return File{}, io.EOF
}

func (t *tarReader) Read(p []byte) (int, error) {
	n, err := t.files.Read(p)
	t.failed = t.failed || err != nil && !errors.Is(err, io.EOF)
	return n, explain(err)
}

func (t *tarReader) nextHeader() (*tar.Header, error) {
	for {
		if _, err := io.Copy(io.Discard, t.files); err != nil {
			return nil, err
		}
		t.in.zeros = 0
		header, err := t.files.Next()
		if !errors.Is(err, io.EOF) {
			return header, err
		}
		// The library also takes for the end one that lacks its block of zeros.
		if t.in.zeros < tarBlock {
			return nil, io.ErrUnexpectedEOF
		}
		// Reading on to the end also has a decompressor check its sum.
		if err := SkipZeros(t.in); err != nil {
			return nil, err
		}
		t.files = tar.NewReader(&t.in)
	}
}

// SkipZeros passes the zeros with which tapes and archivers fill up a block. It returns io.EOF if nothing follows them.
func SkipZeros(in io.ByteScanner) error {
	for {
		c, err := in.ReadByte()
		if err != nil {
			return err
		}
		if c != 0 {
			return in.UnreadByte()
		}
	}
}

// zeroCounter knows in how many zeros the text that has been read ends.
type zeroCounter struct {
	*bufio.Reader
	zeros int
}

func (c *zeroCounter) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	others := len(bytes.TrimRight(p[:n], "\x00"))
	if others > 0 {
		c.zeros = 0
	}
	c.zeros += n - others
	return n, err
}
