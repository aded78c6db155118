package cli

import (
	"context"
	"errors"

	"github.com/spf13/pflag"

	"github.com/evmap/evmap/pkg/engine"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/formats"
	"github.com/evmap/evmap/pkg/internal/tool/draft"
	"github.com/evmap/evmap/pkg/internal/tool/sample"
	"github.com/evmap/evmap/pkg/mapping"
)

// addSurveyFlags adds the flags of the commands that look at a sample without a mapping.
func (f *mappingFlags) addSurveyFlags(flags *pflag.FlagSet, table formats.Table) {
	flags.SortFlags = false
	flags.StringVar(&f.each, "each", "", "make an event of each match of `PATH`")
	f.addInputFlags(flags, table)
	f.addOutputFlags(flags, table)
}

// surveyed is what has been found in a sample, with what the flags say of the output.
type surveyed struct {
	survey  *draft.Survey
	output  mapping.Settings
	streams Streams
}

// survey reads a sample of the inputs.
func (f *mappingFlags) survey(ctx context.Context, args []string, streams Streams) (*surveyed, error) {
	// Whether the output settings are enough is only known once there is a draft.
	program, _, err := f.compile(engine.Options{For: []engine.Destination{noOutput{}}})
	if err != nil {
		return nil, err
	}
	if len(args) == 0 && isTerminal(streams.In) {
		return nil, errors.New("name an input, or pipe one in")
	}
	from, err := takeSample(ctx, program, args, streams)
	if err != nil {
		return nil, failedInput(streams, err)
	}
	options := draft.Options{Input: program.InputOptions().Settings, MaxEventSize: int(f.maxEventSize)}
	if f.each != "" {
		options.Each = new(flagText("--each", f.each))
	}
	survey, err := draft.Read(ctx, from, options)
	if err != nil {
		return nil, failedInput(streams, err)
	}
	warnOfRejects(streams, survey)
	return &surveyed{survey, program.OutputOptions().Settings, streams}, nil
}

// noOutput is the destination of a program that is never run, and so finds no fault with its output.
type noOutput struct{ engine.Destination }

func (noOutput) Check(format.Output) error { return nil }

func takeSample(ctx context.Context, program *engine.Program, args []string, streams Streams) (*sample.Sample, error) {
	listed, err := listInputs(args, streams.In, program.InputOptions().Options)
	if err != nil {
		return nil, err
	}
	return sample.Take(ctx, program, engineInputs(listed.inputs))
}
