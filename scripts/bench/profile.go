package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime/pprof"
	"slices"
	"strings"
	"time"

	"github.com/google/pprof/profile"

	"github.com/evmap/evmap/pkg/dialect"
	"github.com/evmap/evmap/pkg/engine"
	"github.com/evmap/evmap/pkg/mapping"
)

// runSerial times the plain path of each format through the Go API, and finds
// in a CPU profile how much of it only one worker at a time can do.
func (b *bench) runSerial() error {
	fmt.Println("| job | Go API, MB/s | reading and cutting | checking and writing |\n|---|--:|--:|--:|")
	for _, group := range survey() {
		f := group[0]
		in, err := b.prepare(f.dataset, f.mapping)
		if err != nil {
			return err
		}
		speed, samples, err := b.profile(in)
		if err != nil {
			return err
		}
		reading := percentIn(samples, "(*source).next")
		writing := percentIn(samples, "(*run).commit")
		fmt.Printf("| %s | %.0f | %.0f%% | %.0f%% |\n", f.name, speed, reading, writing)
	}
	return nil
}

// profile converts the input into a file over and over for a few seconds, and returns the speed.
func (b *bench) profile(in *input) (float64, *profile.Profile, error) {
	m, err := dialect.Load(filepath.Join(b.dir, "mapping"), dialect.Options{})
	if err != nil {
		return 0, nil, err
	}
	program, err := engine.Compile([]*mapping.Mapping{m}, engine.Options{})
	if err != nil {
		return 0, nil, err
	}
	inputs := []engine.Input{engine.File(in.path)}
	var total engine.Stats
	var elapsed time.Duration
	samples, err := profiled(func() error {
		for elapsed < 3*time.Second {
			out, err := os.CreateTemp(b.dir, "out")
			if err != nil {
				return err
			}
			start := time.Now()
			stats, err := program.Run(context.Background(), inputs, out, engine.Reporter{})
			elapsed += time.Since(start)
			if err := errors.Join(err, out.Close(), os.Remove(out.Name())); err != nil {
				return err
			}
			total.Add(stats)
		}
		return nil
	})
	return float64(total.Bytes) / 1e6 / elapsed.Seconds(), samples, err
}

// profiled returns the CPU profile of work.
func profiled(work func() error) (*profile.Profile, error) {
	var data bytes.Buffer
	if err := pprof.StartCPUProfile(&data); err != nil {
		return nil, err
	}
	err := work()
	pprof.StopCPUProfile()
	if err != nil {
		return nil, err
	}
	return profile.Parse(&data)
}

// percentIn returns the share of a profile that was spent in a function and in what it calls.
func percentIn(p *profile.Profile, function string) float64 {
	isFunction := func(l profile.Line) bool { return strings.HasSuffix(l.Function.Name, function) }
	isIn := func(at *profile.Location) bool { return slices.ContainsFunc(at.Line, isFunction) }
	var inside, total int64
	for _, s := range p.Sample {
		total += s.Value[0]
		if slices.ContainsFunc(s.Location, isIn) {
			inside += s.Value[0]
		}
	}
	return 100 * float64(inside) / float64(total)
}
