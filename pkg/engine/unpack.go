package engine

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"strings"

	"github.com/evmap/evmap/pkg/fileio"
	"github.com/evmap/evmap/pkg/internal/archive"
)

// mostArchives is how deeply archives may lie in each other.
const mostArchives = 4

// Unpack returns the files of an input that is a zip or tar file, or else the input itself. Each is
// only good until the next is asked for. A run does this by itself.
func (p *Program) Unpack(ctx context.Context, input Input) iter.Seq[Input] {
	return func(yield func(Input) bool) {
		u := p.newUnpacker(ctx, input)
		defer u.close()
		for {
			file, ok := u.next()
			if !ok || !yield(file) {
				return
			}
		}
	}
}

// mayBeArchive reports false if it is known before an input is read that it is none.
func (p *Program) mayBeArchive(input Input) bool {
	if input.unpacked || input.Format != "" || input.Batches != nil || input.PassedOver != "" {
		return false
	}
	named, _ := p.formats.Named(p.formats.OfFile(input.Name))
	return !named.Binary
}

// unpacker walks through an input and the archives in it. Whatever fails becomes an input that fails.
type unpacker struct {
	program *Program
	ctx     context.Context //nolint:containedctx // it lasts for one walk
	cancel  context.CancelFunc

	first    *Input        // until it has been looked at
	archives []openArchive // from the outside in
	lent     *content      // of the latest file

	only       string // that of the input
	isAnswered bool   // a file or a failure has been given for it
}

type openArchive struct {
	archive.Reader
	name     string
	content  *content
	hasFiles bool
}

func (p *Program) newUnpacker(ctx context.Context, input Input) *unpacker {
	u := &unpacker{program: p, first: &input, only: input.only}
	u.ctx, u.cancel = context.WithCancel(ctx)
	return u
}

// next returns the next input that is no archive, if there is one.
func (u *unpacker) next() (Input, bool) {
	for {
		u.lent.close()
		input, ok := u.nextEntry()
		if !ok {
			return u.lacking()
		}
		isWanted := u.only == "" || isWithin(input.Name, u.only)
		if !isWanted && !isWithin(u.only, input.Name) {
			continue
		}
		file, entered := u.visit(input)
		if !entered && (isWanted || file.fails) {
			u.isAnswered = true
			return file, true
		}
	}
}

// isWithin reports whether name is that of a folder or an archive, or of something in it.
func isWithin(name, outer string) bool { return name == outer || strings.HasPrefix(name, outer+"/") }

// lacking returns an input that fails if the walk has ended without the one name that it was to find.
func (u *unpacker) lacking() (Input, bool) {
	if u.only == "" || u.isAnswered {
		return Input{}, false
	}
	u.isAnswered = true
	return failing(u.only, fs.ErrNotExist), true
}

// visit enters an input that is an archive, and returns any other.
func (u *unpacker) visit(input Input) (_ Input, entered bool) {
	if !u.program.mayBeArchive(input) {
		return input, false
	}
	file, entered, err := u.enter(input)
	if err != nil {
		return failing(input.Name, err), false
	}
	file.unpacked = true
	return file, entered
}

// nextEntry returns the next input, whatever it is.
func (u *unpacker) nextEntry() (Input, bool) {
	if first := u.first; first != nil {
		u.first = nil
		return *first, true
	}
	for len(u.archives) > 0 {
		inner := &u.archives[len(u.archives)-1]
		file, err := inner.Next()
		if err == nil {
			inner.hasFiles = true
			return inputOf(inner.name, file), true
		}
		left := u.leave()
		switch {
		case !errors.Is(err, io.EOF):
			return failing(left.name, err), true
		case !left.hasFiles:
			return Input{Name: left.name, PassedOver: "it has no file to read"}, true
		}
	}
	return Input{}, false
}

func inputOf(archiveName string, file archive.File) Input {
	// No size says that reading may wait, since the walk's context ends that.
	input := Input{Name: archiveName + "/" + file.Name, Size: max(file.Size, 1), Open: file.Open}
	input.inArchive = true
	if file.Open == nil {
		input.PassedOver = "a link or a device in an archive is not read"
	}
	return input
}

func failing(name string, err error) Input {
	open := func() (io.ReadCloser, error) { return nil, err }
	return Input{Name: name, Size: 1, Open: open, unpacked: true, fails: true}
}

// enter goes into an input that is an archive. For any other it returns the input that reads it from its start.
func (u *unpacker) enter(input Input) (_ Input, entered bool, _ error) {
	c, err := u.program.openContent(u.ctx, input)
	if err != nil {
		return Input{}, false, err
	}
	u.lent = c
	files, err := u.filesOf(c)
	switch {
	case err != nil:
		return Input{}, false, err
	case files != nil:
		u.archives = append(u.archives, openArchive{Reader: files, name: input.Name, content: c})
		u.lent = nil
		return Input{}, true, nil
	case input.reopens:
		c.close()
	default:
		input.Open = c.lend
	}
	return input, false, nil
}

// filesOf returns nil if the content is no archive.
func (u *unpacker) filesOf(c *content) (archive.Reader, error) {
	switch {
	case !archive.Begins(c.head):
		return nil, nil
	case len(u.archives) == mostArchives:
		return nil, fmt.Errorf("archives lie in each other more than %d deep", mostArchives)
	case !archive.BeginsZip(c.head):
		return archive.NewTar(c), nil
	}
	file, err := c.whole()
	if err != nil {
		return nil, err
	}
	files, err := archive.NewZip(file, fileio.Decompress)
	if errors.Is(err, archive.ErrDocument) {
		return nil, nil
	}
	return files, err
}

func (u *unpacker) leave() openArchive {
	last := len(u.archives) - 1
	left := u.archives[last]
	u.archives = u.archives[:last]
	left.content.close()
	return left
}

// close can be called more than once.
func (u *unpacker) close() {
	u.cancel()
	u.lent.close()
	for len(u.archives) > 0 {
		u.leave()
	}
}
