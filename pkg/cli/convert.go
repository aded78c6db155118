package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/evmap/evmap/pkg/engine"
	"github.com/evmap/evmap/pkg/fileio"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/formats"
	"github.com/evmap/evmap/pkg/mapping"
)

// conversion is the main command.
type conversion struct {
	mappingFlags
	streams Streams

	outputs                       []string
	outDir, rejects               string
	appends, quiet, stats, strict bool
	onError, colour               choice
	jobs                          int

	// A fixture sets these.
	outputLike string // the file whose extension gives the format in place of that of -o
	openFile   func(name string, flags int, mode fs.FileMode) (*os.File, error)

	program *engine.Program // once it has compiled
}

// work is what a conversion has been checked to do.
type work struct {
	program  *engine.Program
	mappings []*mapping.Mapping
	warnings []string // besides those of the mappings
	inputs   []input
	folder   *outFolder  // nil without --out-dir
	targets  []string    // under --out-dir, the file of each input
	outputs  []*output   // unless there are targets
	guard    *routeGuard // nil unless files are named during the run
}

func newConversion(streams Streams) *conversion {
	return &conversion{
		streams:  streams,
		openFile: os.OpenFile,
		colour:   choice{"auto", []string{"auto", "always", "never"}},
		onError:  choice{"continue", []string{"continue", "stop", "ignore"}},
	}
}

func (c *conversion) command(table formats.Table) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "evmap [-m MAPPING]... [flags] [INPUT...]",
		Short: "Map events between JSON, XML, CSV, other formats and databases",
		Args:  cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 && isTerminal(c.streams.In) {
				fmt.Fprint(c.streams.Err, shortHelp(cmd))
				return exitUsage
			}
			return c.run(cmd.Context(), args)
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	c.addMappingFlag(flags)
	c.addInputFlags(flags, table)
	c.addOutputFlags(flags, table)
	c.addStepFlags(flags)
	flags.StringArrayVarP(&c.outputs, "output", "o", nil,
		"write to `FILE` or a database if all goes well; repeat it, or name files as in 'out/{{ type }}.csv'")
	flags.BoolVar(&c.appends, "append", false, "add to the output as events come, for live streams")
	flags.StringVar(&c.outDir, "out-dir", "", "write one file into `DIR` for each input")
	flags.Var(&c.onError, "on-error", "the `ACTION` on a bad event: continue, stop or ignore")
	flags.StringVar(&c.rejects, "rejects", "", "keep bad events in `FILE`, as JSON lines")
	flags.BoolVar(&c.strict, "strict", false, "fail at any warning, and publish nothing")
	flags.IntVarP(&c.jobs, "jobs", "j", 0, "use at most `N` workers; the default is one for each core")
	flags.BoolVar(&c.stats, "stats", false, "print counts and speed at the end")
	flags.BoolVarP(&c.quiet, "quiet", "q", false, "print no warnings and no progress")
	flags.Var(&c.colour, "color", "`WHEN` to use colour: auto, always or never")
	c.addDialectFlags(flags)
	return cmd
}

func (c *conversion) run(ctx context.Context, args []string) error {
	c.settleOutputs()
	if err := c.checkFlags(); err != nil {
		return err
	}
	if !c.writesOnlyStdout() {
		defer surviveClosedPipes()()
	}
	w, err := c.compileWork()
	if err != nil {
		return err
	}
	listed, err := listInputs(args, c.streams.In, w.program.InputOptions().Options)
	if err != nil {
		return err
	}
	w.inputs = listed.inputs
	w.warnings = append(w.warnings, listed.warnings...)
	if err := c.checkWork(w, args); err != nil {
		return err
	}
	if err := c.reportWarnings(w); err != nil {
		return err
	}
	return c.execute(ctx, w)
}

// reportWarnings prints those that are known before any input is read.
func (c *conversion) reportWarnings(w *work) error {
	if c.quiet && !c.strict {
		return nil
	}
	messages := c.messagesTo(c.streams.Err)
	count := printWarnings(messages, w.mappings) + len(w.warnings)
	for _, warning := range w.warnings {
		printf(messages, "warning: %s", warning)
	}
	if c.strict && count > 0 {
		printf(messages, "%v", errStrict)
		return exitRejected
	}
	return nil
}

// compileWork returns the program with its destination, and prints the faults of the two.
func (c *conversion) compileWork() (*work, error) {
	w := new(work)
	if err := c.listOutputs(w); err != nil {
		return nil, err
	}
	options := engine.Options{For: w.destinations(), StopOnError: c.stopsOnError(), Jobs: c.jobs}
	if len(w.outputs) == 1 {
		options.DefaultFormat = formats.All().Writable().OfFile(cmp.Or(w.outputs[0].likeFile, c.outputLike))
	}
	program, mappings, err := c.compile(options)
	if err != nil {
		printError(c.messagesTo(c.streams.Err), err)
		return nil, exitUsage
	}
	w.program = program
	w.mappings = mappings
	w.warnings = c.idleOptions(w)
	c.program = program
	for _, o := range w.outputs {
		if o.arg == standardOutput {
			o.Destination = engine.ToWriter(c.stdout(program))
		}
	}
	return w, nil
}

func (c *conversion) stopsOnError() bool     { return c.onError.value == "stop" }
func (c *conversion) writesOnlyStdout() bool { return len(c.outputs) == 0 && c.outDir == "" }
func (c *conversion) writesScreen() bool     { return c.writesStdout() && isTerminal(c.streams.Out) }

func (c *conversion) writesStdout() bool {
	return c.writesOnlyStdout() || slices.Contains(c.outputs, standardOutput)
}

func outputFormatOf(program *engine.Program) format.Format {
	f, _ := formats.All().Named(program.OutputFormat())
	return f
}

// stdout returns standard output, with colour if that gets any.
func (c *conversion) stdout(program *engine.Program) io.Writer {
	out := c.streams.Out
	if file, ok := out.(*os.File); ok {
		fileio.WidenPipe(file)
	}
	if isColoured(c.colour.value, out) {
		return colouredOutput(out, program)
	}
	return out
}

// messagesTo returns w, which leads to standard error, with colour if that gets any.
func (c *conversion) messagesTo(w io.Writer) io.Writer {
	if isColoured(c.colour.value, c.streams.Err) {
		return colouredMessages(w)
	}
	return w
}

// execute runs a conversion that has passed all checks.
func (c *conversion) execute(ctx context.Context, w *work) error {
	// Without a file to clean up or a transaction to end, a signal can end the process as usual.
	writesDevice := len(c.outputs) == 1 && fileio.IsDirect(c.outputs[0])
	writesFile := !c.writesOnlyStdout() && !writesDevice
	if writesFile || w.program.OutputFormat() == "sql" {
		var release func()
		ctx, release = catchSignals(ctx)
		defer release()
	}

	stderr := c.streams.Err
	if !c.quiet && isTerminal(stderr) && !c.writesScreen() {
		progress := startProgress(stderr, w.inputs)
		defer progress.stop()
		stderr = progress
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	log, err := newRunLog(c, c.messagesTo(stderr), stop)
	if err != nil {
		printf(stderr, "%v", fileio.Blame(c.rejects, err))
		return exitFailed
	}
	reporter := c.watchFormats(log.reporter(), len(w.inputs))
	if c.outDir != "" {
		stats, err := c.convertEach(ctx, w, reporter)
		return log.finish(ctx, stats, err)
	}
	stats, err := w.program.RunTo(ctx, engineInputs(w.inputs), w.destinations(), reporter)
	return log.finish(ctx, stats, w.blameOutput(err))
}
