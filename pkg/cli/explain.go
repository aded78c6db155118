package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/evmap/evmap/pkg/engine"
	"github.com/evmap/evmap/pkg/internal/format/formats"
	"github.com/evmap/evmap/pkg/internal/text/message"
	"github.com/evmap/evmap/pkg/internal/tool/explain"
	"github.com/evmap/evmap/pkg/internal/tool/sample"
	"github.com/evmap/evmap/pkg/mapping"
)

func newExplainCommand(streams Streams, table formats.Table) *cobra.Command {
	var flags mappingFlags
	cmd := &cobra.Command{
		Use:   "explain -m MAPPING [INPUT...]",
		Short: "Show where each output field comes from",
		Long: `Show each output field of a mapping, where it comes from, its type, and its
value in the first event of the input. A chain gets a table for each step.`,
		Example: `evmap explain -m orders.yaml orders.xml
evmap explain -m receiver.xml -m publisher.xml`,
		RunE: func(cmd *cobra.Command, args []string) error { return runExplain(cmd.Context(), &flags, args, streams) },
	}
	cmd.Flags().SortFlags = false
	flags.addFileFlags(cmd.Flags())
	flags.addInputFlags(cmd.Flags(), table)
	flags.addStepFlags(cmd.Flags())
	return cmd
}

func runExplain(ctx context.Context, flags *mappingFlags, args []string, streams Streams) error {
	program, mappings, err := flags.compile(engine.Options{})
	if err != nil {
		return err
	}
	if flags.files == nil && len(mappings[0].Steps) == 0 {
		return errors.New("name the mapping to explain with -m")
	}
	printWarnings(streams.Err, mappings)
	from, err := optionalSample(ctx, program, args, streams)
	if err != nil {
		return failedInput(streams, err)
	}
	options := engine.Options{Input: program.InputOptions().Settings, MaxEventSize: int(flags.maxEventSize)}
	steps, err := explain.Steps(ctx, mappings, options, from)
	if err != nil {
		return failedInput(streams, err)
	}
	for i, step := range steps {
		if err := printStep(streams, step, i, len(steps)); err != nil {
			return failedOutput(streams, err)
		}
	}
	if at := slices.IndexFunc(steps, func(step explain.Step) bool { return step.Problem != nil }); at >= 0 {
		printf(streams.Err, "%v", steps[at].Problem)
		return exitRejected
	}
	if err := printLoad(ctx, streams, mappings, options, from); err != nil {
		return err
	}
	if from.Text() != "" && !steps[len(steps)-1].Reached {
		const note = "note: no event near the start of %s gets through, so there are no values to show"
		printf(streams.Err, note, from.Name())
	}
	return nil
}

// printLoad shows the options of a load with a key, and what the first event does to its row.
func printLoad(
	ctx context.Context, streams Streams, mappings []*mapping.Mapping, options engine.Options, from *sample.Sample,
) error {
	lines, err := explain.Load(ctx, mappings, options, from)
	if err != nil {
		return failedInput(streams, err)
	}
	if lines != nil {
		fmt.Fprintln(streams.Out)
	}
	for _, line := range lines {
		fmt.Fprintln(streams.Out, message.Printable(oneLine(line)))
	}
	return nil
}

// optionalSample is takeSample for a command that can do without: with no INPUT,
// standard input only counts if it has something to say at once.
func optionalSample(ctx context.Context, p *engine.Program, args []string, streams Streams) (*sample.Sample, error) {
	if len(args) > 0 {
		return takeSample(ctx, p, args, streams)
	}
	if isTerminal(streams.In) {
		return new(sample.Sample), nil
	}
	soon, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	from, err := takeSample(soon, p, args, streams)
	if err != nil && soon.Err() != nil {
		printf(streams.Err, "note: standard input is silent; give - as INPUT to wait for it")
		return new(sample.Sample), ctx.Err()
	}
	return from, err
}

func printStep(streams Streams, step explain.Step, index, steps int) error {
	heading := step.Clauses
	if steps > 1 {
		title := fmt.Sprintf("Step %d", index+1)
		if step.ID != "" {
			title += " ($" + step.ID + ")"
		}
		if step.Pos.Source != nil {
			title += ", " + step.Pos.String()
		}
		heading = append([]string{title}, heading...)
	}
	if index > 0 {
		fmt.Fprintln(streams.Out)
	}
	for _, line := range heading {
		fmt.Fprintln(streams.Out, message.Printable(oneLine(line)))
	}
	if heading != nil {
		fmt.Fprintln(streams.Out)
	}
	rows := table{{"FIELD", "FROM", "TYPE", ""}}
	if step.Reached {
		rows[0][3] = "VALUE"
	}
	for _, row := range step.Rows {
		rows = append(rows, []string{row.Field, oneLine(row.From), cmp.Or(row.Type, "any"), row.Shown()})
	}
	return rows.writeTo(streams.Out)
}

// oneLine joins the lines of an expression.
func oneLine(text string) string {
	var lines []string
	for line := range strings.Lines(text) {
		lines = append(lines, strings.TrimSpace(line))
	}
	return strings.Join(lines, " ")
}
