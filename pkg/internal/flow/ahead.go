package flow

import (
	"context"
	"io"
)

// ReadAhead opens and reads a file in a goroutine of its own, up to that many buffers ahead of its
// reader. It is for a file that takes work to read, but never waits. Close returns once the file is closed.
func ReadAhead(ctx context.Context, open Opener, buffers *Buffers, chunks int) io.ReadCloser {
	ctx, stop := context.WithCancel(ctx)
	a := &ahead{Pump: newPump(ctx, buffers, chunks), stop: stop, stopped: make(chan struct{})}
	go func() {
		defer close(a.stopped)
		a.fill(open, readFull)
	}()
	return a
}

type ahead struct {
	*Pump
	stop    context.CancelFunc
	stopped chan struct{}
}

func (a *ahead) Close() error {
	a.stop()
	<-a.stopped
	return nil
}

// readFull is [io.ReadFull] that keeps the end of a file apart from an unexpected one.
func readFull(r io.Reader, buffer []byte) (length int, err error) {
	for length < len(buffer) && err == nil {
		var n int
		n, err = r.Read(buffer[length:])
		length += n
	}
	return length, err
}
