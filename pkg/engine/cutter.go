package engine

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/flow"
	"github.com/evmap/evmap/pkg/internal/format"
)

const (
	// flushDelay is how long a block waits to be filled before what it has is converted.
	flushDelay = 2 * time.Millisecond
	// flushDelayPerByte is added for an event that arrives slowly, since it is scanned anew at each flush.
	flushDelayPerByte = 20 * time.Nanosecond
	// idleDelay is how long a stream has to be silent to be called idle.
	idleDelay = time.Second
)

// cutter cuts a text input into blocks, where events probably end.
type cutter struct {
	file      io.ReadCloser // or else
	stream    *flow.Pump
	blockSize int
	committed *checkpoint

	head      *filling // what was read to tell the format, until it has become the first block
	tail      []byte   // read, but left for the next block
	line      int64    // at which that begins
	afterCR   bool
	aligned   bool // the last block was cut where an event probably ends
	unflushed bool // events may be waiting for more input
}

// filling is text that has been read, and why reading stopped: nil if there is enough, [flow.ErrIdle], or for good.
type filling struct {
	text []byte
	err  error
}

func (f *filling) failed() bool {
	return f.err != nil && !errors.Is(f.err, io.EOF) && !errors.Is(f.err, flow.ErrIdle)
}

// next fills j with the next block.
func (c *cutter) next(j *job, reader format.Reader, idle func()) {
	var read filling
	if c.head != nil {
		read = *c.head
		c.head = nil
	} else {
		read.text = append(j.buffer, c.tail...)
		c.fill(&read, c.blockSize, idle)
	}
	j.state = c.committed.loadState()
	j.aligned = c.aligned && c.committed.waiting.Load() <= int64(c.blockSize)

	cut := len(read.text)
	switch {
	case read.err == nil:
		if guess := reader.Cut(value.View(read.text), j.state); guess > 0 {
			cut = guess
		}
		c.aligned = cut < len(read.text) || read.text[cut-1] == '\n'
	case errors.Is(read.err, flow.ErrIdle):
		j.flush = true
	default:
		j.end(read.err)
	}
	c.tail = append(c.tail[:0], read.text[cut:]...)
	j.buffer = read.text[:cut]
	j.text = value.View(j.buffer)
	j.following = value.View(read.text[cut:])
	j.size = cut
	j.line = c.countLines(j.text)
}

// fill reads size bytes more, unless the input ends or pauses first.
func (c *cutter) fill(f *filling, size int, idle func()) {
	end := len(f.text) + size
	f.text = slices.Grow(f.text, size)
	f.err = nil
	var flush <-chan time.Time
	for len(f.text) < end && f.err == nil {
		free := f.text[len(f.text):end]
		var n int
		switch {
		case c.stream == nil:
			n, f.err = c.file.Read(free)
		case c.unflushed:
			if flush == nil {
				flush = time.After(flushDelay + time.Duration(c.committed.waiting.Load())*flushDelayPerByte)
			}
			n, f.err = c.stream.ReadUntil(free, flush)
		default:
			n, f.err = c.await(free, idle)
		}
		f.text = f.text[:len(f.text)+n]
		c.unflushed = (c.unflushed || n > 0) && !errors.Is(f.err, flow.ErrIdle)
	}
}

// await reads from a stream when nothing is waiting to be converted.
func (c *cutter) await(free []byte, idle func()) (int, error) {
	n, err := c.stream.ReadUntil(free, time.After(idleDelay))
	if !errors.Is(err, flow.ErrIdle) {
		return n, err
	}
	idle()
	return c.stream.Read(free)
}

// countLines returns the line at which the next block, whose text it is given, begins.
func (c *cutter) countLines(text string) int64 {
	if text == "" {
		return c.line
	}
	if c.afterCR && text[0] == '\n' {
		c.line-- // the two are one line end
	}
	first := c.line
	c.line += int64(format.CountLines(text))
	c.afterCR = strings.HasSuffix(text, "\r")
	return first
}

// fromStart returns all of the text, while no more than the head has been read.
func (c *cutter) fromStart() io.Reader {
	head := bytes.NewReader(c.head.text)
	switch {
	case errors.Is(c.head.err, io.EOF):
		return head
	case c.head.failed():
		return io.MultiReader(head, failedReader{c.head.err})
	case c.stream != nil:
		return io.MultiReader(head, c.stream)
	}
	return io.MultiReader(head, c.file)
}

type failedReader struct{ err error }

func (r failedReader) Read([]byte) (int, error) { return 0, r.err }

// close leaves a stream to its pump, which ends with its context.
func (c *cutter) close() {
	if c.file != nil {
		_ = c.file.Close()
		c.file = nil
	}
}
