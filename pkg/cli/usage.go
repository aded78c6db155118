package cli

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/engine"
	"github.com/evmap/evmap/pkg/internal/format"
)

func (c *conversion) checkFlags() error {
	const mostJobs = 1024
	switch {
	case c.output != "" && c.outDir != "":
		return errors.New("-o and --out-dir cannot be used together")
	case c.appends && c.output == "":
		return errors.New("--append needs -o")
	case c.jobs < 0 || c.jobs > mostJobs:
		return fmt.Errorf("--jobs is a number from 1 to %d", mostJobs)
	}
	return nil
}

// targets returns the output file of each input under --out-dir. It refuses any
// output that would destroy something that is read.
func (c *conversion) targets(inputs []input, program *engine.Program) ([]string, error) {
	var targets []string
	if c.outDir != "" {
		var err error
		if targets, err = targetsIn(c.outDir, inputs, program.OutputFormat().Extension); err != nil {
			return nil, err
		}
	}
	written := newFileSet(append([]string{c.output, c.rejects}, targets...)...)
	if info := regularFile(c.streams.Out); info != nil && c.output == "" && c.outDir == "" {
		if _, found := written.find(input{}.behind(info)); found {
			return nil, errors.New("--rejects and standard output are the same file")
		}
		written.add("standard output", info)
	}
	var mappings []input
	for _, name := range c.files {
		mappings = appendPath(mappings, name, "")
	}
	for _, read := range [][]input{inputs, mappings} {
		for _, in := range read {
			if name, found := written.find(in); found {
				return nil, fmt.Errorf("%s is both an input and an output", name)
			}
		}
	}
	if c.rejects != "" && isSamePath(c.rejects, c.output) {
		return nil, errors.New("--rejects and -o name the same file")
	}
	return targets, nil
}

func isSamePath(a, b string) bool {
	a, _ = filepath.Abs(a)
	b, _ = filepath.Abs(b)
	return a == b && !strings.HasPrefix(a, "/dev/")
}

// checkInputs refuses a mapping that was given without its -m, and would pass for key-value text.
func (c *conversion) checkInputs(args []string, program *engine.Program) error {
	for _, arg := range args {
		if extension := strings.ToLower(filepath.Ext(arg)); (extension == ".yaml" || extension == ".yml") && !program.InputOptions().Has("format") {
			return fmt.Errorf("%s looks like a mapping; write -m %[1]s, or name its format with --from", arg)
		}
	}
	return nil
}

// warnOfIdleOptions points out -I and -O options that mean nothing to the format
// in use. A mapping's own are left alone, since it may serve several formats.
func (c *conversion) warnOfIdleOptions(w io.Writer, program *engine.Program, toDatabase bool) {
	warn := func(flag string, pairs []string, taken []format.Option, name, formatFlag string) {
		for _, pair := range pairs {
			if key, _, _ := strings.Cut(pair, "="); !slices.ContainsFunc(taken, func(o format.Option) bool { return o.Name == key }) {
				printf(w, "warning: %s %s does nothing for %s; %s names another format", flag, key, name, formatFlag)
			}
		}
	}
	if out := program.OutputFormat(); !toDatabase {
		warn("-O", c.outOpts, append(engine.CommonOutputOptions(), out.WriteOptions...), out.Name, "--to")
	}
	for _, in := range engine.InputFormats() {
		if in.Name == c.from.value {
			warn("-I", c.inOpts, append(engine.CommonInputOptions(), in.ReadOptions...), in.Name, "--from")
		}
	}
}
