// Package fileio is the plumbing between files and text: compression,
// character encodings, and output that replaces a file only when it is whole.
package fileio

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// Decode returns the text in r as UTF-8. It undoes gzip and zstd, and takes the
// encoding from a byte-order mark, or else from given, or else from an XML
// declaration. Closing the result does not close r.
func Decode(r io.Reader, given *Encoding) (io.ReadCloser, error) {
	in, closer, err := decompress(bufio.NewReaderSize(r, sniffLength))
	if err != nil {
		return nil, err
	}
	switch {
	case beginsWith(in, "\xef\xbb\xbf"):
		given = nil
		_, err = in.Discard(3)
	case beginsWith(in, "\xff\xfe\x00\x00"):
		given = &Encoding{"utf-32", utf32.UTF32(utf32.LittleEndian, utf32.ExpectBOM)}
	case beginsWith(in, "\xff\xfe"):
		given = &Encoding{"utf-16", unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM)}
	case beginsWith(in, "\xfe\xff"):
		given = &Encoding{"utf-16", unicode.UTF16(unicode.BigEndian, unicode.ExpectBOM)}
	case given == nil && beginsWith(in, "<\x00?\x00"): // an XML declaration, which stands in for the mark
		given = &Encoding{"utf-16le", unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)}
	case given == nil && beginsWith(in, "\x00<\x00?"):
		given = &Encoding{"utf-16be", unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)}
	case given == nil && beginsWith(in, "<?xml"):
		given, err = declaredEncoding(in)
	}
	if err != nil {
		return nil, errors.Join(err, closer.Close())
	}
	return struct {
		io.Reader
		io.Closer
	}{given.decode(in), closer}, nil
}

// DecodeOwned is Decode for a caller that hands r over. It is closed with the result, or at once on an error.
func DecodeOwned(r io.ReadCloser, given *Encoding) (io.ReadCloser, error) {
	text, err := Decode(r, given)
	if err != nil {
		_ = r.Close() // it was only read
		return nil, err
	}
	return ownedText{text, r}, nil
}

type ownedText struct {
	io.ReadCloser
	raw io.Closer
}

func (t ownedText) Close() error { return errors.Join(t.ReadCloser.Close(), t.raw.Close()) }

const sniffLength = 512

// beginsWith reads no further than it must, since the next byte may be long in coming.
func beginsWith(in *bufio.Reader, prefix string) bool {
	for n := 1; n <= len(prefix); n++ {
		if head, _ := in.Peek(n); string(head) != prefix[:n] {
			return false
		}
	}
	return true
}

func decompress(in *bufio.Reader) (*bufio.Reader, io.Closer, error) {
	var out io.ReadCloser
	var err error
	switch {
	case beginsWith(in, "\x1f\x8b"):
		const readAhead = 64 << 10
		out = &gzipMembers{in: bufio.NewReaderSize(in, readAhead)}
	case beginsWith(in, "\x28\xb5\x2f\xfd"):
		const largestWindow = 128 << 20 // as zstd itself allows by default
		var decoder *zstd.Decoder
		if decoder, err = zstd.NewReader(in, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(largestWindow)); err == nil {
			out = decoder.IOReadCloser()
		}
	default:
		return in, io.NopCloser(nil), nil
	}
	if err != nil {
		return nil, nil, fmt.Errorf("decompressing: %w", err)
	}
	return bufio.NewReaderSize(&decompressor{Reader: out}, sniffLength), out, nil
}

// gzipMembers reads one gzip member after another. A gzip.Reader left to itself
// holds the end of one back until the next begins, which on a pipe may take long.
type gzipMembers struct {
	gzip.Reader
	in   *bufio.Reader
	open bool
}

func (g *gzipMembers) Read(p []byte) (int, error) {
	if !g.open {
		if err := g.Reset(g.in); err != nil {
			return 0, err
		}
		g.Multistream(false)
	}
	n, err := g.Reader.Read(p)
	if g.open = !errors.Is(err, io.EOF); !g.open {
		err = nil
	}
	return n, err
}

func (g *gzipMembers) Close() error { return nil }

// decompressor says where its errors come from, and keeps to the first.
type decompressor struct {
	io.Reader
	err error
}

func (d *decompressor) Read(p []byte) (n int, err error) {
	if d.err == nil {
		if n, d.err = d.Reader.Read(p); d.err != nil && !errors.Is(d.err, io.EOF) {
			d.err = fmt.Errorf("decompressing: %w", d.err)
		}
	}
	return n, d.err
}

func declaredEncoding(in *bufio.Reader) (*Encoding, error) {
	var declaration string
	for n := 1; !strings.HasSuffix(declaration, ">") && len(declaration) == n-1; n++ {
		head, _ := in.Peek(n)
		declaration = string(head)
	}
	// A declaration that could be read a byte to a character is not in UTF-16, whatever it says.
	if name := DeclaredEncoding(declaration); !strings.HasPrefix(name, "utf") {
		return LookupEncoding(name)
	}
	return nil, nil
}

// DeclaredEncoding returns the encoding, in lower case, of the XML declaration that text begins with.
func DeclaredEncoding(text string) string {
	declaration, _, _ := strings.Cut(text, ">")
	_, rest, _ := strings.Cut(declaration, "encoding")
	if fields := strings.FieldsFunc(rest, func(r rune) bool { return strings.ContainsRune("= \t\r\n\"'", r) }); len(fields) > 0 {
		return strings.ToLower(fields[0])
	}
	return "utf-8"
}

// ReadText returns the decoded text of a small file, such as a mapping.
func ReadText(name string) (string, error) {
	file, err := os.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	text, err := ReadAllText(file)
	if err != nil {
		return "", fmt.Errorf("%s: %w", name, Cause(err))
	}
	return text, nil
}

// ReadAllText is ReadText for a file that is open.
func ReadAllText(r io.Reader) (string, error) {
	const limit = 64 << 20
	decoded, err := Decode(r, nil)
	if err != nil {
		return "", err
	}
	defer decoded.Close()
	text, err := io.ReadAll(io.LimitReader(decoded, limit+1))
	switch {
	case err != nil:
		return "", err
	case len(text) > limit:
		return "", errors.New("the file is larger than 64MiB")
	case !utf8.Valid(text):
		return "", errors.New("the file is not in UTF-8, and has no byte-order mark to say what it is in")
	}
	return string(text), nil
}

// Cause returns what went wrong with a file, without the operation and the path.
func Cause(err error) error {
	if failure, ok := err.(*fs.PathError); ok { //nolint:errorlint // one that is wrapped has been put in words already
		return failure.Err
	}
	return err
}
