package database

import (
	"context"
	"errors"

	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/sql"
)

// Destination is the table that a program's output options name. It implements
// [format.Destination], for one run at a time.
type Destination struct {
	Address
	// Live commits every second, and at the end however the run went.
	Live bool

	afterInput bool // all rows are held back until the input has ended
	load       *load
}

// Expect takes the name of an input of the run. If that is the destination's
// own SQLite file, nothing can be committed while it is being read.
func (d *Destination) Expect(input string) {
	source, err := ParseURL(input)
	if err == nil && d.SharesFile(source) {
		d.afterInput = true
	}
}

// Check implements [format.Destination].
func (d *Destination) Check(output format.Output) error {
	_, err := sql.NewTarget(d.dialect, output.Layout, output.Options)
	return err
}

// Open connects, and finds the table.
func (d *Destination) Open(ctx context.Context, output format.Output) (format.Encoders, format.Sink, error) {
	target, err := sql.NewTarget(d.dialect, output.Layout, output.Options)
	if err != nil {
		return nil, nil, err
	}
	purpose := writing
	if target.Create {
		purpose = creating
	}
	conn, err := d.connect(ctx, purpose)
	if err != nil {
		return nil, nil, err
	}
	l := newLoad(ctx, d, target, conn)
	if err := l.findTable(output); err != nil {
		return nil, nil, errors.Join(err, conn.close())
	}
	if d.Live {
		l.goLive()
	}
	d.load = l
	return l, l, nil
}

// Commit implements [format.Destination].
func (d *Destination) Commit() error {
	d.load.inserter.complete = true
	return d.load.end(true)
}

// Discard rolls back, unless the destination is live.
func (d *Destination) Discard() error { return d.load.end(d.Live && d.load.hasRows()) }

// Committed returns how many rows the last run has left in the table.
func (d *Destination) Committed() int64 { return d.load.inserter.committed }
