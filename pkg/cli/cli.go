// Package cli is evmap's command line: flags, the terminal, files and exit statuses.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/mattn/go-isatty"
	"github.com/spf13/cobra"

	"github.com/evmap/evmap/pkg/internal/format/formats"
	"github.com/evmap/evmap/pkg/internal/text/message"
	"github.com/evmap/evmap/pkg/mapping"
)

// Streams are the standard streams of one command line.
type Streams struct {
	In       io.Reader
	Out, Err io.Writer
}

// exitStatus is an error that has been reported already, and only has to end the command.
type exitStatus int

// The exit statuses besides 0.
const (
	exitRejected exitStatus = 1 // some events were rejected, a fixture failed, or --strict met a warning
	exitUsage    exitStatus = 2 // bad usage or a bad mapping
	exitFailed   exitStatus = 3 // an input or the output failed
)

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// Main runs a command line, without the program's name, and returns its exit status.
func Main(ctx context.Context, args []string, streams Streams) int {
	root := NewCommand(streams)
	if asksForCompletions(args) {
		addCompletions(root)
	}
	return execute(ctx, root, args, streams)
}

// execute runs a command, reports its error and returns the exit status.
func execute(ctx context.Context, cmd *cobra.Command, args []string, streams Streams) int {
	cmd.SilenceErrors = true
	cmd.SilenceUsage = true
	cmd.SetIn(streams.In)
	cmd.SetOut(streams.Out)
	cmd.SetErr(streams.Err)
	cmd.SetFlagErrorFunc(explainFlagError)
	cmd.SetArgs(append([]string{}, args...)) // cobra takes nil for os.Args
	err := cmd.ExecuteContext(ctx)
	if err == nil {
		return 0
	}
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	printError(streams.Err, err)
	if usage, ok := errors.AsType[usageError](err); ok {
		fmt.Fprintf(streams.Err, "    For help, run: %s --help\n", usage.cmd.CommandPath())
	}
	return int(exitUsage)
}

// NewCommand returns the tree of commands, from which the manual is made too.
func NewCommand(streams Streams) *cobra.Command {
	table := formats.All()
	root := newConversion(streams).command(table)
	root.AddCommand(
		newInitCommand(streams, table),
		newFieldsCommand(streams, table),
		newExplainCommand(streams, table),
		newUICommand(streams, table),
		newCheckCommand(streams),
		newTestCommand(streams),
		newMigrateCommand(streams),
		newFunctionsCommand(streams),
		newSchemaCommand(streams),
		newCompletionCommand(streams),
	)
	addVersionFlag(root, streams)
	addHelp(root, streams)
	return root
}

// printError writes an error as one message, or as one for each fault of a mapping.
func printError(w io.Writer, err error) {
	var faults mapping.Diagnostics
	faults.Add(mapping.Pos{}, err)
	for _, fault := range faults {
		fmt.Fprintf(w, "evmap: %s\n", fault)
	}
}

// printf writes a message, with whatever a terminal would act on escaped.
func printf(w io.Writer, format string, args ...any) {
	fmt.Fprintf(w, "evmap: %s\n", message.Printable(fmt.Sprintf(format, args...)))
}

// isTerminal reports whether a stream is one.
func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && (isatty.IsTerminal(file.Fd()) || isatty.IsCygwinTerminal(file.Fd()))
}
