package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/evmap/evmap/pkg/engine"
	"github.com/evmap/evmap/pkg/fileio"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/database"
	"github.com/evmap/evmap/pkg/internal/format/formats"
	"github.com/evmap/evmap/pkg/internal/text/message"
	"github.com/evmap/evmap/pkg/internal/tool/draft"
	"github.com/evmap/evmap/pkg/mapping"
)

func newFieldsCommand(streams Streams, table formats.Table) *cobra.Command {
	var flags mappingFlags
	cmd := &cobra.Command{
		Use:   "fields [INPUT...]",
		Short: "List the paths in a sample of events",
		Long: `List every path in the beginning of the input, or every column of a table, with
its type, how often it occurs and an example. Of a database without a table,
list the tables. With --to, each line of the list is an event.`,
		Example: `evmap fields events.json
evmap fields --each orders.order orders.xml
evmap fields sqlite:shop.db
evmap fields sqlite:shop.db -I table=orders -t json`,
		RunE: func(cmd *cobra.Command, args []string) error { return runFields(cmd.Context(), &flags, args, streams) },
	}
	flags.addSurveyFlags(cmd.Flags(), table)
	return cmd
}

func runFields(ctx context.Context, flags *mappingFlags, args []string, streams Streams) error {
	if flags.asksForTables(args) {
		return listTables(ctx, flags, args[0], streams)
	}
	found, err := flags.survey(ctx, args, streams)
	if err != nil {
		return err
	}
	survey := found.survey
	fields := survey.Fields()
	if len(args) == 1 && database.IsURL(args[0]) {
		columns, err := tableColumns(ctx, args[0], survey.InputSettings(), streams)
		if err != nil {
			return err
		}
		fields = draft.WithColumns(fields, columns)
	}
	if survey.Partial() {
		printf(streams.Err, "note: these are the fields of the beginning of the input")
	}
	if found.output != nil {
		return writeFields(ctx, fields, found.output, streams)
	}
	rows := table{{"PATH", "TYPE", "SEEN", "EXAMPLE"}}
	for _, f := range fields {
		types := slices.Clone(f.Types)
		example := ""
		if at := slices.Index(types, "string"); at >= 0 && f.Fits != "" {
			types[at] += " (" + f.Fits + ")"
		}
		if !f.Example.IsNull() {
			example = new(value.Arena).Describe(f.Example)
		}
		rows = append(rows, []string{f.Path, strings.Join(types, ", "), share(f.Count, f.Of), example})
	}
	return failedOutput(streams, rows.writeTo(streams.Out))
}

// share returns a percentage that is only 0 or 100 if it is exactly that.
func share(count, of int) string {
	switch {
	case of == 0:
		return ""
	case 100*count < of:
		return " <1%"
	}
	return fmt.Sprintf("%3d%%", 100*count/of)
}

// writeFields writes each field as an event.
func writeFields(ctx context.Context, fields []draft.Field, output mapping.Settings, streams Streams) error {
	program, err := engine.Compile(nil, engine.Options{Output: output})
	if err != nil {
		return err
	}
	var a value.Arena
	var lines []byte
	for _, f := range fields {
		a.Reset()
		event := a.Mark()
		a.Push("path", value.NewString(f.Path))
		a.Push("type", value.NewString(f.Types[0]))
		types := a.Mark()
		for _, name := range f.Types {
			a.Push("", value.NewString(name))
		}
		a.Push("types", a.List(types))
		fits := value.NewNull()
		if f.Fits != "" {
			fits = value.NewString(f.Fits)
		}
		a.Push("fits", fits)
		a.Push("count", value.NewNumber(strconv.Itoa(f.Count)))
		a.Push("of", value.NewNumber(strconv.Itoa(f.Of)))
		a.Push("example", f.Example.Present())
		lines = append(a.AppendJSON(lines, a.Object(event)), '\n')
	}
	_, err = program.Convert(ctx, strings.NewReader(string(lines)), streams.Out)
	return failedOutput(streams, err)
}

// failedOutput reports an error in writing to standard output, if there is one.
func failedOutput(streams Streams, err error) error {
	if err == nil || errors.Is(err, syscall.EPIPE) {
		return nil
	}
	printf(streams.Err, "%v", fileio.Blame("stdout", err))
	return exitFailed
}

// failedInput reports an error that is about an input, and returns any other as it is.
func failedInput(streams Streams, err error) error {
	if _, ok := errors.AsType[*engine.InputError](err); ok {
		printf(streams.Err, "%v", err)
		return exitFailed
	}
	return err
}

func warnOfRejects(streams Streams, survey *draft.Survey) {
	if outcome := survey.Outcome; outcome.Rejected > 0 {
		count := message.Counted(outcome.Rejected, "bad event")
		printf(streams.Err, "warning: passed over %s; the first is %v", count, outcome.FirstRejected)
	}
}
