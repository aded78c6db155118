package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/evmap/evmap/pkg/engine"
	"github.com/evmap/evmap/pkg/fileio"
	"github.com/evmap/evmap/pkg/internal/flow"
	"github.com/evmap/evmap/pkg/internal/format"
)

// targetsIn returns the file in dir that each input is written to.
func targetsIn(dir string, inputs []input, output format.Format) ([]string, error) {
	targets := make([]string, len(inputs))
	sources := make(map[string]string, len(inputs))
	for i, in := range inputs {
		if in.relative == "" {
			return nil, errors.New("--out-dir names each output after its input, so it needs files or folders to read")
		}
		targets[i] = filepath.Join(dir, nameFor(in.relative, output))
		if other, taken := sources[targets[i]]; taken {
			return nil, fmt.Errorf("%s and %s would both be written to %s", other, in.Name, targets[i])
		}
		sources[targets[i]] = in.Name
	}
	return targets, nil
}

// nameFor returns an input's name with an extension that tells the output's format, which may be its own.
func nameFor(input string, output format.Format) string {
	name, _ := fileio.SplitCompression(input)
	old := filepath.Ext(name)
	switch {
	case slices.Contains(output.Extensions, strings.ToLower(old)):
		return name
	case old == filepath.Base(name):
		return name + output.Extension
	}
	return strings.TrimSuffix(name, old) + output.Extension
}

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
	const small = 1 << 20 // a larger input keeps all workers busy by itself
	jobs := cmp.Or(c.jobs, runtime.GOMAXPROCS(0))
	if c.stopsOnError() {
		jobs = 1 // so that no file after the bad event is written
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	var total engine.Stats
	var failure error
	var running sync.WaitGroup
	slots := make(chan struct{}, jobs)
	turns := flow.NewTurnstile()
	for i, in := range w.inputs {
		slots <- struct{}{}
		if ctx.Err() != nil {
			break
		}
		running.Go(func() {
			awaitTurn := func() { turns.Wait(i) }
			own := waitingReporter(reporter, awaitTurn)
			var format string // kept for later, since waiting for it would hold up every input
			own.Format = func(name string) { format = name }
			stats, err := w.convertOne(ctx, i, to, own)
			awaitTurn()
			if format != "" && reporter.Format != nil {
				reporter.Format(format)
			}
			total.Add(stats)
			failure = cmp.Or(failure, err)
			if err != nil || stats.Stopped {
				cancel()
			}
			turns.Pass()
			<-slots
		})
		if in.Size < 0 || in.Size > small {
			running.Wait()
		}
	}
	running.Wait()
	if !total.Stopped {
		failure = cmp.Or(failure, ctx.Err())
	}
	return total, failure
}

// convertOne converts an input into its target.
func (w *work) convertOne(ctx context.Context, index int, to toFile, reporter engine.Reporter) (engine.Stats, error) {
	target := w.targets[index]
	if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
		return engine.Stats{}, fileio.Blame(target, err)
	}
	inputs := []engine.Input{w.inputs[index].Input}
	stats, err := w.program.RunTo(ctx, inputs, []engine.Destination{to(target)}, reporter)
	return stats, fileio.Blame(target, err)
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
