package database

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/sql"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// load is one run into a table. It is the run's [format.Sink], which holds
// blocks back while there is no table for them, and decides when to commit.
//
// Either schema is set, and the table is still to be made, or columns is.
type load struct {
	*Destination
	ctx     context.Context //nolint:containedctx // format.Sink has no place for one
	target  *sql.Target
	columns atomic.Pointer[[]Column] // for the encoders
	note    func(string)
	abort   func(error)
	// recomputed has the fields that an input table gives for columns which this one computes.
	recomputed map[string]bool
	examiner   examiner

	closed  chan struct{}
	ticking sync.WaitGroup

	mu       sync.Mutex
	inserter inserter
	schema   *sql.Schema
	spool    format.Spool
	refitter *encoder
	refitted []byte
	err      error // the first failure, after which nothing is committed
}

func newLoad(ctx context.Context, d *Destination, target *sql.Target, conn connection) *load {
	emptying := ""
	if target.Replace {
		emptying = target.Emptying()
	}
	l := &load{
		Destination: d,
		ctx:         ctx,
		target:      target,
		closed:      make(chan struct{}),
		inserter:    inserter{conn: conn, table: target.Table, emptying: emptying},
	}
	l.examiner.load = l
	return l
}

// NewEncoder implements [format.Encoders].
func (l *load) NewEncoder(arena *value.Arena) format.Encoder { return l.newEncoder(arena) }

func (l *load) findTable(output format.Output) error {
	l.note = output.Note
	l.abort = output.Abort
	conn := l.inserter.conn
	columns, err := conn.columns(l.ctx, l.target.Table)
	if err != nil {
		return err
	}
	if len(columns) == 0 {
		return l.planTable(output)
	}
	if err := l.useColumns(columns); err != nil {
		return err
	}
	l.findRecomputed(output, columns)
	if l.Live {
		return nil
	}
	return conn.checkUndoable(l.ctx, l.target.Table)
}

// findRecomputed lets a table be copied to its twin, whose computed columns take no value.
func (l *load) findRecomputed(output format.Output, columns []Column) {
	if !slices.ContainsFunc(columns, func(c Column) bool { return c.Computed }) {
		return
	}
	l.recomputed = map[string]bool{}
	for name, source := range l.target.Copies(output.TypedLayout()) {
		if column := findColumn(columns, name); column != nil && column.Computed && source.Computed {
			l.recomputed[name] = true
			l.note(fmt.Sprintf("%s computes its column %s, so that is not copied", l.Name, message.Quote(column.Name)))
		}
	}
}

// planTable makes a table that is not there, if that need not wait for rows.
func (l *load) planTable(output format.Output) error {
	if !l.target.Create {
		return fmt.Errorf("there is no table %s; -O create=true makes it", message.Quote(l.target.Table))
	}
	l.target.UseTypes(output.TypedLayout())
	l.schema = l.target.NewSchema()
	if l.schema.NeedsRows() || l.afterInput {
		return nil
	}
	return l.createTable()
}

func (l *load) createTable() error {
	if err := l.inserter.create(l.ctx, l.schema.Definition()); err != nil {
		return err
	}
	columns, err := l.inserter.conn.columns(l.ctx, l.target.Table)
	if err != nil {
		return err
	}
	return l.useColumns(columns)
}

func (l *load) useColumns(columns []Column) error {
	l.schema = nil
	l.inserter.columns = columns
	l.columns.Store(&columns)
	if len(l.target.Key) == 0 {
		return nil
	}
	return l.inserter.useKey(l.ctx, l.target)
}

// hasRows reports whether there is a table, or a row to make one for.
func (l *load) hasRows() bool { return l.schema == nil || l.schema.HasRows() }

func (l *load) HoldsBack() string {
	if l.Live {
		return ""
	}
	return l.Name + " is committed when the input ends; add --append to commit every second"
}

func (l *load) Write(block []byte) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case l.err != nil:
	case l.schema != nil:
		l.err = cmp.Or(l.schema.Add(value.View(block[1:])), l.spool.Add(block))
	case l.afterInput:
		l.err = l.spool.Add(block)
	default:
		l.err = l.explain(l.insert(value.View(block)))
	}
	return l.err
}

// explain replaces the words that a driver has for an interrupt.
func (l *load) explain(err error) error {
	if err == nil {
		return nil
	}
	return cmp.Or(l.ctx.Err(), err)
}

func (l *load) insert(block string) error {
	if block[0] == rawBlock {
		if err := l.refit(block[1:]); err != nil {
			return err
		}
		block = value.View(l.refitted)
	}
	return l.inserter.insert(l.ctx, block[1:])
}

// refit puts rows that were encoded before there was a table into refitted.
func (l *load) refit(rows string) (err error) {
	if l.refitter == nil {
		l.refitter = l.newEncoder(new(value.Arena))
	}
	l.refitted, err = l.refitter.refit(l.refitted[:0], rows)
	return err
}

// commit makes the table if that is still to do, and commits all rows so far.
func (l *load) commit() error {
	if l.schema != nil {
		if err := l.createTable(); err != nil {
			return err
		}
	}
	err := errors.Join(l.spool.Replay(l.insert), l.spool.Close())
	l.spool = format.Spool{}
	if err != nil {
		return err
	}
	return l.inserter.commit(l.ctx)
}

// goLive commits every second until the sink is closed, and aborts the run if that fails.
func (l *load) goLive() {
	l.ctx = context.WithoutCancel(l.ctx) // a signal ends the input, and what has come is still committed
	if l.afterInput {
		return
	}
	l.ticking.Go(func() {
		if err := l.commitEverySecond(); err != nil {
			l.abort(err)
		}
	})
}

func (l *load) commitEverySecond() error {
	ticker := time.NewTicker(time.Second)
	defer ticker.Stop()
	for {
		select {
		case <-l.closed:
			return nil
		case <-ticker.C:
		}
		if err := l.commitSoFar(); err != nil {
			return err
		}
	}
}

func (l *load) commitSoFar() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.err == nil && l.hasRows() {
		l.err = l.commit()
	}
	return l.err
}

// Close leaves the transaction open, for end.
func (l *load) Close(bool) error {
	close(l.closed)
	l.ticking.Wait()
	return l.err
}

// end commits the rows if they are to be kept and nothing has failed, and disconnects.
func (l *load) end(keep bool) error {
	var err error
	switch {
	case !keep, l.err != nil:
	case l.schema != nil && l.schema.Empty():
		l.note(l.Name + ": no table was made, since no event came to give it columns; " +
			"--select or a mapping can name them")
	default:
		err = l.explain(l.commit())
	}
	l.inserter.abandon()
	closing := l.inserter.conn.close()
	if errors.Is(closing, errNotUndone) { // which the error that led to it would hide
		l.note(l.blame(closing).Error())
		closing = nil
	}
	return cmp.Or(err, closing, l.examiner.close(), l.spool.Close())
}
