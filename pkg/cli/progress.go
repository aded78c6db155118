package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/evmap/evmap/pkg/engine"
	"github.com/evmap/evmap/pkg/internal/format"
)

// progress keeps a line on a terminal up to date with how much has been read.
// Messages are written through it, so that they do not run into that line.
type progress struct {
	terminal io.Writer
	total    int64 // 0 if an input is a stream
	read     atomic.Int64
	started  time.Time
	timer    *time.Timer

	mu      sync.Mutex
	shown   bool
	stopped bool
}

const (
	progressDelay    = time.Second
	progressInterval = 200 * time.Millisecond

	eraseLine = "\r\x1b[K"
)

// startProgress makes the inputs count what is read from them, and shows it once a run has taken a second.
func startProgress(terminal io.Writer, inputs []input) *progress {
	p := &progress{terminal: terminal, started: time.Now()}
	known := true
	for i := range inputs {
		in := &inputs[i]
		p.total += in.Size
		known = known && in.Size >= 0 && in.Batches == nil
		p.watch(&in.Input)
	}
	if !known {
		p.total = 0
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.timer = time.AfterFunc(progressDelay, p.show)
	return p
}

// watch makes an input count what is read from it.
func (p *progress) watch(in *engine.Input) {
	if open := in.Batches; open != nil {
		in.Batches = func(ctx context.Context) (engine.Batches, error) {
			batches, err := open(ctx)
			return countingBatches{batches, &p.read}, err
		}
		return
	}
	open := in.Open
	in.Open = func() (io.ReadCloser, error) {
		r, err := open()
		return countingReader{r, &p.read}, err
	}
}

type countingReader struct {
	io.ReadCloser
	count *atomic.Int64
}

func (r countingReader) Read(p []byte) (int, error) {
	n, err := r.ReadCloser.Read(p)
	r.count.Add(int64(n))
	return n, err
}

// ReadAt saves a typed file from being copied before it is read.
func (r countingReader) ReadAt(p []byte, offset int64) (int, error) {
	file, ok := r.ReadCloser.(io.ReaderAt)
	if !ok {
		return 0, errors.ErrUnsupported
	}
	n, err := file.ReadAt(p, offset)
	r.count.Add(int64(n))
	return n, err
}

type countingBatches struct {
	engine.Batches
	count *atomic.Int64
}

func (b countingBatches) Next(ctx context.Context, wanted []int) (format.Batch, error) {
	batch, err := b.Batches.Next(ctx, wanted)
	if err == nil {
		b.count.Add(int64(batch.Size()))
	}
	return batch, err
}

func (p *progress) show() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.stopped {
		fmt.Fprint(p.terminal, eraseLine, progressLine(p.read.Load(), p.total, time.Since(p.started)))
		p.shown = true
		p.timer.Reset(progressInterval)
	}
}

func progressLine(read, total int64, elapsed time.Duration) string {
	speed := decimalSize(float64(read)/elapsed.Seconds()) + "/s"
	if total == 0 || read == 0 {
		return fmt.Sprintf("%s read, %s, %s", decimalSize(float64(read)), speed, elapsed.Round(time.Second))
	}
	const width = 20
	share := min(float64(read)/float64(total), 1)
	left := time.Duration(float64(elapsed) * (1 - share) / share)
	return fmt.Sprintf("[%-*s] %2.0f%% of %s, %s, %s left", width, strings.Repeat("=", int(share*width)),
		100*share, decimalSize(float64(total)), speed, left.Round(time.Second))
}

func decimalSize(bytes float64) string {
	unit := 0
	for ; bytes >= 999.5 && unit < 4; unit++ {
		bytes /= 1000
	}
	return fmt.Sprintf("%.3g %s", bytes, [...]string{"B", "kB", "MB", "GB", "TB"}[unit])
}

// Write writes a message in place of the line, which comes back below it.
func (p *progress) Write(message []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.shown {
		fmt.Fprint(p.terminal, eraseLine)
		p.shown = false
	}
	return p.terminal.Write(message)
}

// stop takes the line away.
func (p *progress) stop() {
	p.mu.Lock()
	p.stopped = true
	p.timer.Stop()
	p.mu.Unlock()
	_, _ = p.Write(nil) // a terminal that has gone needs no tidying
}
