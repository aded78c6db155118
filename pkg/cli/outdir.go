package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"github.com/evmap/evmap/pkg/engine"
	"github.com/evmap/evmap/pkg/fileio"
)

// targetsIn returns the file in dir that each input is written to.
func targetsIn(dir string, inputs []input, extension string) ([]string, error) {
	targets := make([]string, len(inputs))
	sources := make(map[string]string, len(inputs))
	for i, in := range inputs {
		if in.relative == "" {
			return nil, errors.New("--out-dir names each output after its input, so it needs files or folders to read")
		}
		name, _ := fileio.SplitCompression(in.relative)
		if old := filepath.Ext(name); old != filepath.Base(name) {
			name = strings.TrimSuffix(name, old)
		}
		targets[i] = filepath.Join(dir, name+extension)
		if other, taken := sources[targets[i]]; taken {
			return nil, fmt.Errorf("%s and %s would both be written to %s", other, in.Name, targets[i])
		}
		sources[targets[i]] = in.Name
	}
	return targets, nil
}

// convertEach converts each input into a file of its own. Small inputs are done
// several at a time, but report in order.
func (c *conversion) convertEach(ctx context.Context, program *engine.Program, inputs []input, targets []string, log *runLog) (engine.Stats, error) {
	const small = 1 << 20 // a larger input keeps all workers busy by itself
	jobs := cmp.Or(c.jobs, runtime.GOMAXPROCS(0))
	if c.onError.value == "stop" {
		jobs = 1 // so that no file after the bad event is written
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	var total engine.Stats
	var failure error
	var running sync.WaitGroup
	slots := make(chan struct{}, jobs)
	previous := make(chan struct{})
	close(previous)
	for i, in := range inputs {
		if slots <- struct{}{}; ctx.Err() != nil {
			break
		}
		turn, done := previous, make(chan struct{})
		previous = done
		running.Go(func() {
			defer func() { close(done); <-slots }()
			var stats engine.Stats
			err := blame(targets[i], os.MkdirAll(filepath.Dir(targets[i]), 0o777))
			if err == nil {
				stats, err = c.convert(ctx, program, []engine.Input{in.Input}, targets[i], after(turn, log.reporter()))
			}
			<-turn
			total.Add(stats)
			if failure = cmp.Or(failure, err); err != nil || stats.Stopped {
				cancel()
			}
		})
		if in.Size < 0 || in.Size > small {
			<-done
		}
	}
	running.Wait()
	if !total.Stopped {
		failure = cmp.Or(failure, ctx.Err())
	}
	return total, failure
}

// after returns a reporter that waits for its turn before it passes anything on.
func after(turn <-chan struct{}, r engine.Reporter) engine.Reporter {
	waiting := engine.Reporter{
		Rejected: func(e *engine.InputError) error { <-turn; return r.Rejected(e) },
		Failed:   func(e *engine.InputError) { <-turn; r.Failed(e) },
	}
	if r.Warn != nil {
		waiting.Warn = func(message string) { <-turn; r.Warn(message) }
		waiting.Note = func(message string) { <-turn; r.Note(message) }
	}
	return waiting
}
