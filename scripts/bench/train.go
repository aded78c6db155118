package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/evmap/evmap/pkg/cli"
)

// train writes the CPU profile that the compiler optimises evmap by. Every job of
// the survey has the same share of it, and every job of the race ten times that.
func (b *bench) train(name string) error {
	var jobs []feature
	for _, group := range survey() {
		jobs = append(jobs, group...)
	}
	for _, c := range contests() {
		jobs = append(jobs, slices.Repeat([]feature{{c.name, c.dataset, c.mapping, ""}}, 10)...)
	}
	for _, job := range jobs { // before the profile begins
		if _, err := b.input(job.dataset); err != nil {
			return err
		}
	}
	samples, err := profiled(func() error {
		for _, job := range jobs {
			if err := b.exercise(job); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	for _, m := range samples.Mapping {
		m.File, m.BuildID = "", "" // they tell only where the profile was made
	}
	var data bytes.Buffer
	if err := samples.Write(&data); err != nil {
		return err
	}
	return os.WriteFile(name, data.Bytes(), 0o666)
}

// exercise runs a job in this process, over and over for its share of the time.
func (b *bench) exercise(job feature) error {
	const share = 150 * time.Millisecond
	in, err := b.prepare(job.dataset, job.mapping)
	if err != nil {
		return err
	}
	args := append(strings.Fields("-m mapping "+job.args), in.path)
	for i := range args {
		if args[i] == "mapping" || strings.HasPrefix(args[i], "written") {
			args[i] = filepath.Join(b.dir, args[i])
		}
	}
	for start := time.Now(); time.Since(start) < share; {
		if err := runInProcess(args...); err != nil {
			return fmt.Errorf("%s: %w", job.name, err)
		}
	}
	return nil
}

func runInProcess(args ...string) error {
	streams := cli.Streams{Out: io.Discard, Err: os.Stderr}
	if status := cli.Main(context.Background(), append(args, "-q"), streams); status != 0 {
		return fmt.Errorf("exit status %d", status)
	}
	return nil
}
