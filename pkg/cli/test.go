package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/evmap/evmap/pkg/engine"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/formats"
	"github.com/evmap/evmap/pkg/internal/tool/fixture"
)

func newTestCommand(streams Streams) *cobra.Command {
	var update bool
	var junit string
	cmd := &cobra.Command{
		Use:   "test [DIR...]",
		Short: "Run mappings on fixtures and compare the output",
		Long: "A fixture is a folder with input.* and expected.*, and it runs the nearest mapping.* in or above it. " +
			"A file named args adds flags, and expected-errors.txt has a part of each error that it should give. " +
			"The exit status is 1 if a fixture fails, and 2 if there is none.",
		Example: "# Run every fixture below the current folder\nevmap test\n" +
			"# Accept what the mapping gives now\nevmap test --update orders\n" +
			"# Leave a report for CI\nevmap test --junit report.xml",
		RunE: func(cmd *cobra.Command, folders []string) error {
			if len(folders) == 0 {
				folders = []string{"."}
			}
			fixtures, err := fixture.Find(folders)
			if err != nil {
				return err
			}
			var results fixture.Results
			for _, f := range fixtures {
				result := f.Run(cmd.Context(), runFixture, update)
				results = append(results, result)
				fmt.Fprint(streams.Out, result)
			}
			fmt.Fprintln(streams.Out, results.Summary())
			if junit != "" {
				if err := results.WriteJUnit(junit); err != nil {
					printf(streams.Err, "%v", blame(junit, err))
					return exitFailed
				}
			}
			if results.Count(fixture.Failed) > 0 {
				return exitRejected
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&update, "update", false, "rewrite the expected files with what the fixtures give")
	cmd.Flags().StringVar(&junit, "junit", "", "also write the results to `FILE`, as JUnit XML")
	return cmd
}

// runFixture runs the main command. It moves the process to the fixture's
// folder meanwhile, so fixtures have to run one at a time.
func runFixture(ctx context.Context, command fixture.Command) (outcome fixture.Outcome, err error) {
	home, err := os.Getwd()
	if err == nil {
		err = os.Chdir(command.Dir)
	}
	if err != nil {
		return outcome, err
	}
	defer func() { err = errors.Join(err, os.Chdir(home)) }()

	var stdout, stderr strings.Builder
	streams := Streams{In: strings.NewReader(""), Out: &stdout, Err: &stderr}
	cmd := newConvertCommand(streams)
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error {
		if cmd.Flags().Changed("output") || cmd.Flags().Changed("out-dir") {
			return errors.New("a fixture's output is compared, so its args cannot have -o or --out-dir")
		}
		wanted := formats.All().Writable().OfFile(command.Output)
		written, err := outputFormat(command.Args, wanted)
		if err != nil {
			return err
		}
		outcome.Extension = written.Extension
		needsFlag := written.Name == wanted && wanted != formats.Default().Name && !cmd.Flags().Changed("to")
		if !needsFlag {
			return nil
		}
		outcome.Args = append(outcome.Args, "-t", wanted)
		return cmd.Flags().Set("to", wanted)
	}
	outcome.Args = command.Args
	outcome.Status = execute(ctx, cmd, command.Args, streams)
	outcome.Stdout, outcome.Stderr = stdout.String(), stderr.String()
	return outcome, nil
}

// outputFormat returns the format that a command line writes, given the one to fall back on.
func outputFormat(args []string, fallback string) (format.Format, error) {
	var f mappingFlags
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.ParseErrorsAllowlist.UnknownFlags = true
	f.addFileFlags(flags)
	f.addInputFlags(flags)
	f.addOutputFlags(flags)
	f.addStepFlags(flags)
	if err := flags.Parse(args); err != nil {
		return format.Format{}, err
	}
	program, _, err := f.compile(engine.Options{DefaultFormat: fallback})
	if err != nil {
		return format.Format{}, err
	}
	return outputFormatOf(program), nil
}
