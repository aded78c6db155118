package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/evmap/evmap/pkg/engine"
	"github.com/evmap/evmap/pkg/fileio"
)

// conversion is the main command.
type conversion struct {
	mappingFlags
	streams Streams

	output, outDir, rejects string
	appends, quiet, stats   bool
	onError                 choice
	jobs                    int
}

func newConvertCommand(streams Streams) *cobra.Command {
	c := &conversion{streams: streams, onError: choice{"continue", []string{"continue", "stop", "ignore"}}}
	cmd := &cobra.Command{
		Use:   "evmap [-m MAPPING]... [flags] [INPUT...]",
		Short: "Map events between JSON, XML, CSV, key-value and text",
		Args:  cobra.ArbitraryArgs,
		RunE:  func(cmd *cobra.Command, args []string) error { return c.run(cmd.Context(), args) },
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	c.addFileFlags(flags)
	c.addInputFlags(flags)
	c.addOutputFlags(flags)
	c.addStepFlags(flags)
	flags.StringVarP(&c.output, "output", "o", "", "write to `FILE` or a database, which is changed only if all goes well")
	flags.BoolVar(&c.appends, "append", false, "add to the output as events come, for live streams")
	flags.StringVar(&c.outDir, "out-dir", "", "write one file into `DIR` for each input")
	flags.Var(&c.onError, "on-error", "the `ACTION` on a bad event: continue, stop or ignore")
	flags.StringVar(&c.rejects, "rejects", "", "keep bad events in `FILE`, as JSON lines")
	flags.IntVarP(&c.jobs, "jobs", "j", 0, "use at most `N` workers; the default is one for each core")
	flags.BoolVar(&c.stats, "stats", false, "print counts and speed at the end")
	flags.BoolVarP(&c.quiet, "quiet", "q", false, "print no warnings and no progress")
	return cmd
}

func (c *conversion) run(ctx context.Context, args []string) error {
	if c.output == "-" {
		c.output = ""
	}
	if err := c.checkFlags(); err != nil {
		return err
	}
	options, destination, err := c.outputOptions()
	if err != nil {
		return err
	}
	options.StopOnError, options.Jobs = c.onError.value == "stop", c.jobs
	program, mappings, err := c.compile(options)
	if err != nil {
		return err
	}
	if !c.quiet {
		printWarnings(c.streams, mappings)
	}
	inputs, err := listInputs(ctx, args, c.streams.In, program.InputOptions())
	if err != nil {
		return err
	}
	targets, err := c.targets(inputs, program)
	if err == nil && destination != nil {
		err = c.checkOverlap(destination, inputs, program)
	}
	if err != nil {
		return err
	}
	if c.output != "" || c.outDir != "" {
		// Without a file to clean up or to finish, a signal can end the process as usual.
		var stop func()
		ctx, stop = signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
		defer stop()
		context.AfterFunc(ctx, stop) // so that a second signal does
	}

	log, err := newRunLog(c)
	if err != nil {
		return c.failure(c.rejects, err)
	}
	var stats engine.Stats
	switch {
	case destination != nil:
		stats, err = loadTable(ctx, program, engineInputs(inputs), destination, log.reporter())
	case c.outDir != "":
		stats, err = c.convertEach(ctx, program, inputs, targets, log)
	default:
		stats, err = c.convert(ctx, program, engineInputs(inputs), c.output, log.reporter())
	}
	return log.finish(stats, err)
}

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
	read := newFileSet(inputs)
	for _, name := range c.files {
		if info, err := os.Stat(name); err == nil && info.Mode().IsRegular() {
			read.add(info)
		}
	}
	var targets []string
	if c.outDir != "" {
		var err error
		if targets, err = targetsIn(c.outDir, inputs, program.OutputFormat().Extension); err != nil {
			return nil, err
		}
	} else if c.output == "" && read.has(regularFile(c.streams.Out)) {
		return nil, errors.New("standard output is also an input")
	}
	for _, name := range append([]string{c.output, c.rejects}, targets...) {
		if name != "" && read.hasNamed(name) {
			return nil, fmt.Errorf("%s is both an input and an output", name)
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

// outputError is a failure to write a file.
type outputError struct {
	name string
	err  error
}

func (e *outputError) Error() string { return e.name + ": " + fileio.Cause(e.err).Error() }
func (e *outputError) Unwrap() error { return e.err }

// blame names the file in an error that does not have one yet.
func blame(name string, err error) error {
	if _, named := errors.AsType[*outputError](err); err == nil || named {
		return err
	}
	return &outputError{name, err}
}

func (c *conversion) failure(name string, err error) error {
	printf(c.streams.Err, "%v", blame(name, err))
	return exitFailed
}

// convert runs the program into the named file, or into standard output.
func (c *conversion) convert(ctx context.Context, program *engine.Program, inputs []engine.Input, name string, reporter engine.Reporter) (engine.Stats, error) {
	if name == "" {
		if file, ok := c.streams.Out.(*os.File); ok {
			fileio.WidenPipe(file)
		}
		stats, err := program.Run(ctx, inputs, c.streams.Out, reporter)
		return stats, blame("stdout", err)
	}
	file, w, err := c.openOutput(name, program)
	if err != nil {
		return engine.Stats{}, blame(name, err)
	}
	if idle := reporter.Idle; idle != nil && file.HoldsBack() {
		reporter.Idle = func(held string) {
			idle(cmp.Or(held, name+" is written when the input ends; add --append to write events as they come"))
		}
	}
	stats, err := program.Run(ctx, inputs, w, reporter)
	if err != nil || !stats.Complete() {
		return stats, blame(name, cmp.Or(err, file.Discard()))
	}
	return stats, blame(name, file.Commit())
}
