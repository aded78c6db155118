package cli

import (
	"cmp"
	"context"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/evmap/evmap/pkg/engine"
	"github.com/evmap/evmap/pkg/internal/database"
	"github.com/evmap/evmap/pkg/mapping"
)

// asksForTables reports whether the only input is a database, with nothing said of what to read in it.
func (f *mappingFlags) asksForTables(args []string) bool {
	return len(args) == 1 && database.IsURL(args[0]) && len(f.inOpts) == 0
}

// listTables prints the tables and views of a database.
func listTables(ctx context.Context, flags *mappingFlags, url string, streams Streams) error {
	asked, _, err := flags.compile(engine.Options{})
	if err != nil {
		return err
	}
	events, err := readTables(ctx, url)
	if err != nil {
		return failedInput(streams, err)
	}
	if asked.OutputOptions().Settings != nil {
		_, err = asked.Convert(ctx, strings.NewReader(events), streams.Out)
		return failedOutput(streams, err)
	}
	rows := table{{"TABLE", "KIND"}}
	for line := range strings.Lines(events) {
		rows = append(rows, []string{gjson.Get(line, "table").Str, gjson.Get(line, "kind").Str})
	}
	return failedOutput(streams, rows.writeTo(streams.Out))
}

// readTables returns a line of JSON for each table of a database.
func readTables(ctx context.Context, url string) (string, error) {
	address, err := database.ParseURL(url)
	if err != nil {
		return "", err
	}
	query := mapping.Setting{Key: "query", Value: address.TablesQuery()}
	program, err := engine.Compile(nil, engine.Options{Input: mapping.Settings{query}})
	if err != nil {
		return "", err
	}
	tables, err := program.Database(url)
	if err != nil {
		return "", err
	}
	var events strings.Builder
	var failure error
	_, err = program.Run(ctx, []engine.Input{tables}, &events, engine.Reporter{
		Rejected: func(e *engine.InputError) error { return e },
		Failed:   func(e *engine.InputError) { failure = e },
	})
	return events.String(), cmp.Or(err, failure)
}
