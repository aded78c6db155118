package engine

import (
	"bufio"
	"context"
	"errors"
	"io"
	"io/fs"
	"sync"

	"github.com/evmap/evmap/pkg/fileio"
	"github.com/evmap/evmap/pkg/internal/archive"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/flow"
)

// content is an input that has been opened to see whether it is an archive: decompressed, but not decoded.
type content struct {
	head      string
	reader    io.Reader         // from its start
	file      *io.SectionReader // the same at any offset, if that is at hand
	closer    io.Closer         // nil for a stream, which is left to its pump
	temporary io.Closer
	stop      context.CancelFunc

	mu     sync.Mutex // a borrower's goroutine may outlast its turn
	closed bool
}

func (p *Program) openContent(ctx context.Context, input Input) (*content, error) {
	c := new(content)
	ctx, c.stop = context.WithCancel(ctx)
	var err error
	if input.mayWait() {
		open := func() (io.ReadCloser, error) { return openDecompressed(input) }
		c.reader = flow.StartPump(ctx, open, max(p.options.BlockSize, archive.HeadLength))
		err = c.peekStream()
	} else {
		err = c.openFile(ctx, p, input)
	}
	if err != nil {
		c.close()
		return nil, err
	}
	return c, nil
}

// openFile opens an input whose reads do not wait.
func (c *content) openFile(ctx context.Context, p *Program, input Input) error {
	file, err := openDecompressed(input)
	if err != nil {
		return err
	}
	c.reader = file
	c.closer = file
	if err := c.peek(archive.HeadLength); err != nil {
		return err
	}
	if raw, ok := file.raw.(io.ReaderAt); ok && input.reopens && beginsWith(raw, value.Bytes(c.head)) {
		c.file = io.NewSectionReader(raw, 0, input.Size)
	}
	takesWork := fileio.IsDecompressing(file.ReadCloser) || input.inArchive
	goesOn := !input.reopens || archive.Begins(c.head)
	if takesWork && goesOn && p.readsAhead(input) {
		ahead := p.readAhead(ctx, opened(c.reader, file))
		c.reader = ahead
		c.closer = ahead
	}
	return nil
}

// peekStream takes what has come with the first byte, and only waits for more if that may be the start of an archive.
func (c *content) peekStream() error {
	if err := c.peek(1); err != nil || !archive.MayBegin(c.head) {
		return err
	}
	return c.peek(archive.HeadLength)
}

// peek waits for that much of the head. A failure after its first byte comes again when the content is read.
func (c *content) peek(length int) error {
	peeker := bufio.NewReaderSize(c.reader, archive.HeadLength)
	c.reader = peeker
	if head, err := peeker.Peek(length); len(head) == 0 && !errors.Is(err, io.EOF) {
		return err
	}
	head, _ := peeker.Peek(peeker.Buffered())
	c.head = string(head)
	return nil
}

// whole returns the content for reading at any offset. Unless it is a plain file, that takes a temporary one.
func (c *content) whole() (_ *io.SectionReader, err error) {
	if c.file != nil {
		return c.file, nil
	}
	c.file, c.temporary, err = copyToTemporary(c.reader)
	if err == nil {
		c.reader = io.NewSectionReader(c.file, 0, c.file.Size())
	}
	return c.file, err
}

// lend is the Open of an input that reads the content.
func (c *content) lend() (io.ReadCloser, error) { return io.NopCloser(c), nil }

func (c *content) Read(p []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closed {
		return 0, fs.ErrClosed
	}
	return c.reader.Read(p)
}

// close can be called more than once, and on nil. Nothing is lost if what was only read fails to close.
func (c *content) close() {
	if c == nil {
		return
	}
	c.stop()
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, closer := range []io.Closer{c.closer, c.temporary} {
		if closer != nil && !c.closed {
			_ = closer.Close()
		}
	}
	c.closed = true
}

// decompressed is an input without its compression.
type decompressed struct {
	io.ReadCloser
	raw io.Closer
}

func openDecompressed(input Input) (decompressed, error) {
	raw, err := input.Open()
	if err != nil {
		return decompressed{}, err
	}
	plain, err := fileio.Decompress(fileio.RefuseEmpty(input.Name, raw))
	if err != nil {
		return decompressed{}, errors.Join(err, raw.Close())
	}
	return decompressed{plain, raw}, nil
}

func (d decompressed) Close() error { return errors.Join(d.ReadCloser.Close(), d.raw.Close()) }

// opened returns the opener of what is open already.
func opened(r io.Reader, closer io.Closer) flow.Opener {
	return func() (io.ReadCloser, error) {
		return struct {
			io.Reader
			io.Closer
		}{r, closer}, nil
	}
}
