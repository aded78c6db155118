package engine

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"sync/atomic"

	"github.com/evmap/evmap/pkg/fileio"
	"github.com/evmap/evmap/pkg/internal/archive"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/flow"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/formats"
)

// source divides one input into jobs. One worker at a time uses it.
//
// Once it has been opened, it has an error, or an archive, or a reading and one of text and rows.
type source struct {
	Input
	program *Program

	opened  bool
	err     error
	reading *reading
	opening string // of the text, for doubtFormat
	text    *cutter
	rows    *rowSource
	ahead   io.ReadCloser // its text, if that has been begun on before it is opened
	archive *unpacker
	member  *source   // the archive's file that is being read
	typedAs string    // the format of a file that has rows
	file    io.Closer // that the batches of a typed format read from

	// These belong to the worker that is committing.
	announced bool // the reporter knows the format
	doubted   bool // the reader has had its first error

	// interrupt, if set, ends a wait for input. Any goroutine may call it.
	interrupt context.CancelFunc
	committed checkpoint
}

// checkpoint is how far an input's blocks have been checked. It is only changed
// by the worker whose turn it is to check one.
type checkpoint struct {
	state   atomic.Pointer[format.State] // also the guess for blocks that are handed out
	waiting atomic.Int64                 // len(pending)
	failed  atomic.Bool                  // no further block counts

	pending []byte // the start of an event that a block ended in
	line    int64  // at which that begins
	tried   int    // how much of it a scanner has seen
	index   int64  // the next $index
}

func (c *checkpoint) loadState() format.State {
	if state := c.state.Load(); state != nil {
		return *state
	}
	return nil
}

// doubtFormat adds to the reader's first error that the format was only guessed, or that the input looks like another.
func (s *source) doubtFormat(at *InputError) {
	if s.doubted || s.Format != "" || s.rows != nil {
		return
	}
	s.doubted = true
	detector, name := &s.program.detector, s.reading.format.Name
	if detector.Named(s.Name) == "" {
		at.Message += fmt.Sprintf(" (read as %s, a guess from the first line; --from names the format)", name)
	} else if other := detector.Rival(s.reading.format, s.opening, at.Line); other != "" {
		at.Message += fmt.Sprintf(" (the input looks like %s, but is read as %s)", other, name)
	}
}

// open finds out how the input is read, unless that is known. It may read into buffer, and keep it.
func (s *source) open(ctx context.Context, buffer []byte, idle func()) {
	if s.opened {
		return
	}
	s.opened = true
	if s.mayWait() {
		ctx, s.interrupt = context.WithCancel(ctx)
	}
	switch {
	case s.PassedOver != "":
		s.err = io.EOF
	case s.only != "":
		s.archive = s.program.newUnpacker(ctx, s.Input)
	case s.Batches != nil:
		s.err = s.openRows(ctx, s.Batches)
	default:
		s.err = s.openText(ctx, buffer, idle)
	}
}

func (s *source) openText(ctx context.Context, buffer []byte, idle func()) error {
	s.text = &cutter{blockSize: s.program.options.BlockSize, committed: &s.committed, line: 1, aligned: true}
	if err := s.beginText(ctx); err != nil {
		return err
	}
	f, err := s.detect(buffer, idle)
	if errors.Is(err, errArchive) {
		s.archive = s.program.newUnpacker(ctx, s.rewound())
		return nil
	}
	if err != nil {
		return err
	}
	if f.OpenBatches != nil {
		return s.openRows(ctx, func(context.Context) (Batches, error) { return s.openTypedFile(f) })
	}
	s.reading, err = s.program.readingFor(f)
	return err
}

func (s *source) openFile() (io.ReadCloser, error) { return s.program.openText(s.Input) }

// beginText gives the cutter what it reads from.
func (s *source) beginText(ctx context.Context) error {
	c := s.text
	switch {
	case s.mayWait():
		c.stream = flow.StartPump(ctx, s.openFile, c.blockSize)
		return nil
	case s.ahead != nil:
		c.file = s.ahead
		return nil
	}
	file, err := s.openFile()
	if err != nil {
		return err
	}
	c.file = file
	if fileio.IsDecompressing(file) && s.program.readsAhead(s.Input) {
		c.file = s.program.readAhead(ctx, opened(file, file))
	}
	return nil
}

// headSize returns how much to read at first.
func (s *source) headSize() int {
	const spare, usualRatio, mostBlocks = 512, 32, 4
	c := s.text
	switch {
	case s.mayWait():
		return c.blockSize
	case s.program.isSmall(s.Input) && fileio.IsDecompressing(c.file):
		// What is not in its first block has to wait for its turn.
		return min(mostBlocks*c.blockSize, usualRatio*int(s.Size)+spare)
	}
	return int(min(int64(c.blockSize), s.Size+spare)) // a small file needs no large buffer
}

var errArchive = errors.New("the input is an archive")

// rewound returns the input for reading from its start, once its head has been read.
func (s *source) rewound() Input {
	if s.reopens {
		s.text.close()
		return s.Input
	}
	s.text.head.text = bytes.Clone(s.text.head.text) // it is in a job's buffer
	return Input{Name: s.Name, Size: s.Size, Open: opened(s.text.fromStart(), io.NopCloser(nil))}
}

// detect reads until the format can be told, and leaves what it has read with the cutter.
func (s *source) detect(buffer []byte, idle func()) (format.Format, error) {
	c := s.text
	size := s.headSize()
	c.head = &filling{text: buffer}
	for {
		c.fill(c.head, size, idle)
		text := value.View(c.head.text)
		if archive.Begins(text) && s.program.mayBeArchive(s.Input) {
			return format.Format{}, errArchive
		}
		ended := errors.Is(c.head.err, io.EOF)
		name, err := s.program.DetectFormat(s.Input, text, ended)
		switch {
		case err == nil:
			f, _ := s.program.formats.Named(name)
			opening, isKnown := s.program.detector.Opening(f, text, ended || c.head.failed())
			if isKnown {
				s.opening = opening
				return f, nil
			}
		case c.head.failed(): // which may be why the format cannot be told
			return format.Format{}, c.head.err
		case !errors.Is(err, formats.ErrUndecided):
			return format.Format{}, err
		}
	}
}

// next fills j with the next block. It calls idle if a stream has had nothing for a while.
func (s *source) next(ctx context.Context, j *job, idle func()) {
	j.reset(s)
	s.open(ctx, j.buffer, idle)
	switch {
	case s.err != nil:
		j.end(s.err)
	case s.archive != nil:
		s.nextInArchive(ctx, j)
	case s.rows != nil:
		s.rows.next(j)
	default:
		s.text.next(j, s.reading.reader, idle)
	}
	j.goesOn = s
	if j.last && j.source == s {
		j.goesOn = nil
		s.close()
	}
}

// nextInArchive fills j with the next block of one of the archive's files, or ends the archive.
func (s *source) nextInArchive(ctx context.Context, j *job) {
	if s.member != nil && s.member.committed.failed.Load() {
		s.member.close()
		s.member = nil
	}
	if s.member == nil {
		input, ok := s.archive.next()
		if !ok {
			j.end(io.EOF)
			return
		}
		s.member = &source{Input: input, program: s.program}
	}
	s.member.next(ctx, j, func() {})
	s.member = j.goesOn
}

// close ends the reading, and can be called more than once. Nothing is lost if what was only read fails to close.
func (s *source) close() {
	if s.interrupt != nil {
		s.interrupt()
	}
	if s.member != nil {
		s.member.close()
	}
	if s.archive != nil {
		s.archive.close()
	}
	if s.ahead != nil {
		_ = s.ahead.Close()
	}
	if s.rows != nil {
		s.rows.close()
	}
	if s.text != nil {
		s.text.close()
	}
}

// release also closes what the batches need, of which none may be left to convert.
func (s *source) release() {
	s.close()
	if s.file != nil {
		_ = s.file.Close()
		s.file = nil
	}
}
