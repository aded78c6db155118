package cli

import (
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"sync"

	"github.com/evmap/evmap/pkg/engine"
	"github.com/evmap/evmap/pkg/fileio"
	"github.com/evmap/evmap/pkg/internal/flow"
)

// convertEach converts each input into a file of its own. Under --strict, none is published before all are done.
func (c *conversion) convertEach(ctx context.Context, w *work, reporter engine.Reporter) (engine.Stats, error) {
	if !c.strict {
		return c.convertInOrder(ctx, w, engine.ToFile, reporter)
	}
	var files engine.Files
	stats, err := c.convertInOrder(ctx, w, files.To, reporter)
	settle := files.Commit
	if ctx.Err() != nil {
		settle = files.Discard
	}
	return stats, cmp.Or(settle(), err, ctx.Err())
}

// toFile returns the destination for a file's name.
type toFile func(name string) engine.Destination

// convertInOrder converts small inputs several at a time, but has them report in order.
func (c *conversion) convertInOrder(
	ctx context.Context, w *work, to toFile, reporter engine.Reporter,
) (engine.Stats, error) {
	jobs := cmp.Or(c.jobs, runtime.GOMAXPROCS(0))
	if c.stopsOnError() {
		jobs = 1 // so that no file after the bad event is written
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	runs := &fileRuns{work: w, to: to, reporter: reporter, cancel: cancel}
	runs.slots = make(chan struct{}, jobs)
	runs.turns = flow.NewTurnstile()
	for i := 0; i < len(w.inputs) && ctx.Err() == nil; i++ {
		runs.convertInput(ctx, i)
	}
	runs.running.Wait()
	if runs.total.Stopped {
		return runs.total, runs.failure
	}
	return runs.total, cmp.Or(runs.failure, ctx.Err())
}

// fileRuns are the runs of --out-dir, one for each file.
type fileRuns struct {
	*work
	to       toFile
	reporter engine.Reporter
	cancel   context.CancelFunc

	running sync.WaitGroup
	slots   chan struct{}
	turns   *flow.Turnstile
	started int

	// These belong to the run whose turn it is.
	total   engine.Stats
	failure error
}

// convertInput starts the run of an input, or runs each of its files if it is an archive.
func (r *fileRuns) convertInput(ctx context.Context, index int) {
	const small = 1 << 20 // a larger input keeps all workers busy by itself
	in := r.inputs[index]
	for file := range r.program.Unpack(ctx, in.Input) {
		r.slots <- struct{}{}
		if ctx.Err() != nil {
			return
		}
		r.start(ctx, r.conversionOf(index, file))
		// Only a regular file can be opened anew once the walk has gone on.
		if file.Name != in.Name || in.Size <= 0 || in.Size > small {
			r.running.Wait()
		}
	}
}

// fileRun converts one file.
type fileRun func(context.Context, engine.Reporter) (engine.Stats, error)

func (r *fileRuns) conversionOf(index int, file engine.Input) fileRun {
	inputs := []engine.Input{file}
	if file.PassedOver != "" {
		return func(ctx context.Context, reporter engine.Reporter) (engine.Stats, error) {
			return r.program.Run(ctx, inputs, io.Discard, reporter) // for its warning
		}
	}
	target, refusal := r.targetOf(index, file)
	return func(ctx context.Context, reporter engine.Reporter) (engine.Stats, error) {
		if refusal != nil {
			return engine.Stats{}, refusal
		}
		if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
			return engine.Stats{}, fileio.Blame(target, err)
		}
		stats, err := r.program.RunTo(ctx, inputs, []engine.Destination{r.to(target)}, reporter)
		return stats, fileio.Blame(target, err)
	}
}

// start runs a conversion in the slot that has been taken for it.
func (r *fileRuns) start(ctx context.Context, convert fileRun) {
	ticket := r.started
	r.started++
	r.running.Go(func() {
		awaitTurn := func() { r.turns.Wait(ticket) }
		own := waitingReporter(r.reporter, awaitTurn)
		var format string // kept for later, since waiting for it would hold up every input
		own.Format = func(name string) { format = name }
		stats, err := convert(ctx, own)
		awaitTurn()
		if format != "" && r.reporter.Format != nil {
			r.reporter.Format(format)
		}
		r.total.Add(stats)
		r.failure = cmp.Or(r.failure, err)
		if err != nil || stats.Stopped {
			r.cancel()
		}
		r.turns.Pass()
		<-r.slots
	})
}

// waitingReporter returns a reporter that waits before it passes anything on.
func waitingReporter(r engine.Reporter, wait func()) engine.Reporter {
	return engine.Reporter{
		Rejected: func(e *engine.InputError) error {
			wait()
			return r.Rejected(e)
		},
		Failed: afterWaiting(wait, r.Failed),
		Warn:   afterWaiting(wait, r.Warn),
		Note:   afterWaiting(wait, r.Note),
	}
}

func afterWaiting[T any](wait func(), report func(T)) func(T) {
	if report == nil {
		return nil
	}
	return func(news T) {
		wait()
		report(news)
	}
}
