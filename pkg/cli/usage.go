package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/engine"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/formats"
)

func (c *conversion) checkFlags() error {
	const mostJobs = 1024
	switch {
	case len(c.outputs) > 0 && c.outDir != "":
		return errors.New("-o and --out-dir cannot be used together")
	case c.appends && len(c.outputs) == 0:
		return errors.New("--append needs -o")
	case isCompressed(c.rejects):
		return fmt.Errorf("%s: --rejects is written as events come, and so is never compressed", c.rejects)
	case c.jobs < 0 || c.jobs > mostJobs:
		return fmt.Errorf("--jobs is a number from 1 to %d", mostJobs)
	}
	return nil
}

// checkWork refuses what is surely a mistake, and names the targets of --out-dir.
func (c *conversion) checkWork(w *work, args []string) error {
	if err := c.checkInputNames(w, args); err != nil {
		return err
	}
	output := outputFormatOf(w.program)
	if output.Binary && c.writesScreen() {
		return fmt.Errorf("%s is not text, so it is not written to a terminal; name a file with -o", output.Name)
	}
	if c.outDir != "" {
		var err error
		w.folder = &outFolder{dir: c.outDir, output: output, sources: map[string]string{}}
		w.targets, err = w.folder.targetsOf(w.inputs)
		if err != nil {
			return err
		}
	}
	if err := c.checkOverwriting(w); err != nil {
		return err
	}
	return c.checkOutputs(w)
}

// checkOutputs checks each -o, and makes ready to check the names that events will give.
func (c *conversion) checkOutputs(w *work) error {
	for _, o := range w.outputs {
		var err error
		if o.table != nil {
			err = c.checkOverlap(o, w.inputs, w.program)
		} else {
			err = c.checkOutputName(w, o)
		}
		if err != nil {
			return err
		}
	}
	if w.folder != nil || slices.ContainsFunc(w.outputs, (*output).isRouted) {
		w.guard = c.newRouteGuard(w)
	}
	return checkOutputsApart(w.outputs)
}

const idleOption = "%s %s does nothing for %s; %s names another format"

// idleOptions returns a warning for each -I and -O option that means nothing to the
// format in use. A mapping's own are left alone, since it may serve several formats.
func (c *conversion) idleOptions(w *work) []string {
	if len(c.outOpts)+len(c.inOpts) == 0 && len(w.outputs) <= 1 {
		return nil
	}
	warnings := c.idleOutputOptions(w)
	table := formats.All()
	if in, named := table.Named(c.from.value); named {
		for _, key := range undeclared(c.inOpts, slices.Concat(table.CommonInputOptions(), in.ReadOptions)) {
			warnings = append(warnings, fmt.Sprintf(idleOption, "-I", key, in.Name, "--from"))
		}
	}
	return warnings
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
