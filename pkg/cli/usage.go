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
	"github.com/evmap/evmap/pkg/internal/format/formats"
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

// checkWork refuses what is surely a mistake, and names the targets of --out-dir.
func (c *conversion) checkWork(w *work, args []string) error {
	if err := checkInputNames(args, w.program); err != nil {
		return err
	}
	output := outputFormatOf(w.program)
	if output.Binary && c.writesScreen() {
		return fmt.Errorf("%s is not text, so it is not written to a terminal; name a file with -o", output.Name)
	}
	if c.outDir != "" {
		var err error
		w.targets, err = targetsIn(c.outDir, w.inputs, output.Extension)
		if err != nil {
			return err
		}
	}
	if err := c.checkOverwriting(w); err != nil || w.table == nil {
		return err
	}
	return c.checkOverlap(w.table, w.inputs, w.program)
}

// checkOverwriting refuses any output that would destroy something that is read, or another output.
func (c *conversion) checkOverwriting(w *work) error {
	written := newFileSet(append([]string{c.output, c.rejects}, w.targets...)...)
	if info := regularFile(c.streams.Out); info != nil && c.writesStdout() {
		if _, found := written.find(input{}.behind(info)); found {
			return errors.New("--rejects and standard output are the same file")
		}
		written.add("standard output", info)
	}
	var mappings []input
	for _, name := range c.files {
		mappings = appendPath(mappings, name, "")
	}
	for _, read := range [][]input{w.inputs, mappings} {
		for _, in := range read {
			if name, found := written.find(in); found {
				return fmt.Errorf("%s is both an input and an output", name)
			}
		}
	}
	if c.rejects != "" && isSamePath(c.rejects, c.output) {
		return errors.New("--rejects and -o name the same file")
	}
	return nil
}

func isSamePath(a, b string) bool {
	a, _ = filepath.Abs(a)
	b, _ = filepath.Abs(b)
	return a == b && !strings.HasPrefix(a, "/dev/")
}

// checkInputNames refuses a mapping that was given without its -m, and would pass for key-value text.
func checkInputNames(args []string, program *engine.Program) error {
	if program.InputOptions().Has("format") {
		return nil
	}
	for _, arg := range args {
		if extension := strings.ToLower(filepath.Ext(arg)); extension == ".yaml" || extension == ".yml" {
			return fmt.Errorf("%s looks like a mapping; write -m %[1]s, or name its format with --from", arg)
		}
	}
	return nil
}

const idleOption = "%s %s does nothing for %s; %s names another format"

// warnOfIdleOptions points out -I and -O options that mean nothing to the format
// in use. A mapping's own are left alone, since it may serve several formats.
func (c *conversion) warnOfIdleOptions(messages io.Writer, w *work) {
	if len(c.outOpts)+len(c.inOpts) == 0 {
		return
	}
	table := formats.All()
	if out, _ := table.Named(w.program.OutputFormat()); w.table == nil {
		for _, key := range undeclared(c.outOpts, slices.Concat(table.CommonOutputOptions(), out.WriteOptions)) {
			printf(messages, "warning: "+idleOption, "-O", key, out.Name, "--to")
		}
	}
	if in, named := table.Named(c.from.value); named {
		for _, key := range undeclared(c.inOpts, slices.Concat(table.CommonInputOptions(), in.ReadOptions)) {
			printf(messages, "warning: "+idleOption, "-I", key, in.Name, "--from")
		}
	}
}

// watchFormats returns a reporter that also points out the -I options that none
// of the inputs takes, once it knows the format of each.
func (c *conversion) watchFormats(r engine.Reporter, inputs int) engine.Reporter {
	if r.Warn == nil || len(c.inOpts) == 0 || c.from.value != "" {
		return r
	}
	table := formats.All()
	taken := table.CommonInputOptions()
	var names []string
	r.Format = func(name string) {
		if !slices.Contains(names, name) {
			f, _ := table.Named(name)
			names = append(names, name)
			taken = append(taken, f.ReadOptions...)
		}
		inputs--
		if inputs > 0 {
			return
		}
		for _, key := range undeclared(c.inOpts, taken) {
			r.Warn(fmt.Sprintf(idleOption, "-I", key, strings.Join(names, " or "), "--from"))
		}
	}
	return r
}

// undeclared returns the keys of those KEY=VALUE pairs that set none of the options.
func undeclared(pairs []string, options []format.Option) []string {
	var keys []string
	for _, pair := range pairs {
		key, _, _ := strings.Cut(pair, "=")
		if _, ok := format.FindOption(options, key); !ok {
			keys = append(keys, key)
		}
	}
	return keys
}
