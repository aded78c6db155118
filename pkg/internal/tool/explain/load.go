package explain

import (
	"context"
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/engine"
	"github.com/evmap/evmap/pkg/internal/tool/sample"
	"github.com/evmap/evmap/pkg/mapping"
)

// endOfKeyCheck ends the statement that a script has before those of its rows.
const endOfKeyCheck = " DO NOTHING;\n"

// Load returns lines that show the options of a load with a key, and what
// the first event that is written does to its row. There are none without a key.
func Load(
	ctx context.Context, mappings []*mapping.Mapping, options engine.Options, from *sample.Sample,
) ([]string, error) {
	last := *mappings[len(mappings)-1]
	if _, isKeyed := last.Output.Get("key"); !isKeyed {
		return nil, nil
	}
	var lines []string
	settings := mapping.Settings{
		{Key: "format", Value: "sql"}, {Key: "dialect", Value: "sqlite"}, {Key: "table", Value: "t"},
	}
	for _, name := range []string{"key", "existing", "delete"} {
		if setting, ok := last.Output.Get(name); ok {
			lines = append(lines, name+": "+setting.Value)
			settings = append(settings, setting)
		}
	}
	last.Output = settings
	script, err := firstAsSQL(ctx, append(slices.Clone(mappings[:len(mappings)-1]), &last), options, from)
	_, statement, _ := strings.Cut(script, endOfKeyCheck)
	switch verb, _, _ := strings.Cut(statement, " "); verb {
	case "DELETE":
		lines = append(lines, "The event deletes its row.")
	case "UPDATE", "INSERT":
		lines = append(lines, "The event stores its row.")
	}
	return lines, err
}

// firstAsSQL returns the script for the first event, unless that is rejected. SQL text decides as a database does.
func firstAsSQL(
	ctx context.Context, mappings []*mapping.Mapping, options engine.Options, from *sample.Sample,
) (string, error) {
	options.StopOnError = true
	options.Limit = 1
	program, err := engine.Compile(mappings, options)
	if err != nil {
		return "", err
	}
	var script strings.Builder
	_, err = from.Run(ctx, program, &script)
	return script.String(), err
}
