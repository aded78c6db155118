package archive

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/klauspost/compress/flate"
	"golang.org/x/text/encoding/charmap"
)

// BeginsZip reports whether head is the start of a zip file, which may be empty.
func BeginsZip(head string) bool {
	return strings.HasPrefix(head, "PK\x03\x04") || strings.HasPrefix(head, "PK\x05\x06")
}

// ErrDocument says that a zip file is one document, such as a workbook, and no archive.
var ErrDocument = errors.New("this is an office document")

// Decompressor undoes the compression that the first bytes of a reader tell.
type Decompressor func(io.Reader) (io.ReadCloser, error)

type zipReader struct{ files []File }

// NewZip returns the reader of a zip file, which gives the files in the order of their names.
func NewZip(file *io.SectionReader, decompress Decompressor) (Reader, error) {
	directory, err := zip.NewReader(file, file.Size())
	if errors.Is(err, zip.ErrFormat) || errors.Is(err, io.EOF) {
		return nil, errors.New("the zip file is cut off or damaged: it lacks the list of its files")
	}
	if err != nil {
		return nil, explain(err)
	}
	if slices.ContainsFunc(directory.File, marksDocument) {
		return nil, ErrDocument
	}
	registerMethods(directory, decompress)
	z := new(zipReader)
	for _, entry := range directory.File {
		if f := fileOf(entry); !entry.Mode().IsDir() && !strings.HasSuffix(entry.Name, `\`) && admit(&f) {
			z.files = append(z.files, f)
		}
	}
	slices.SortStableFunc(z.files, func(a, b File) int {
		return slices.Compare(strings.Split(a.Name, "/"), strings.Split(b.Name, "/"))
	})
	return z, nil
}

func (z *zipReader) Next() (File, error) {
	if len(z.files) == 0 {
		return File{}, io.EOF
	}
	file := z.files[0]
	z.files = z.files[1:]
	return file, nil
}

func marksDocument(entry *zip.File) bool {
	const openDocument = "META-INF/manifest.xml"
	return entry.Name == "[Content_Types].xml" || entry.Name == "xl/workbook.xml" || entry.Name == openDocument
}

func registerMethods(directory *zip.Reader, decompress Decompressor) {
	const bzip2, zstd, xz = 12, 93, 95
	directory.RegisterDecompressor(zip.Deflate, flate.NewReader)
	for _, method := range []uint16{bzip2, zstd, xz} {
		directory.RegisterDecompressor(method, func(r io.Reader) io.ReadCloser {
			content, err := decompress(r)
			if err != nil {
				return io.NopCloser(r) // which fails the check of its size or sum
			}
			return content
		})
	}
}

func fileOf(entry *zip.File) File {
	name := entry.Name
	if !utf8.ValidString(name) {
		name, _ = charmap.CodePage437.NewDecoder().String(name) // which has every byte
	}
	const largest = 1 << 62
	file := File{Name: cleanName(name), Size: int64(min(entry.UncompressedSize64, largest))}
	if entry.Mode()&fs.ModeSymlink == 0 {
		file.Open = func() (io.ReadCloser, error) { return openEntry(entry) }
	}
	return file
}

func openEntry(entry *zip.File) (io.ReadCloser, error) {
	const encrypted = 1
	if entry.Flags&encrypted != 0 {
		return nil, errors.New("the file is encrypted; unpack it with its password first")
	}
	content, err := entry.Open()
	switch {
	case errors.Is(err, zip.ErrAlgorithm):
		return nil, fmt.Errorf("evmap lacks the file's compression, zip's method %d; unpack it first", entry.Method)
	case errors.Is(err, io.EOF):
		return nil, errCutOff
	case err != nil:
		return nil, explain(err)
	}
	return entryReader{content}, nil
}

type entryReader struct{ io.ReadCloser }

func (r entryReader) Read(p []byte) (int, error) {
	n, err := r.ReadCloser.Read(p)
	return n, explain(err)
}
