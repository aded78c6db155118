package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/evmap/evmap/pkg/engine"
	"github.com/evmap/evmap/pkg/fileio"
	"github.com/evmap/evmap/pkg/internal/database"
)

// conversion is the main command.
type conversion struct {
	mappingFlags
	streams Streams

	output, outDir, rejects string
	appends, quiet, stats   bool
	onError, colour         choice
	jobs                    int
}

func newConvertCommand(streams Streams) *cobra.Command {
	c := &conversion{streams: streams, colour: newColourFlag(), onError: choice{"continue", []string{"continue", "stop", "ignore"}}}
	cmd := &cobra.Command{
		Use:   "evmap [-m MAPPING]... [flags] [INPUT...]",
		Short: "Map events between JSON, XML, CSV, key-value and text",
		Args:  cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 && isTerminal(streams.In) {
				fmt.Fprint(streams.Err, shortHelp(cmd))
				return exitUsage
			}
			return c.run(cmd.Context(), args)
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	c.addMappingFlag(flags)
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
	flags.Var(&c.colour, "color", "`WHEN` to use colour: auto, always or never")
	c.addDialectFlags(flags)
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
	options.StopOnError, options.Jobs, options.Live = c.onError.value == "stop", c.jobs, c.appends
	program, mappings, err := c.compile(options)
	messages := c.streams
	messages.Err = c.messagesTo(c.streams.Err)
	if err != nil {
		printError(messages.Err, err)
		return exitUsage
	}
	if !c.quiet {
		printWarnings(messages, mappings)
		c.warnOfIdleOptions(messages.Err, program, destination != nil)
	}
	inputs, err := listInputs(ctx, args, c.streams.In, program.InputOptions())
	if err != nil {
		return err
	}
	if err := cmp.Or(c.checkInputs(args, program), c.checkAppend(program)); err != nil {
		return err
	}
	targets, err := c.targets(inputs, program)
	if err == nil && destination != nil {
		err = c.checkOverlap(destination, inputs, program)
	}
	if err != nil {
		return err
	}
	return c.execute(ctx, program, inputs, targets, destination)
}

// messagesTo returns w, which leads to standard error, with colour if that gets any.
func (c *conversion) messagesTo(w io.Writer) io.Writer {
	if isColoured(c.colour.value, c.streams.Err) {
		return colouredMessages(w)
	}
	return w
}

// execute runs a conversion that has passed all checks.
func (c *conversion) execute(ctx context.Context, program *engine.Program, inputs []input, targets []string, destination *database.Destination) error {
	// Without a file to clean up or to finish, a signal can end the process as usual.
	if c.output != "" && !fileio.IsDirect(c.output) || c.outDir != "" {
		var stop func()
		ctx, stop = catchSignals(ctx)
		defer stop()
	}

	stderr := c.streams.Err
	if toScreen := c.output == "" && c.outDir == "" && isTerminal(c.streams.Out); !toScreen && !c.quiet && isTerminal(c.streams.Err) {
		progress := startProgress(c.streams.Err, inputs)
		defer progress.stop()
		stderr = progress
	}
	log, err := newRunLog(c, c.messagesTo(stderr))
	if err != nil {
		printf(stderr, "%v", blame(c.rejects, err))
		return exitFailed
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
	return log.finish(ctx, stats, err)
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

// convert runs the program into the named file, or into standard output.
func (c *conversion) convert(ctx context.Context, program *engine.Program, inputs []engine.Input, name string, reporter engine.Reporter) (engine.Stats, error) {
	if name == "" {
		if file, ok := c.streams.Out.(*os.File); ok {
			fileio.WidenPipe(file)
		}
		out := c.streams.Out
		if isColoured(c.colour.value, out) {
			out = colouredOutput(out, program)
		}
		stats, err := program.Run(ctx, inputs, out, reporter)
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
