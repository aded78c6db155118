package fileio

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/evmap/evmap/pkg/internal/text/message"
)

// Encoding is a character encoding other than UTF-8. The nil *Encoding is UTF-8.
type Encoding struct {
	name  string
	codec encoding.Encoding
}

// LookupEncoding returns the encoding with an IANA or WHATWG name.
func LookupEncoding(name string) (*Encoding, error) {
	if strings.EqualFold(name, "ascii") {
		name = "us-ascii" // browsers take the short name for windows-1252
	}
	codec, _ := ianaindex.IANA.Encoding(name) // nil for a name without a codec, such as GB2312
	if codec == nil {
		codec, _ = htmlindex.Get(name)
	}
	switch codec {
	case nil, encoding.Replacement:
		return nil, fmt.Errorf("%s is not an encoding that evmap knows", message.Quote(name))
	case unicode.UTF8:
		return nil, nil
	}
	return &Encoding{strings.ToLower(name), codec}, nil
}

// decode returns r as UTF-8, in which bytes that do not fit the encoding stay invalid.
func (e *Encoding) decode(r io.Reader) io.Reader {
	if e == nil {
		return r
	}
	// Some encodings can hold U+FFFD itself. The first one may come after a byte-order mark.
	one, _ := e.codec.NewEncoder().String("\uFFFD")
	two, _ := e.codec.NewEncoder().String("\uFFFD\uFFFD")
	return transform.NewReader(r, strictDecoder{e.codec.NewDecoder(), []byte(two[len(one):])})
}

// strictDecoder undoes the silence of x/text's decoders, which write U+FFFD for
// what they cannot read. Invalid UTF-8 in its place rejects the event later.
type strictDecoder struct {
	transform.Transformer
	replacement []byte // U+FFFD in the encoding
}

func (d strictDecoder) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	written, read, err = d.Transformer.Transform(dst, src, atEOF)
	replacement := []byte("\uFFFD")
	replacements := bytes.Count(dst[:written], replacement)
	if replacements > 0 && replacements > d.countOwn(src[:read]) {
		copy(dst, bytes.ReplaceAll(dst[:written], replacement, []byte("\xff\xff\xff")))
	}
	return written, read, err
}

// countOwn returns how often the input has U+FFFD itself.
func (d strictDecoder) countOwn(src []byte) int {
	if len(d.replacement) == 0 {
		return 0
	}
	return bytes.Count(src, d.replacement)
}

// Encode returns a writer that takes UTF-8. Closing it does not close w.
func (e *Encoding) Encode(w io.Writer) io.WriteCloser {
	return transform.NewWriter(w, e.codec.NewEncoder())
}

// NewChecker returns a function that fails if text has a character that the
// encoding lacks. The function belongs to one goroutine.
func (e *Encoding) NewChecker() func(text string) error {
	encoder := e.codec.NewEncoder()
	fits := map[rune]bool{}
	return func(text string) error {
		for _, r := range text {
			if r < utf8.RuneSelf || fits[r] {
				continue
			}
			if _, err := encoder.String(string(r)); err != nil {
				return fmt.Errorf("the encoding %s has no %q", e.name, r)
			}
			fits[r] = true
		}
		return nil
	}
}
