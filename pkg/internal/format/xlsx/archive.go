package xlsx

import (
	"archive/zip"
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/url"
	"path"
	"strings"
	"unicode/utf8"

	"github.com/klauspost/compress/flate"

	"github.com/evmap/evmap/pkg/fileio"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/logical"
	"github.com/evmap/evmap/pkg/internal/format/xml"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// archive is the parts of a workbook.
type archive struct {
	parts map[string]*zip.File // by partKey
	limit int                  // the most XML that is held at once
}

func openArchive(file *io.SectionReader, maxEventSize int) (*archive, error) {
	zipped, err := zip.NewReader(file, file.Size())
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // no name becomes that of a file
		return nil, whyNoArchive(file)
	}
	zipped.RegisterDecompressor(zip.Deflate, func(r io.Reader) io.ReadCloser {
		return flate.NewReader(bufio.NewReaderSize(r, 64<<10))
	})
	a := &archive{parts: map[string]*zip.File{}, limit: max(maxEventSize, format.MaxSkipped)}
	const encrypted = 1
	for _, part := range zipped.File {
		if part.Flags&encrypted != 0 {
			return nil, errEncrypted
		}
		a.parts[partKey(part.Name)] = part
	}
	return a, nil
}

// partKey returns a name without what writers differ in.
func partKey(name string) string {
	if unescaped, err := url.PathUnescape(name); err == nil {
		name = unescaped
	}
	return path.Clean("/" + strings.ToLower(strings.ReplaceAll(name, `\`, "/")))[1:]
}

func (a *archive) has(name string) bool { return a.parts[name] != nil }

var errNoPart = errors.New("the part is missing")

// damaged returns the error for a fault in a part.
func damaged(part string, cause error) error {
	return fmt.Errorf("the workbook is damaged: %s: %w", message.Printable(part), cause)
}

// open returns a part as UTF-8. Its checksum is checked when the end is read.
func (a *archive) open(name string) (io.ReadCloser, error) {
	if !a.has(name) {
		return nil, damaged(name, errNoPart)
	}
	part, err := a.parts[name].Open()
	if err == nil {
		part, err = fileio.DecodeOwned(part, nil)
	}
	if err != nil {
		return nil, damaged(name, err)
	}
	return part, nil
}

func (a *archive) tooLarge(what string) error {
	return fmt.Errorf("%s is larger than %s; raise --max-event-size", message.Printable(what), message.Size(a.limit))
}

// read returns all of a part that is not as long as the data is.
func (a *archive) read(name string) (string, error) {
	if a.has(name) && a.parts[name].UncompressedSize64 > uint64(a.limit) {
		return "", a.tooLarge("the workbook's " + name)
	}
	part, err := a.open(name)
	if err != nil {
		return "", err
	}
	defer part.Close()
	text, err := io.ReadAll(io.LimitReader(part, int64(a.limit)))
	switch {
	case err != nil:
		return "", damaged(name, err)
	case !utf8.Valid(text):
		return "", damaged(name, logical.ErrNotUTF8)
	}
	return value.View(text), nil
}

// walk calls visit inside the root element of a part.
func (a *archive) walk(name string, visit func(*xml.Walker)) error {
	text, err := a.read(name)
	if err != nil {
		return err
	}
	w := new(xml.Walker)
	w.Reset(new(value.Arena), text)
	if !w.Child(0) {
		return damaged(name, cmp.Or(w.Err(), xml.ErrCutOff))
	}
	visit(w)
	if w.Err() != nil {
		return damaged(name, w.Err())
	}
	return nil
}

// link leads from one part to another.
type link struct {
	id   string
	kind string // the last word of its type, which is the same in strict files
	part string
}

// links returns those of a part, or with "" those of the archive.
func (a *archive) links(from string) ([]link, error) {
	folder, file := path.Split(from)
	name := folder + "_rels/" + file + ".rels"
	if !a.has(name) {
		return nil, nil
	}
	var links []link
	err := a.walk(name, func(w *xml.Walker) {
		for w.Find(1, "Relationship") {
			target := w.Attribute("Target")
			if !strings.HasPrefix(target, "/") {
				target = folder + target
			}
			links = append(links, link{w.Attribute("Id"), path.Base(w.Attribute("Type")), partKey(target)})
		}
	})
	return links, err
}

// partOf returns where the first link of a kind leads, or else the usual part.
func partOf(links []link, kind, usual string) string {
	for _, l := range links {
		if l.kind == kind {
			return l.part
		}
	}
	return usual
}
