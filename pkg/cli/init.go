package cli

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/evmap/evmap/pkg/engine"
	"github.com/evmap/evmap/pkg/internal/database"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/formats"
	"github.com/evmap/evmap/pkg/internal/text/message"
	"github.com/evmap/evmap/pkg/internal/tool/draft"
	"github.com/evmap/evmap/pkg/mapping"
)

func newInitCommand(streams Streams, table formats.Table) *cobra.Command {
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
	flags.addSurveyFlags(cmd.Flags(), table)
	return cmd
}

func runInit(ctx context.Context, flags *mappingFlags, like string, args []string, streams Streams) error {
	if like == "-" && (len(args) == 0 || args[0] == "-") {
		return errors.New("standard input cannot be both the input and the example")
	}
	found, err := flags.survey(ctx, args, streams)
	if err != nil {
		return err
	}
	result, err := found.draft(ctx, like)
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

func (s *surveyed) draft(ctx context.Context, like string) (draft.Draft, error) {
	if like == "" {
		return s.survey.Copy(ctx, s.output)
	}
	read := s.fileExample
	if database.IsURL(like) {
		read = s.tableExample
	}
	example, err := read(ctx, like)
	if err != nil {
		return draft.Draft{}, err
	}
	return s.survey.Like(ctx, example, s.output)
}

func (s *surveyed) tableExample(ctx context.Context, url string) (*draft.Example, error) {
	table, ok := s.output.Get("table")
	if !ok {
		return nil, errors.New("name the table with -O table=NAME")
	}
	columns, err := tableColumns(ctx, url, mapping.Settings{table}, s.streams)
	if err != nil {
		return nil, err
	}
	rows, err := tableRows(ctx, url, mapping.Settings{table})
	if err != nil { // an account may be allowed to insert and no more
		printf(s.streams.Err, "note: the rows cannot be read, so only names count: %v", err)
	}
	return draft.TableExample(table.Value, columns, rows), nil
}

func (s *surveyed) fileExample(ctx context.Context, name string) (*draft.Example, error) {
	// The example is in the encoding that the output is to have.
	var options engine.Options
	if encoding, ok := s.output.Get("encoding"); ok {
		options.Input = mapping.Settings{encoding}
	}
	program, err := engine.Compile(nil, options)
	if err != nil {
		return nil, err
	}
	from, err := takeSample(ctx, program, []string{name}, s.streams)
	if err != nil {
		return nil, err
	}
	return s.survey.ReadExample(ctx, from, s.output)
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
		columns[i] = draft.Column{Name: c.Name, Type: c.Type, Automatic: c.Automatic}
	}
	return columns, nil
}
