// Package flow holds the two ways in which evmap's goroutines wait: for a
// stream that another goroutine reads, and for their turn. It also makes the large buffers that they pass on.
package flow

import (
	"context"
	"errors"
	"io"
	"sync"
	"time"
)

// ErrIdle says that a stream has had nothing to read for as long as the caller would wait.
var ErrIdle = errors.New("the input is idle")

// Opener opens a stream, which whoever calls it closes.
type Opener = func() (io.ReadCloser, error)

// Pump reads a stream in a goroutine of its own, so that its reader can stop waiting.
//
// Each of its buffers is in one place: with that goroutine, in full, in current, or among the spare ones.
type Pump struct {
	done    <-chan struct{}
	buffers *Buffers
	full    chan chunk
	current chunk
	unread  []byte // of current
}

type chunk struct {
	buffer *[]byte
	length int
	err    error
}

// Buffers are the spare ones of any number of pumps.
type Buffers struct {
	Size int
	pool sync.Pool
}

func (b *Buffers) take() *[]byte {
	if buffer, ok := b.pool.Get().(*[]byte); ok {
		return buffer
	}
	return new(make([]byte, b.Size))
}

// StartPump opens and reads a stream until it ends or ctx does. A read that is
// under way then is left to return in its own time.
func StartPump(ctx context.Context, open Opener, chunkSize int) *Pump {
	const chunks = 2
	p := newPump(ctx, &Buffers{Size: chunkSize}, chunks)
	go p.fill(open, io.Reader.Read)
	return p
}

func newPump(ctx context.Context, buffers *Buffers, chunks int) *Pump {
	return &Pump{done: ctx.Done(), buffers: buffers, full: make(chan chunk, chunks)}
}

func (p *Pump) fill(open Opener, read func(io.Reader, []byte) (int, error)) {
	stream, err := open()
	if err != nil {
		p.full <- chunk{err: err}
		return
	}
	defer stream.Close()
	for err == nil && !p.isDone() {
		next := chunk{buffer: p.buffers.take()}
		next.length, err = read(stream, *next.buffer)
		next.err = err
		select {
		case p.full <- next:
		case <-p.done:
		}
	}
}

func (p *Pump) isDone() bool {
	select {
	case <-p.done:
		return true
	default:
		return false
	}
}

// Read implements [io.Reader]. It fails with [context.Canceled] when the pump's context ends.
func (p *Pump) Read(dst []byte) (int, error) { return p.ReadUntil(dst, nil) }

// ReadUntil is Read that gives up with [ErrIdle] at the deadline.
func (p *Pump) ReadUntil(dst []byte, deadline <-chan time.Time) (int, error) {
	for len(p.unread) == 0 {
		if p.current.buffer != nil {
			p.buffers.pool.Put(p.current.buffer)
			p.current.buffer = nil
		}
		if p.current.err != nil {
			return 0, p.current.err
		}
		select {
		case p.current = <-p.full:
			p.unread = p.current.data()
		case <-deadline:
			return 0, ErrIdle
		case <-p.done:
			return 0, context.Canceled
		}
	}
	n := copy(dst, p.unread)
	p.unread = p.unread[n:]
	return n, nil
}

func (c chunk) data() []byte {
	if c.buffer == nil {
		return nil
	}
	return (*c.buffer)[:c.length]
}
