package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/evmap/evmap/pkg/engine"
	"github.com/evmap/evmap/pkg/internal/database"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/text/message"
	"github.com/evmap/evmap/pkg/mapping"
)

// databaseInput returns the input that reads the rows of the table or query that options name.
func databaseInput(ctx context.Context, url string, options format.Options) (input, error) {
	source, err := database.NewSource(url, options)
	if err != nil {
		return input{}, err
	}
	in := input{database: source, Input: engine.Input{
		Name: source.Name, Format: "json", Size: engine.Stream,
		Open: func() (io.ReadCloser, error) { return source.Open(ctx), nil },
	}}
	if info, err := os.Stat(source.File); err == nil {
		in = in.behind(info)
	}
	return in, nil
}

// outputOptions returns what -o adds to the options of a program, and the database that it names, if it does.
func (c *conversion) outputOptions() (engine.Options, *database.Destination, error) {
	if !database.IsURL(c.output) {
		return engine.Options{DefaultFormat: engine.FormatOf(c.output, engine.OutputFormats())}, nil, nil
	}
	address, err := database.ParseURL(c.output)
	if err != nil {
		return engine.Options{}, nil, err
	}
	if c.to.value != "" && c.to.value != "sql" {
		return engine.Options{}, nil, fmt.Errorf("%s takes rows, not %s; leave out --to", address.Name, c.to.value)
	}
	destination := &database.Destination{Address: address, Live: c.appends}
	// An encoding that the mapping gives its files is not that of a table.
	return engine.Options{NewWriter: destination.NewWriter, Output: mapping.Settings{{Key: "encoding", Value: "utf-8"}}}, destination, nil
}

// checkOverlap refuses a destination that is also read, unless what is read is another table of it.
func (c *conversion) checkOverlap(d *database.Destination, inputs []input, program *engine.Program) error {
	if c.rejects != "" && d.File != "" && isSamePath(c.rejects, d.File) {
		return errors.New("--rejects and -o name the same file")
	}
	table, written := program.OutputOptions().Text("table", ""), newFileSet(d.File)
	for _, in := range inputs {
		_, sameFile := written.find(in)
		if sameFile && in.database == nil {
			return fmt.Errorf("%s is both an input and an output", d.File)
		}
		if in.database != nil && in.database.Table == table && (sameFile || c.output == in.database.URL) {
			return fmt.Errorf("the table %s of %s is both an input and an output", message.Quote(table), d.Name)
		}
		d.AfterInput = d.AfterInput || sameFile
	}
	return nil
}

// loadTable runs the program into a database.
func loadTable(ctx context.Context, program *engine.Program, inputs []engine.Input, d *database.Destination, reporter engine.Reporter) (stats engine.Stats, err error) {
	running, err := d.Connect(ctx)
	if err == nil {
		stats, err = program.Run(running, inputs, io.Discard, reporter)
		err = cmp.Or(d.Err(), err)
	}
	if err == nil && stats.Complete() && !d.HasTable() && reporter.Note != nil {
		reporter.Note(d.Name + ": no table was made, since no event came to give it columns; --select or a mapping can name them")
	}
	if err != nil && !d.Live {
		err = cmp.Or(ctx.Err(), err) // a driver has its own words for an interrupt
	}
	return stats, blame(d.Name, err)
}
