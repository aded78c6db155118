package xlsx

import (
	"encoding/binary"
	"errors"
	"io"
	"strings"

	"github.com/evmap/evmap/pkg/internal/format"
)

const (
	zipStart = "PK\x03\x04"
	// compoundStart begins the files of Office before 2007, and those that a later one has encrypted.
	compoundStart = "\xd0\xcf\x11\xe0"
)

const saveAsXLSX = "; save it as .xlsx"

var errEncrypted = errors.New("the workbook is encrypted; save it without a password")

// detect also takes the files that only resemble a workbook, so that open can say what they are.
// An archive of other files has been unpacked before it comes here.
func detect(head format.Head) format.Evidence {
	return format.Signature.If(strings.HasPrefix(head.Raw, zipStart) || strings.HasPrefix(head.Raw, compoundStart))
}

// whyNoArchive says what a file is that cannot be opened as a zip archive.
func whyNoArchive(file *io.SectionReader) error {
	head := textAt(file, 0)
	switch {
	case head == "":
		return errors.New("the file is empty, as no workbook is")
	case strings.HasPrefix(head, zipStart):
		return errors.New("the workbook is cut off or damaged: its list of parts cannot be read")
	case !strings.HasPrefix(head, compoundStart):
		return errors.New("this is no workbook, since it is no zip archive; if it is text, name its format with --from")
	case holdsEncrypted(file, head):
		return errEncrypted
	}
	return errors.New("this is an old Office file, such as an .xls workbook" + saveAsXLSX)
}

// holdsEncrypted reports whether the directory of a compound file begins with what encryption puts there.
func holdsEncrypted(file *io.SectionReader, head string) bool {
	const sectorBitsAt, directoryAt = 30, 48
	if len(head) < directoryAt+4 {
		return false
	}
	sector := int64(binary.LittleEndian.Uint32([]byte(head[directoryAt:])))
	directory := textAt(file, (sector+1)<<head[sectorBitsAt])
	names := strings.ReplaceAll(directory, "\x00", "") // they are in UTF-16
	return strings.Contains(names, "Encrypt") || strings.Contains(names, "DataSpaces")
}

// textAt returns a little of a file, or what can be read of that.
func textAt(file io.ReaderAt, offset int64) string {
	text := make([]byte, 512)
	n, _ := file.ReadAt(text, offset)
	return string(text[:n])
}
