package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/evmap/evmap/pkg/fileio"
	"github.com/evmap/evmap/pkg/internal/database"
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
					printf(streams.Err, "%v", fileio.Blame(junit, err))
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

// fixtureTime is what now() gives in a fixture, unless its args say otherwise.
func fixtureTime() time.Time { return time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC) }

// runFixture runs the main command. The dialects find and name their files from the
// current folder, so it moves the process to the fixture's, and fixtures run one at a time.
func runFixture(ctx context.Context, command fixture.Command) (outcome fixture.Outcome, err error) {
	home, err := os.Getwd()
	if err == nil {
		err = os.Chdir(command.Folder.Dir())
	}
	if err != nil {
		return outcome, err
	}
	defer func() { err = errors.Join(err, os.Chdir(home)) }()

	var stdout, stderr strings.Builder
	c := newConversion(Streams{In: strings.NewReader(""), Out: &stdout, Err: &stderr})
	c.outputLike = command.Output
	c.openFile = command.Folder.OpenFile
	c.env.alone = true
	c.now.Time = fixtureTime()
	cmd := c.command(formats.All())
	cmd.PreRunE = func(_ *cobra.Command, inputs []string) error { return c.checkFixture(command.Folder, inputs) }

	outcome.Status = execute(ctx, cmd, command.Args, c.streams)
	outcome.Stdout = stdout.String()
	outcome.Stderr = stderr.String()
	outcome.Args = command.Args
	if c.program == nil {
		return outcome, nil
	}
	outcome.Format = outputFormatOf(c.program)
	told := formats.All().Writable().OfFile(command.Output)
	if outcome.Format.Name == told && told != formats.Default().Name && c.to.value == "" {
		outcome.Args = append(outcome.Args, "-t", told)
	}
	return outcome, nil
}

// checkFixture refuses the arguments by which a fixture would write outside its folder.
func (c *conversion) checkFixture(folder fixture.Folder, inputs []string) error {
	if len(c.outputs) > 0 || c.outDir != "" {
		return errors.New("a fixture's output is compared, so its args cannot have -o or --out-dir")
	}
	// Even to read a database, SQLite may write files beside it.
	for _, name := range inputs {
		if !database.IsURL(name) {
			continue
		}
		address, _ := database.ParseURL(name) // the run reports one that is wrong
		if err := folder.Check(cmp.Or(address.File, ".")); err != nil {
			return err
		}
	}
	if c.rejects == "" || c.rejects == os.DevNull {
		return nil
	}
	return folder.Check(c.rejects)
}
