package database

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/sql"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// Destination is a table to load once. Compile a program with its NewWriter,
// call Connect, and run the program, which commits or rolls back as it ends.
type Destination struct {
	Address
	// Live commits every second, and at the end however the run went.
	Live bool
	// AfterInput holds all rows back until the input has ended, for an SQLite file that is being read too.
	AfterInput bool

	output  format.Output
	target  *sql.Target
	columns atomic.Pointer[[]Column] // nil until there is a table
	sink    *sink
}

// Check implements [format.Destination].
func (d *Destination) Check(output format.Output) (err error) {
	d.target, err = sql.NewTarget(d.dialect, output.Layout, output.Options)
	return err
}

// Commit implements [format.Destination]. Closing the sink has done it.
func (d *Destination) Commit() error { return nil }

// Discard implements [format.Destination]. Closing the sink has done it.
func (d *Destination) Discard() error { return nil }

// NewEncoder implements [format.Writer].
func (d *Destination) NewEncoder(arena *value.Arena) format.Encoder { return d.newEncoder(arena) }

// Open implements [format.Destination].
func (d *Destination) Open(ctx context.Context, output format.Output) (format.Encoders, format.Sink, error) {
	d.output = output
	if err := d.Check(output); err != nil {
		return nil, nil, err
	}
	_, err := d.Connect(ctx)
	return d, d.sink, err
}

// Connect finds the table. The run must use the context that it returns, which
// ends if a live commit fails.
func (d *Destination) Connect(ctx context.Context) (context.Context, error) {
	access := writing
	if d.target.Create {
		access = creating
	}
	conn, err := d.connect(ctx, access)
	if err != nil {
		return ctx, err
	}
	s := &sink{Destination: d, ctx: ctx, inserter: inserter{conn: conn, table: d.target.Table}, refitter: d.newEncoder(new(value.Arena))}
	if err := s.findTable(); err != nil {
		return ctx, errors.Join(err, conn.close())
	}
	d.sink = s
	ctx, s.stop = context.WithCancel(ctx)
	if d.Live {
		s.ctx = context.WithoutCancel(ctx) // a signal ends the input, and what has come is still committed
		if !d.AfterInput {
			s.ticking.Go(func() { s.commitEverySecond(ctx) })
		}
	}
	return ctx, nil
}

// sink holds blocks back while there is no table for them, and decides when to commit.
type sink struct {
	*Destination
	ctx     context.Context //nolint:containedctx // format.Sink has no place for one
	stop    context.CancelFunc
	ticking sync.WaitGroup

	mu       sync.Mutex
	inserter inserter
	schema   *sql.Schema // of the table that is still to be made
	spool    format.Spool
	refitter *encoder
	refitted []byte
	err      error // the first failure, after which nothing is committed
}

func (s *sink) findTable() error {
	columns, err := s.inserter.conn.columns(s.ctx, s.target.Table)
	switch {
	case err != nil:
		return err
	case len(columns) == 0 && !s.target.Create:
		return fmt.Errorf("there is no table %s; -O create=true makes it", message.Quote(s.target.Table))
	case len(columns) == 0:
		if s.schema = s.target.NewSchema(); s.schema.NeedsRows() || s.AfterInput {
			return nil
		}
		return s.createTable()
	}
	s.useColumns(columns)
	if s.Live {
		return nil
	}
	return s.inserter.conn.checkUndoable(s.ctx, s.target.Table)
}

func (s *sink) useColumns(columns []Column) {
	s.inserter.columns = columns
	s.columns.Store(&columns)
}

func (s *sink) createTable() error {
	conn := s.inserter.conn
	if err := conn.create(s.ctx, s.target.Table, s.schema.Definition()); err != nil {
		return err
	}
	s.schema, s.inserter.begun = nil, true
	columns, err := conn.columns(s.ctx, s.target.Table)
	s.useColumns(columns)
	return err
}

func (s *sink) HoldsBack() string {
	if s.Live {
		return ""
	}
	return s.Name + " is committed when the input ends; add --append to commit every second"
}

func (s *sink) Write(block []byte) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.err != nil:
	case s.schema != nil:
		s.err = cmp.Or(s.schema.Add(value.View(block[1:])), s.spool.Add(block))
	case s.AfterInput:
		s.err = s.spool.Add(block)
	default:
		s.err = s.insert(value.View(block))
	}
	return s.err
}

func (s *sink) insert(block string) (err error) {
	if block[0] == rawBlock {
		if s.refitted, err = s.refitter.refit(s.refitted[:0], block[1:]); err != nil {
			return err
		}
		block = value.View(s.refitted)
	}
	return s.inserter.insert(s.ctx, block[1:])
}

// commit makes the table if that is still to do, and commits all rows so far.
func (s *sink) commit() error {
	if s.schema != nil {
		if s.schema.Empty() {
			return nil
		} else if err := s.createTable(); err != nil {
			return err
		}
	}
	err := errors.Join(s.spool.Replay(s.insert), s.spool.Close())
	if s.spool = (format.Spool{}); err != nil {
		return err
	}
	return s.inserter.commit(s.ctx)
}

func (s *sink) commitEverySecond(ctx context.Context) {
	ticker := time.NewTicker(time.Second)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		s.mu.Lock()
		if s.err == nil && (s.schema == nil || s.schema.HasRows()) {
			s.err = s.commit()
		}
		if s.err != nil {
			s.output.Abort(s.err)
			s.stop()
		}
		s.mu.Unlock()
	}
}

func (s *sink) Close(complete bool) error {
	s.stop()
	s.ticking.Wait()
	if s.err == nil && (complete || s.Live && (s.schema == nil || s.schema.HasRows())) {
		s.err = s.commit()
	}
	if s.err == nil && complete && !s.HasTable() {
		s.output.Note(s.Name + ": no table was made, since no event came to give it columns; --select or a mapping can name them")
	}
	s.inserter.abandon()
	return cmp.Or(s.err, s.inserter.conn.close(), s.spool.Close())
}

// HasTable reports whether the table was there or has been made. Without events, its columns may be unknown.
func (d *Destination) HasTable() bool { return d.columns.Load() != nil }

// Err returns why the load failed, if it did. A run whose context has ended does not.
func (d *Destination) Err() error { return d.sink.err }
