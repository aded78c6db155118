package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// bench is a folder with inputs, in which commands are timed.
type bench struct {
	dir    string
	size   int64
	seed   uint64
	rounds int
	inputs map[string]*input
}

// input returns a dataset, which it writes the first time.
func (b *bench) input(name string) (*input, error) {
	if b.inputs[name] == nil {
		in, err := datasets()[name].write(filepath.Join(b.dir, name), b.size, b.seed)
		if err != nil {
			return nil, err
		}
		b.inputs[name] = in
	}
	return b.inputs[name], nil
}

// prepare returns a dataset after writing a mapping to the file that commands know as "mapping".
func (b *bench) prepare(dataset, mapping string) (*input, error) {
	if err := os.WriteFile(filepath.Join(b.dir, "mapping"), []byte(mapping), 0o666); err != nil {
		return nil, err
	}
	return b.input(dataset)
}

// writeCompanions writes the files that mappings refer to.
func (b *bench) writeCompanions() error {
	// Its lines are shorter than those of the JSON input, so it has all of their keys.
	_, err := datasets()["csv"].write(filepath.Join(b.dir, "table.csv"), distinctBytes, b.seed)
	const schema = `{"required":["no"],"properties":{"kilos":{"minimum":0},"code":{"type":"string","maxLength":9}}}`
	return errors.Join(err, os.WriteFile(filepath.Join(b.dir, "schema.json"), []byte(schema), 0o666))
}

// sample is one run of a command.
type sample struct{ seconds, mebibytes float64 }

// run times a shell command, in which $IN is the input. A nil out is the null device.
func (b *bench) run(command string, in *input, out io.Writer) (sample, error) {
	// GNU time reports the peak memory: a child of this large process would inherit its figure.
	cmd := exec.Command("time", "-o", "peak", "-f", "%M", "bash", "-o", "pipefail", "-c", command)
	var stderr bytes.Buffer
	cmd.Dir = b.dir
	cmd.Stdout = out
	cmd.Stderr = &stderr
	cmd.Env = append(os.Environ(), "IN="+in.path)
	start := time.Now()
	if err := cmd.Run(); err != nil {
		return sample{}, fmt.Errorf("%s: %w\n%s", command, err, &stderr)
	}
	seconds := time.Since(start).Seconds()
	peak, err := os.ReadFile(filepath.Join(b.dir, "peak"))
	if err != nil {
		return sample{}, err
	}
	kibibytes, err := strconv.ParseFloat(strings.TrimSpace(string(peak)), 64)
	return sample{seconds, kibibytes / 1024}, err
}

// compare runs the commands in turn, round after round, so that all meet the same
// machine. It returns the median time and the greatest memory of each.
func (b *bench) compare(in *input, commands ...string) ([]sample, error) {
	times := make([][]float64, len(commands))
	results := make([]sample, len(commands))
	for range b.rounds {
		for i, command := range commands {
			s, err := b.run(command, in, nil)
			if err != nil {
				return nil, err
			}
			times[i] = append(times[i], s.seconds)
			results[i].mebibytes = max(results[i].mebibytes, s.mebibytes)
		}
	}
	for i := range results {
		slices.Sort(times[i])
		results[i].seconds = times[i][b.rounds/2]
	}
	return results, nil
}

func (in *input) megabytesPerSecond(s sample) float64 { return float64(in.bytes) / 1e6 / s.seconds }
