package formats

import (
	"errors"
	"fmt"
	"strings"

	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// signature is how a kind of file begins that is no text in UTF-8. A ? stands for any printable ASCII character.
type signature struct{ start, kind string }

const sqliteStart = "SQLite format 3\x00"

func signatures() []signature {
	const wide = "text in %s without a byte-order mark; give -I encoding=%[1]s"
	return []signature{
		{sqliteStart, "an SQLite database"},
		{"%PDF-?.", "a PDF document"},
		{"PK\x03\x04", "an office document"},
		{"\xd0\xcf\x11\xe0", "an old Office file, such as an .xls workbook"},
		{"\x04\x22\x4d\x18", "compressed with LZ4"},
		{"\x1f\x8b\x08", "compressed with gzip twice"},
		{"7z\xbc\xaf\x27\x1c", "a 7z archive"},
		{"Rar!\x1a\x07", "a RAR archive"},
		{"PAR1\x15", "a Parquet file"},
		{"Obj\x01", "an Avro file"},
		{"ARROW1\x00", "an Arrow file"},
		{"PGDMP\x01", "a PostgreSQL dump in the custom format"},
		{"ElfFile\x00", "a Windows event log"},
		{"\x89PNG\r\n", "a PNG image"},
		{"\xff\xd8\xff", "a JPEG image"},
		{"GIF87a", "a GIF image"},
		{"GIF89a", "a GIF image"},
		{"\x7fELF", "a program"},
		{"MZ\x90\x00", "a program"},
		{"?\x00?\x00", fmt.Sprintf(wide, "utf-16le")},
		{"\x00?\x00?", fmt.Sprintf(wide, "utf-16be")},
		{"?\x00\x00\x00?\x00\x00\x00", fmt.Sprintf(wide, "utf-32le")},
		{"\x00\x00\x00?\x00\x00\x00?", fmt.Sprintf(wide, "utf-32be")},
	}
}

// fits reports whether text and the signature agree as far as both go.
func (s signature) fits(text string) bool {
	for i := range min(len(text), len(s.start)) {
		isPrintable := text[i] >= ' ' && text[i] <= '~'
		if text[i] != s.start[i] && (s.start[i] != '?' || !isPrintable) {
			return false
		}
	}
	return true
}

// refuseBinary returns an error that says what a file is if its first bytes tell that it is no text, or ErrUndecided.
func refuseBinary(file string, head format.Head) error {
	for _, s := range signatures() {
		switch {
		case !s.fits(head.Raw):
		case len(head.Raw) < len(s.start) && head.Ended:
		case len(head.Raw) < len(s.start):
			return ErrUndecided
		case s.start == sqliteStart:
			return fmt.Errorf("this is %s; read it as sqlite:%s with -I table=NAME", s.kind, message.Printable(file))
		default:
			return errors.New("this is " + s.kind)
		}
	}
	return nil
}

// describeBinary says what a file is whose first line has control characters that no text has, or returns "".
func describeBinary(head format.Head) string {
	isBinary := func(r rune) bool { return r <= '\b' }
	if !strings.ContainsFunc(head.Line, isBinary) {
		return ""
	}
	return "this is binary data, unless a control character parts its cells; name that with -I delimiter"
}
