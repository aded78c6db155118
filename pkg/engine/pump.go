package engine

import (
	"context"
	"errors"
	"io"
	"time"
)

// errIdle says that a stream has had nothing to read for as long as the caller would wait.
var errIdle = errors.New("the input is idle")

// pump reads a stream in a goroutine of its own, so that its reader can stop waiting.
type pump struct {
	done    <-chan struct{}
	full    chan chunk
	empty   chan []byte
	current chunk
	unread  []byte // of current
}

type chunk struct {
	data []byte
	err  error
}

// startPump opens and reads a stream until it ends or ctx does. A read that is
// under way then is left to return in its own time.
func startPump(ctx context.Context, open func() (io.Reader, func(), error), chunkSize int) *pump {
	const chunks = 4
	p := &pump{done: ctx.Done(), full: make(chan chunk, chunks), empty: make(chan []byte, chunks)}
	for range chunks {
		p.empty <- nil
	}
	go func() {
		r, done, err := open()
		if err != nil {
			p.full <- chunk{err: err}
			return
		}
		defer done()
		for err == nil {
			select {
			case <-ctx.Done():
				return
			case buf := <-p.empty:
				if buf == nil {
					buf = make([]byte, chunkSize)
				}
				var n int
				n, err = r.Read(buf[:cap(buf)])
				p.full <- chunk{buf[:n], err}
			}
		}
	}()
	return p
}

// read is Read that gives up with errIdle at the deadline, and fails when the pump's context ends.
func (p *pump) read(dst []byte, deadline <-chan time.Time) (int, error) {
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
			return 0, errIdle
		case <-p.done:
			return 0, context.Canceled
		}
	}
	n := copy(dst, p.unread)
	p.unread = p.unread[n:]
	return n, nil
}
