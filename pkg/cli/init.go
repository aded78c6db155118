package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/evmap/evmap/pkg/engine"
	"github.com/evmap/evmap/pkg/internal/database"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/text/message"
	"github.com/evmap/evmap/pkg/internal/tool/draft"
	"github.com/evmap/evmap/pkg/internal/tool/sample"
	"github.com/evmap/evmap/pkg/mapping"
)

func newInitCommand(streams Streams) *cobra.Command {
	var flags mappingFlags
	var like string
	cmd := &cobra.Command{
		Use:   "init [INPUT...] [--like EXAMPLE]",
		Short: "Draft a mapping from a sample, and an example of the output",
		Long: `Print a mapping that runs as it is. It copies every field of the input, or with
--like gives output like an example: its fields, found in the input by their
values or names, and its layout. A TODO comment marks each doubt.`,
		Example: `evmap init orders.xml > orders.yaml
evmap init orders.xml --like wanted.csv > orders.yaml
evmap init orders.xml --like sqlite:shop.db -O table=orders`,
		RunE: func(cmd *cobra.Command, args []string) error {
			return runInit(cmd.Context(), &flags, like, args, streams)
		},
	}
	cmd.Flags().StringVar(&like, "like", "", "an `EXAMPLE` of the wanted output: a file, or a database with -O table")
	flags.addSurveyFlags(cmd.Flags())
	return cmd
}

func runInit(ctx context.Context, flags *mappingFlags, like string, args []string, streams Streams) error {
	if like == "-" && (len(args) == 0 || args[0] == "-") {
		return errors.New("standard input cannot be both the input and the example")
	}
	survey, output, err := flags.survey(ctx, args, streams)
	if err != nil {
		return err
	}
	var result draft.Draft
	if like == "" {
		result, err = survey.Copy(ctx, output)
	} else {
		var example *draft.Example
		if example, err = readExample(ctx, survey, like, output, streams); err == nil {
			result, err = survey.Like(ctx, example, output)
		}
	}
	if err != nil {
		return failedInput(streams, err)
	}
	if err := printReference(streams, result.Text); err != nil {
		return err
	}
	if result.Doubts > 0 {
		printf(streams.Err, "note: the draft has %s to look at", message.Counted(result.Doubts, "TODO"))
	}
	return nil
}

func readExample(ctx context.Context, survey *draft.Survey, name string, output mapping.Settings, streams Streams) (*draft.Example, error) {
	if database.IsURL(name) {
		table, ok := output.Get("table")
		if !ok {
			return nil, errors.New("name the table with -O table=NAME")
		}
		columns, err := tableColumns(ctx, name, mapping.Settings{table}, streams)
		if err != nil {
			return nil, err
		}
		rows, err := tableRows(ctx, name, mapping.Settings{table})
		if err != nil { // an account may be allowed to insert and no more
			printf(streams.Err, "note: the rows cannot be read, so only names count: %v", err)
		}
		return draft.TableExample(table.Value, columns, rows), nil
	}
	// The example is in the encoding that the output is to have.
	var options engine.Options
	if encoding, ok := output.Get("encoding"); ok {
		options.Input = mapping.Settings{encoding}
	}
	program, err := engine.Compile(nil, options)
	if err != nil {
		return nil, err
	}
	from, err := takeSample(ctx, program, []string{name}, streams)
	if err != nil {
		return nil, err
	}
	return survey.ReadExample(ctx, from, output)
}

func tableRows(ctx context.Context, url string, settings mapping.Settings) (*draft.Survey, error) {
	program, err := engine.Compile(nil, engine.Options{Input: settings})
	if err != nil {
		return nil, err
	}
	from, err := takeSample(ctx, program, []string{url}, Streams{})
	if err != nil {
		return nil, err
	}
	return draft.Read(ctx, from, draft.Options{})
}

func tableColumns(ctx context.Context, url string, settings mapping.Settings, streams Streams) ([]draft.Column, error) {
	source, err := database.NewSource(url, format.Options{Settings: settings})
	if err != nil {
		return nil, err
	}
	found, err := source.Columns(ctx)
	if err != nil {
		printf(streams.Err, "%v", err)
		return nil, exitFailed
	}
	columns := make([]draft.Column, len(found))
	for i, c := range found {
		columns[i] = draft.Column{Name: c.Name, Type: draftType(c.Type), Automatic: c.Automatic}
	}
	return columns, nil
}

// addSurveyFlags adds the flags of the commands that look at a sample without a mapping.
func (f *mappingFlags) addSurveyFlags(flags *pflag.FlagSet) {
	flags.SortFlags = false
	flags.StringVar(&f.each, "each", "", "make an event of each match of `PATH`")
	f.addInputFlags(flags)
	f.addOutputFlags(flags)
}

// survey reads a sample of the inputs, and also returns the output settings of the flags.
func (f *mappingFlags) survey(ctx context.Context, args []string, streams Streams) (*draft.Survey, mapping.Settings, error) {
	// Whether the output settings are enough is only known once there is a draft.
	program, _, err := f.compile(engine.Options{For: noOutput{}})
	if err != nil {
		return nil, nil, err
	}
	if len(args) == 0 && isTerminal(streams.In) {
		return nil, nil, errors.New("name an input, or pipe one in")
	}
	from, err := takeSample(ctx, program, args, streams)
	if err != nil {
		return nil, nil, failedInput(streams, err)
	}
	options := draft.Options{Input: program.InputOptions().Settings, MaxEventSize: int(f.maxEventSize)}
	if f.each != "" {
		options.Each = new(flagText("--each", f.each))
	}
	survey, err := draft.Read(ctx, from, options)
	if err != nil {
		return nil, nil, failedInput(streams, err)
	}
	warnOfRejects(streams, survey)
	return survey, program.OutputOptions().Settings, nil
}

// noOutput is the destination of a program that is never run, and so finds no fault with its output.
type noOutput struct{ engine.Destination }

func (noOutput) Check(format.Output) error { return nil }

func takeSample(ctx context.Context, program *engine.Program, args []string, streams Streams) (*sample.Sample, error) {
	inputs, err := listInputs(args, streams.In, program.InputOptions())
	if err != nil {
		return nil, err
	}
	return sample.Take(ctx, program, engineInputs(inputs))
}
