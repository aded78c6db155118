package database

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format/sql"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// inserter passes fitted rows to loaders, inside a transaction that it begins when the first row comes.
type inserter struct {
	conn    connection
	table   string
	columns []Column
	keyed   *keyedTable // nil if every row is a new one
	begun   bool
	// emptying is the statement for replace, until it has been run. That waits for the
	// first row or a complete input, so that a live run which fails at once removes nothing.
	emptying         string
	complete         bool
	added, committed int64 // rows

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
		if err := in.apply(row.Action); err != nil {
			return err
		}
		in.added++
	}
	return nil
}

func (in *inserter) apply(action sql.Action) error {
	if action == sql.Delete {
		return in.loader.(keyedLoader).delete(in.cells)
	}
	return in.loader.add(in.cells)
}

// useKey has rows find the stored ones by the target's key.
func (in *inserter) useKey(ctx context.Context, target *sql.Target) error {
	rules, err := in.conn.constraints(ctx, in.table)
	if err != nil {
		return err
	}
	in.keyed, err = newKeyedTable(target, in.columns, rules)
	if err != nil {
		return err
	}
	in.loaded = in.keyed.columns
	in.cells = make([]value.Value, len(in.loaded))
	return nil
}

// rename prepares for rows with other fields. Leaving a column out is the same as
// giving it null unless it is automatic, so one loader can serve most kinds of row.
// One with a key serves all.
func (in *inserter) rename(names []string) error {
	given, err := in.find(names)
	if err != nil {
		return err
	}
	loaded := slices.Clone(in.loaded)
	if in.keyed == nil {
		needsDefault := func(c *Column) bool { return c.mayHaveDefault() && !slices.Contains(given, c) }
		loaded = slices.DeleteFunc(loaded, needsDefault)
	} else if err := in.keyed.checkGiven(given); err != nil {
		return err
	}
	in.places = in.places[:0]
	for _, column := range given {
		if !slices.Contains(loaded, column) {
			loaded = append(loaded, column)
		}
		in.places = append(in.places, slices.Index(loaded, column))
	}
	if !slices.Equal(loaded, in.loaded) {
		in.loaded = loaded
		in.cells = make([]value.Value, len(loaded))
		return in.end()
	}
	clear(in.cells)
	return nil
}

// find returns the column of each name.
func (in *inserter) find(names []string) ([]*Column, error) {
	var found []*Column
	for _, name := range names {
		column := findColumn(in.columns, name)
		if column == nil {
			return nil, errNoColumn(in.table, in.columns, name)
		}
		if other := slices.Index(found, column); other >= 0 {
			first, second := message.Quote(names[other]), message.Quote(name)
			return nil, fmt.Errorf("the fields %s and %s would go to the same column", first, second)
		}
		found = append(found, column)
	}
	return found, nil
}

func errNoColumn(table string, columns []Column, name string) error {
	var known []string
	for _, column := range columns {
		known = append(known, column.Name)
	}
	hint := message.HintOrList(name, known)
	return fmt.Errorf("the table %s has no column %s%s", message.Quote(table), message.Quote(name), hint)
}

// create makes the table, in the transaction that its first rows go to.
func (in *inserter) create(ctx context.Context, definition string) error {
	if err := in.conn.create(ctx, in.table, definition); err != nil {
		return err
	}
	in.begun = true
	return nil
}

// begin sees to it that a transaction is open, and that a table which is replaced has been emptied.
func (in *inserter) begin(ctx context.Context) error {
	if !in.begun {
		if err := in.conn.begin(ctx); err != nil {
			return err
		}
		in.begun = true
	}
	if in.emptying == "" {
		return nil
	}
	statement := in.emptying
	in.emptying = ""
	return in.conn.exec(ctx, statement)
}

func (in *inserter) start(ctx context.Context) error {
	err := in.begin(ctx)
	switch {
	case err != nil:
	case in.keyed != nil:
		in.loader, err = in.conn.loadByKey(ctx, in.keyed)
	default:
		in.loader, err = in.conn.load(ctx, in.table, in.loaded)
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
	if err := cmp.Or(in.end(), ctx.Err()); err != nil {
		return err
	}
	if in.complete && in.emptying != "" {
		if err := in.begin(ctx); err != nil {
			return err
		}
	}
	if !in.begun {
		return nil
	}
	in.begun = false
	err := in.conn.commit(context.WithoutCancel(ctx)) // or an interrupt would leave its outcome unknown
	if err == nil {
		in.committed = in.added
	}
	return err
}

// abandon frees the connection to be closed.
func (in *inserter) abandon() {
	_ = in.end() // whatever it inserts is rolled back
}

// intoValues returns what follows INSERT in a statement with parameters for some rows.
func intoValues(dialect sql.Dialect, table string, columns []*Column, rows int) string {
	row := "(?" + strings.Repeat(",?", len(columns)-1) + ")"
	return "INTO " + dialect.Into(table, namesOf(columns)) + " VALUES " + row + strings.Repeat(","+row, rows-1)
}
