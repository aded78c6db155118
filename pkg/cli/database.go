package cli

import (
	"errors"
	"fmt"
	"os"

	"github.com/evmap/evmap/pkg/engine"
	"github.com/evmap/evmap/pkg/internal/database"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/route"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// databaseInput returns the input that reads the rows of the table or query that options name.
func databaseInput(url string, options format.Options) (input, error) {
	source, err := database.NewSource(url, options)
	if err != nil {
		return input{}, err
	}
	in := input{database: source, Input: engine.Input{Name: source.Name, Batches: source.Open}}
	if info, err := os.Stat(source.File); err == nil {
		in = in.behind(info)
	}
	return in, nil
}

// tableOutput returns the database that an -o names.
func (c *conversion) tableOutput(url string) (*output, error) {
	address, err := database.ParseURL(url)
	switch {
	case err != nil:
		return nil, err
	case route.HasPlaceholders(address.Name):
		return nil, fmt.Errorf("%s: the URL of a database takes no placeholders", address.Name)
	case len(c.outputs) == 1 && c.to.value != "" && c.to.value != "sql":
		return nil, fmt.Errorf("%s takes rows, not %s; leave out --to", address.Name, c.to.value)
	}
	table := &database.Destination{Address: address, Live: c.appends}
	return &output{Destination: table, arg: url, name: table.Name, table: table}, nil
}

// checkOverlap refuses a database that is also read, unless what is read is another table of it.
func (c *conversion) checkOverlap(o *output, inputs []input, program *engine.Program) error {
	d := o.table
	if c.rejects != "" && d.File != "" && isSamePath(c.rejects, d.File) {
		return errors.New("--rejects and -o name the same file")
	}
	table := program.OutputOptions().Text("table", "")
	written := newFileSet(d.File)
	for _, in := range inputs {
		_, sameFile := written.find(in)
		if in.database == nil {
			if sameFile {
				return fmt.Errorf("%s is both an input and an output", d.File)
			}
			continue
		}
		sameDatabase := sameFile || o.arg == in.database.URL
		if sameDatabase && in.database.Table == table {
			return fmt.Errorf("the table %s of %s is both an input and an output", message.Quote(table), d.Name)
		}
		d.Expect(in.Name)
	}
	return nil
}
