// Package flow holds the two ways in which evmap's goroutines wait: for a
// stream that may stay silent, and for their turn.
package flow

import (
	"context"
	"errors"
	"io"
	"time"
)

// ErrIdle says that a stream has had nothing to read for as long as the caller would wait.
var ErrIdle = errors.New("the input is idle")

// Pump reads a stream in a goroutine of its own, so that its reader can stop waiting.
//
// Each of its buffers is in one place: in empty, with that goroutine, in full,
// or in current. Both channels have room for all, so no send ever waits.
type Pump struct {
	done    <-chan struct{}
	full    chan chunk
	empty   chan []byte // nil stands for a buffer not yet made
	current chunk
	unread  []byte // of current
}

type chunk struct {
	data []byte
	err  error
}

// StartPump opens and reads a stream until it ends or ctx does. A read that is
// under way then is left to return in its own time.
func StartPump(ctx context.Context, open func() (io.ReadCloser, error), chunkSize int) *Pump {
	const chunks = 4
	p := &Pump{done: ctx.Done(), full: make(chan chunk, chunks), empty: make(chan []byte, chunks)}
	for range chunks {
		p.empty <- nil
	}
	go p.fill(open, chunkSize)
	return p
}

func (p *Pump) fill(open func() (io.ReadCloser, error), chunkSize int) {
	stream, err := open()
	if err != nil {
		p.full <- chunk{err: err}
		return
	}
	defer stream.Close()
	for err == nil {
		select {
		case <-p.done:
			return
		case buffer := <-p.empty:
			if buffer == nil {
				buffer = make([]byte, chunkSize)
			}
			var n int
			n, err = stream.Read(buffer[:cap(buffer)])
			p.full <- chunk{buffer[:n], err}
		}
	}
}

// Read implements [io.Reader]. It fails with [context.Canceled] when the pump's context ends.
func (p *Pump) Read(dst []byte) (int, error) { return p.ReadUntil(dst, nil) }

// ReadUntil is Read that gives up with [ErrIdle] at the deadline.
func (p *Pump) ReadUntil(dst []byte, deadline <-chan time.Time) (int, error) {
	for len(p.unread) == 0 {
		if p.current.err != nil {
			return 0, p.current.err
		}
		if p.current.data != nil {
			p.empty <- p.current.data
			p.current.data = nil
		}
		select {
		case p.current = <-p.full:
			p.unread = p.current.data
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
