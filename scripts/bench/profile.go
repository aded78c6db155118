package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime/pprof"
	"strconv"
	"time"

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
		profile := filepath.Join(b.dir, "cpu.prof")
		speed, err := b.profile(in, profile)
		if err != nil {
			return err
		}
		top, err := exec.Command("go", "tool", "pprof", "-top", "-cum", "-nodefraction=0", profile).Output()
		if err != nil {
			return err
		}
		share := func(function string) float64 {
			match := regexp.MustCompile(`([\d.]+)%\s+\S+` + regexp.QuoteMeta(function) + `\n`).FindSubmatch(top)
			if match == nil {
				return 0
			}
			percent, _ := strconv.ParseFloat(string(match[1]), 64) // the pattern took only digits
			return percent
		}
		fmt.Printf("| %s | %.0f | %.0f%% | %.0f%% |\n", f.name, speed, share("(*source).next"), share("(*run).commitAll"))
	}
	return nil
}

// profile converts the input over and over for a few seconds, and returns the speed.
func (b *bench) profile(in *input, name string) (float64, error) {
	m, err := dialect.Load(filepath.Join(b.dir, "mapping"), dialect.Options{})
	if err != nil {
		return 0, err
	}
	program, err := engine.Compile([]*mapping.Mapping{m}, engine.Options{})
	if err != nil {
		return 0, err
	}
	file, err := os.Create(name)
	if err != nil {
		return 0, err
	}
	if err := pprof.StartCPUProfile(file); err != nil {
		return 0, errors.Join(err, file.Close())
	}
	var total engine.Stats
	start := time.Now()
	for err == nil && time.Since(start) < 3*time.Second {
		var stats engine.Stats
		stats, err = program.Run(context.Background(), []engine.Input{engine.File(in.path)}, io.Discard, engine.Reporter{})
		total.Add(stats)
	}
	speed := float64(total.Bytes) / 1e6 / time.Since(start).Seconds()
	pprof.StopCPUProfile()
	return speed, errors.Join(err, file.Close())
}
