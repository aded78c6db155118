package database

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format/sql"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// inserter passes fitted rows to loaders, inside a transaction that it begins when the first row comes.
type inserter struct {
	conn    connection
	table   string
	columns []Column
	begun   bool

	decoder sql.Decoder
	loader  loader    // nil if none is running
	loaded  []*Column // the columns that loaders fill
	places  []int     // among those, of each cell of the decoder's row
	cells   []value.Value
}

func (in *inserter) insert(ctx context.Context, block string) error {
	for row := range in.decoder.Rows(block) {
		if row.Renamed {
			if err := in.rename(row.Names); err != nil {
				return err
			}
		}
		if in.loader == nil {
			if err := in.start(ctx); err != nil {
				return err
			}
		}
		for i, place := range in.places {
			in.cells[place] = row.Cells[i]
		}
		if err := in.loader.add(in.cells); err != nil {
			return err
		}
	}
	return nil
}

// rename prepares for rows with other fields. Leaving a column out is the same as
// giving it null unless it is automatic, so one loader can serve most kinds of row.
func (in *inserter) rename(names []string) error {
	given, err := in.find(names)
	if err != nil {
		return err
	}
	loaded := slices.DeleteFunc(slices.Clone(in.loaded), func(c *Column) bool { return c.Automatic && !slices.Contains(given, c) })
	in.places = in.places[:0]
	for _, column := range given {
		if !slices.Contains(loaded, column) {
			loaded = append(loaded, column)
		}
		in.places = append(in.places, slices.Index(loaded, column))
	}
	if !slices.Equal(loaded, in.loaded) {
		in.loaded, in.cells = loaded, make([]value.Value, len(loaded))
		return in.end()
	}
	clear(in.cells)
	return nil
}

func (in *inserter) find(names []string) ([]*Column, error) {
	found := make([]*Column, len(names))
	for i, name := range names {
		if found[i] = findColumn(in.columns, name); found[i] == nil {
			var known []string
			for _, column := range in.columns {
				known = append(known, column.Name)
			}
			return nil, fmt.Errorf("the table %s has no column %s%s", message.Quote(in.table), message.Quote(name), message.HintOrList(name, known))
		}
		if other := slices.Index(found[:i], found[i]); other >= 0 {
			return nil, fmt.Errorf("the fields %s and %s would go to the same column", message.Quote(names[other]), message.Quote(name))
		}
	}
	return found, nil
}

func (in *inserter) start(ctx context.Context) error {
	if !in.begun {
		if err := in.conn.begin(ctx); err != nil {
			return err
		}
		in.begun = true
	}
	loader, err := in.conn.load(ctx, in.table, in.loaded)
	if err == nil {
		in.loader = loader
	}
	return err
}

func (in *inserter) end() error {
	if in.loader == nil {
		return nil
	}
	loader := in.loader
	in.loader = nil
	return loader.end()
}

func (in *inserter) commit(ctx context.Context) error {
	if err := cmp.Or(in.end(), ctx.Err()); err != nil || !in.begun {
		return err
	}
	in.begun = false
	return in.conn.commit(context.WithoutCancel(ctx)) // or an interrupt would leave its outcome unknown
}

// abandon frees the connection to be closed.
func (in *inserter) abandon() {
	_ = in.end() // whatever it inserts is rolled back
}
