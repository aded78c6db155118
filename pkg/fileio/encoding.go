package fileio

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
	"golang.org/x/text/transform"

	"github.com/evmap/evmap/pkg/internal/text/message"
)

// Encoding is a character encoding other than UTF-8. The nil *Encoding is UTF-8.
type Encoding struct {
	name  string
	codec encoding.Encoding
}

// LookupEncoding returns the encoding with an IANA or WHATWG name, or the number
// of a code page. Hyphens and underscores in the name do not count.
func LookupEncoding(name string) (*Encoding, error) {
	switch codec := findCodec(name); codec {
	case nil, encoding.Replacement:
		return nil, fmt.Errorf("%s is not an encoding that evmap knows", message.Quote(name))
	case unicode.UTF8:
		return nil, nil
	default:
		return &Encoding{strings.ToLower(name), codec}, nil
	}
}

// findCodec tries every spelling with IANA first, since browsers take names such as latin1 for windows-1252.
func findCodec(name string) encoding.Encoding {
	bare := strings.NewReplacer("-", "", "_", "", " ", "").Replace(strings.ToLower(name))
	if codec := unlistedCodec(bare); codec != nil {
		return codec
	}
	spellings := append([]string{name}, spellingsOf(bare)...)
	for _, lookUp := range []func(string) (encoding.Encoding, error){ianaindex.IANA.Encoding, htmlindex.Get} {
		for _, spelling := range spellings {
			if codec, _ := lookUp(spelling); codec != nil { // IANA has names without one, such as GB2312
				return codec
			}
		}
	}
	return nil
}

// unlistedCodec returns the encodings that the indexes lack, or have under no name like this one.
func unlistedCodec(bare string) encoding.Encoding {
	switch bare {
	case "utf8sig":
		return unicode.UTF8BOM
	case "utf32":
		return utf32.UTF32(utf32.BigEndian, utf32.UseBOM)
	case "utf32be":
		return utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)
	case "utf32le":
		return utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)
	}
	return nil
}

// spellingsOf returns the names that the indexes may have for one without hyphens.
func spellingsOf(bare string) []string {
	registered := map[string]string{
		"ascii": "us-ascii", "cp932": "shift_jis", "cp950": "big5", "ms950": "big5", "ms949": "euc-kr",
		"uhc": "euc-kr", "cp65001": "utf-8", "macroman": "macintosh", "maccyrillic": "x-mac-cyrillic",
		"latin7": "iso-8859-13", "latin9": "iso-8859-15",
	}
	spellings := []string{cmp.Or(registered[bare], bare)}
	if page, ok := strings.CutPrefix(bare, "cp"); ok {
		spellings = append(spellings, "windows-"+page, "ibm"+page, "ibm00"+page, "ibm0"+page)
	}
	for _, family := range []string{"iso-8859-", "iso-2022-", "windows-", "utf-", "euc-", "koi8-", "us-", "shift_"} {
		if member, ok := strings.CutPrefix(bare, strings.NewReplacer("-", "", "_", "").Replace(family)); ok {
			spellings = append(spellings, family+member)
		}
	}
	return spellings
}

// WritesMark reports whether output in the encoding begins with a byte-order mark.
func (e *Encoding) WritesMark() bool {
	one, _ := e.codec.NewEncoder().String("a")
	two, _ := e.codec.NewEncoder().String("aa")
	return len(two) < 2*len(one)
}

// ExtendsASCII reports whether ASCII text is the same bytes in the encoding, with nothing before them.
func (e *Encoding) ExtendsASCII() bool {
	const sample = "<a>\n"
	if e == nil {
		return true
	}
	encoded, _ := e.codec.NewEncoder().String(sample)
	return encoded == sample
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
