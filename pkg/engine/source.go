package engine

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
)

// source cuts one input into blocks. One worker at a time uses it.
type source struct {
	Input
	program *Program
	reading *reading // nil until the format is known

	text  io.Reader // of a file
	pump  *pump     // of a stream
	close func()

	tail      []byte // read, but left for the next block
	line      int64  // at which that begins
	afterCR   bool
	aligned   bool // the last block was cut where an event probably ends
	unflushed bool // events may be waiting for more input

	committed checkpoint
}

// checkpoint is how far an input's blocks have been checked and written. It is
// only changed by the worker that is committing.
type checkpoint struct {
	state   atomic.Pointer[format.State] // also the guess for blocks that are handed out
	waiting atomic.Int64                 // len(pending)
	failed  atomic.Bool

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

func (p *Program) newSource(input Input) *source {
	return &source{Input: input, program: p, line: 1, aligned: true, close: func() {}}
}

func (s *source) open(ctx context.Context) (err error) {
	open := func() (io.Reader, func(), error) { return s.program.openText(s.Input) }
	if s.Size == Stream {
		ctx, stop := context.WithCancel(ctx)
		s.pump, s.close = startPump(ctx, open, s.program.options.BlockSize), stop
		return nil
	}
	text, done, err := open()
	if err == nil {
		s.text, s.close = text, done
	}
	return err
}

// next fills j with the next block. It calls idle if a stream has had nothing for a while.
func (s *source) next(ctx context.Context, j *job, idle func()) {
	*j = job{source: s, text: append(j.text[:0], s.tail...), result: j.emptied()}
	var err error
	if s.text == nil && s.pump == nil {
		err = s.open(ctx)
	}
	for err == nil {
		err = s.fill(j, idle)
		if s.reading != nil {
			break
		}
		undecided := s.detect(j, errors.Is(err, io.EOF))
		if !errors.Is(undecided, errUndecided) {
			err = firstFailure(undecided, err)
			break
		}
		if errors.Is(err, errIdle) {
			err, s.unflushed = nil, false
		}
	}

	cut := len(j.text)
	j.from, j.aligned = s.committed.loadState(), s.aligned && s.committed.waiting.Load() <= int64(s.program.options.BlockSize)
	switch {
	case err == nil:
		if guess := s.reading.reader.Cut(value.View(j.text), j.from); guess > 0 {
			cut = guess
		}
		s.aligned = cut < len(j.text) || j.text[cut-1] == '\n'
	case errors.Is(err, errIdle):
		j.flush, s.unflushed = true, false
	default:
		s.close()
		if j.last = true; !errors.Is(err, io.EOF) {
			j.err = err
		}
	}
	s.tail, j.text = append(s.tail[:0], j.text[cut:]...), j.text[:cut]
	s.countLines(j)
}

// firstFailure prefers an error of reading to one of detection, which it may have caused.
func firstFailure(detecting, reading error) error {
	if detecting == nil || reading != nil && !errors.Is(reading, io.EOF) && !errors.Is(reading, errIdle) {
		return reading
	}
	return detecting
}

func (s *source) detect(j *job, ended bool) error {
	name, err := s.program.DetectFormat(s.Input, value.View(j.text), ended)
	if err == nil {
		s.reading, err = s.program.readingFor(name)
	}
	return err
}

// fill reads until j has a block more than it had, and then returns nil.
func (s *source) fill(j *job, idle func()) error {
	size := s.program.options.BlockSize
	if s.Size >= 0 && s.reading == nil {
		size = min(size, int(s.Size)+512) // a small file needs no large buffer
	}
	end := len(j.text) + size
	j.text = slices.Grow(j.text, size)
	var flush <-chan time.Time
	for len(j.text) < end {
		var n int
		var err error
		switch free := j.text[len(j.text):end]; {
		case s.pump == nil:
			n, err = s.text.Read(free)
		case s.unflushed:
			if flush == nil {
				// An event that arrives slowly is scanned anew at each flush, so wait longer the longer it is.
				flush = time.After(flushDelay + time.Duration(s.committed.waiting.Load())*20*time.Nanosecond)
			}
			n, err = s.pump.read(free, flush)
		default:
			if n, err = s.pump.read(free, time.After(idleDelay)); errors.Is(err, errIdle) {
				idle()
				n, err = s.pump.read(free, nil)
			}
		}
		j.text, s.unflushed = j.text[:len(j.text)+n], s.unflushed || n > 0
		if err != nil {
			return err
		}
	}
	return nil
}

const (
	// flushDelay is how long a block waits to be filled before what it has is converted.
	flushDelay = 2 * time.Millisecond
	// idleDelay is how long a stream has to be silent to be called idle.
	idleDelay = time.Second
)

func (s *source) countLines(j *job) {
	text := value.View(j.text)
	if text == "" {
		j.line = s.line
		return
	}
	if s.afterCR && text[0] == '\n' {
		s.line-- // the two are one line end
	}
	j.line, s.afterCR = s.line, strings.HasSuffix(text, "\r")
	s.line += int64(format.CountLines(text))
}

// lineCounter finds the lines of offsets in a block, quickly if they ascend.
type lineCounter struct {
	text   string
	offset int
	line   int64
}

func (c *lineCounter) at(offset int) int64 {
	if offset > 0 && offset < len(c.text) && c.text[offset-1:offset+1] == "\r\n" {
		offset--
	}
	if offset >= c.offset {
		c.line += int64(format.CountLines(c.text[c.offset:offset]))
	} else {
		c.line -= int64(format.CountLines(c.text[offset:c.offset]))
	}
	c.offset = offset
	return c.line
}
