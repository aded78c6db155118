// Package fileio is the plumbing between files and text: compression,
// character encodings, and output that replaces a file only when it is whole.
package fileio

import (
	"bufio"
	"errors"
	"io"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"github.com/evmap/evmap/pkg/internal/archive"
)

// Decode returns the text in r as UTF-8. It undoes any compression, and takes the
// encoding from a byte-order mark, or else from given, or else from an XML
// declaration. An archive is left as it is. Closing the result does not close r.
func Decode(r io.Reader, given *Encoding) (io.ReadCloser, error) {
	return DecodeOwned(io.NopCloser(r), given)
}

// findEncoding takes a UTF-8 byte-order mark off the input. The decoders of other marks do so themselves.
func findEncoding(in *bufio.Reader, given *Encoding) (*Encoding, error) {
	const utf8Mark = "\xef\xbb\xbf"
	switch {
	case beginsWith(in, utf8Mark):
		_, err := in.Discard(len(utf8Mark))
		return nil, err
	case beginsWith(in, "\xff\xfe\x00\x00"):
		return &Encoding{"utf-32", utf32.UTF32(utf32.LittleEndian, utf32.ExpectBOM)}, nil
	case beginsWith(in, "\x00\x00\xfe\xff"):
		return &Encoding{"utf-32", utf32.UTF32(utf32.BigEndian, utf32.ExpectBOM)}, nil
	case beginsWith(in, "\xff\xfe"):
		return &Encoding{"utf-16", unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM)}, nil
	case beginsWith(in, "\xfe\xff"):
		return &Encoding{"utf-16", unicode.UTF16(unicode.BigEndian, unicode.ExpectBOM)}, nil
	case given != nil && !isArchive(in):
		return given, nil
	case beginsWith(in, "<\x00?\x00"): // an XML declaration, which stands in for the mark
		return &Encoding{"utf-16le", unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)}, nil
	case beginsWith(in, "\x00<\x00?"):
		return &Encoding{"utf-16be", unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)}, nil
	case beginsWith(in, "<?xml") && !beginsWith(in, "<?xml-"): // as in <?xml-stylesheet
		return declaredEncoding(in)
	}
	return nil, nil
}

// DecodeOwned is Decode for a caller that hands r over. It is closed with the result, or at once on an error.
func DecodeOwned(r io.ReadCloser, given *Encoding) (io.ReadCloser, error) {
	content, err := decompress(r)
	if err != nil {
		return nil, errors.Join(err, r.Close())
	}
	text := &ownedText{content: content, raw: r}
	encoding, err := findEncoding(content.Reader, given)
	if err != nil {
		_ = text.Close() // it was only read
		return nil, err
	}
	text.Reader = encoding.decode(content.Reader)
	return text, nil
}

// RefuseEmpty returns r, which fails if it is empty and its file is named as a compressed one or an archive.
func RefuseEmpty(name string, r io.ReadCloser) io.ReadCloser {
	if TrimCompression(name) == name && !archive.IsNamed(name) {
		return r
	}
	return &nonEmpty{ReadCloser: r}
}

type nonEmpty struct {
	io.ReadCloser
	begun bool
}

func (r *nonEmpty) Read(p []byte) (int, error) {
	n, err := r.ReadCloser.Read(p)
	r.begun = r.begun || n > 0
	if !r.begun && errors.Is(err, io.EOF) {
		return 0, errors.New("the file is empty, as no whole compressed file is")
	}
	return n, err
}

type ownedText struct {
	io.Reader
	content *plain
	raw     io.Closer
}

func (t *ownedText) isDecompressing() bool { return t.content.isDecompressing() }
func (t *ownedText) Close() error          { return errors.Join(t.content.Close(), t.raw.Close()) }

// isArchive looks only at what has come already.
func isArchive(in *bufio.Reader) bool {
	head, _ := in.Peek(in.Buffered())
	return archive.Begins(string(head))
}

const sniffLength = archive.HeadLength

// beginsWith reads no further than it must, since the next byte may be long in coming.
func beginsWith(in *bufio.Reader, prefix string) bool {
	for n := 1; n <= len(prefix); n++ {
		if head, _ := in.Peek(n); string(head) != prefix[:n] {
			return false
		}
	}
	return true
}

func declaredEncoding(in *bufio.Reader) (*Encoding, error) {
	var declaration string
	for n := 1; !strings.HasSuffix(declaration, ">") && len(declaration) == n-1; n++ {
		head, _ := in.Peek(n)
		declaration = string(head)
	}
	encoding, err := LookupEncoding(DeclaredEncoding(declaration))
	if !encoding.ExtendsASCII() {
		return nil, nil // what could be read a byte to a character is not in UTF-16, whatever it says
	}
	return encoding, err
}

// DeclaredEncoding returns the encoding, in lower case, of the XML declaration that text begins with.
func DeclaredEncoding(text string) string {
	declaration, _, _ := strings.Cut(text, ">")
	_, rest, _ := strings.Cut(declaration, "encoding")
	isPunctuation := func(r rune) bool { return strings.ContainsRune("= \t\r\n\"'", r) }
	if fields := strings.FieldsFunc(rest, isPunctuation); len(fields) > 0 {
		return strings.ToLower(fields[0])
	}
	return "utf-8"
}
