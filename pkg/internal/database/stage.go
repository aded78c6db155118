package database

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// stager is a server that can hold changes in a temporary table, the stage.
type stager interface {
	// stage begins to fill an empty stage with the stageColumns for some places.
	stage(ctx context.Context, table *keyedTable, places []int) (loader, error)
	// update changes the rows of a shape that the table has, and returns how many those are.
	update(ctx context.Context, table *keyedTable, rows *shape) (int64, error)
	load(ctx context.Context, table string, columns []*Column) (loader, error)
	exec(ctx context.Context, statement string) error
	// affect returns how many rows a statement has found to change.
	affect(ctx context.Context, statement string) (int64, error)
	// count returns the one number that a query gives.
	count(ctx context.Context, query string) (int64, error)
}

// staging applies changes by way of the stage, with a few statements for all of them.
type staging struct {
	server stager
	table  *keyedTable
	folder folder
	// inserted counts the rows that the stage has brought into the table.
	inserted int64
	// expectsNew says that every change of the last batch was a new row.
	expectsNew bool
}

func newStaging(server stager, table *keyedTable) *staging {
	return &staging{server: server, table: table, folder: folder{table: table, byKey: map[string]int{}}}
}

// apply tries a plain load first if it expects new rows, since that takes half the time.
func (s *staging) apply(ctx context.Context, changes []change) error {
	if s.expectsNew && !s.table.hasTriggers && storeSameColumns(changes) {
		err := s.atomically(ctx, func() error { return s.insertAll(ctx, changes) })
		if !isViolation(err) {
			return err
		}
	}
	before := s.inserted
	err := s.applyStaged(ctx, changes)
	s.expectsNew = s.inserted-before == int64(len(changes))
	return err
}

func (s *staging) insertAll(ctx context.Context, changes []change) error {
	places := givenPlaces(changes[0].cells)
	loader, err := s.server.load(ctx, s.table.name, appendAt(nil, s.table.columns, places))
	if err != nil {
		return err
	}
	return loadAll(loader, changes, places)
}

func (s *staging) applyStaged(ctx context.Context, changes []change) error {
	for len(changes) > 0 {
		set := changes[:s.setLength(changes)]
		if err := s.applyInOrder(ctx, set); err != nil {
			return err
		}
		changes = changes[len(set):]
	}
	return nil
}

// setLength returns how many of the first changes can be one set. A set deletes first,
// and that could cascade to a row which an earlier event has moved out of the way.
func (s *staging) setLength(changes []change) int {
	if !s.table.refersToItself {
		return len(changes)
	}
	for i := 1; i < len(changes); i++ {
		if changes[i].deletes && changes[i-1].stores {
			return i
		}
	}
	return len(changes)
}

// errOrderMatters says that changes cannot be applied as one set.
var errOrderMatters = violation{errors.New("the changes depend on their order")}

// applyInOrder gives the result of applying changes one by one, in as few sets as it can. A set
// may break a constraint that the true order keeps, so each half of such a set is tried on its own.
func (s *staging) applyInOrder(ctx context.Context, changes []change) error {
	err := s.applySet(ctx, changes)
	if !isViolation(err) {
		return err
	}
	if len(changes) == 1 {
		return s.applySet(ctx, changes) // another session may have inserted the row at the same time
	}
	half := len(changes) / 2
	if err := s.applyInOrder(ctx, changes[:half]); err != nil {
		return err
	}
	return s.applyInOrder(ctx, changes[half:])
}

// applySet applies all changes or none.
func (s *staging) applySet(ctx context.Context, changes []change) error {
	set := newChangeSet(s.table, s.folder.fold(changes))
	if err := s.fill(ctx, set); err != nil {
		return err
	}
	if err := s.checkSpellings(ctx, set); err != nil {
		return err
	}
	return s.atomically(ctx, func() error { return s.merge(ctx, set) })
}

// checkSpellings refuses a set in which the database finds two keys equal.
func (s *staging) checkSpellings(ctx context.Context, set *changeSet) error {
	if !slices.ContainsFunc(set.changes, s.table.mayRespell) {
		return nil
	}
	respelt, err := s.server.count(ctx, s.table.countRespeltKeys())
	if respelt > 0 {
		return errOrderMatters
	}
	return err
}

// atomically undoes all that some work has done if it fails.
func (s *staging) atomically(ctx context.Context, work func() error) error {
	if err := s.server.exec(ctx, "SAVEPOINT evmap"); err != nil {
		return err
	}
	failure := work()
	if failure != nil && s.server.exec(ctx, "ROLLBACK TO SAVEPOINT evmap") != nil {
		return errors.New(failure.Error()) // and no violation, since nothing may try again without the transaction
	}
	return cmp.Or(s.server.exec(ctx, "RELEASE SAVEPOINT evmap"), failure)
}

// fill sends a set to the stage. A change that both deletes and stores is two rows there.
func (s *staging) fill(ctx context.Context, set *changeSet) error {
	stage, err := s.server.stage(ctx, s.table, set.places)
	if err != nil {
		return err
	}
	w := stageWriter{loader: stage, places: set.places}
	for turn, c := range set.changes {
		if c.deletes && err == nil {
			err = w.write(deleting, turn, c.cells)
		}
		if c.stores && err == nil {
			err = w.write(set.shapeOf[turn].number, turn, c.cells)
		}
	}
	return cmp.Or(stage.end(), err)
}

// stageWriter makes the rows of the stage.
type stageWriter struct {
	loader     loader
	places     []int
	turn, mask []byte
	row        []value.Value
}

func (w *stageWriter) write(shape string, turn int, cells []value.Value) error {
	w.turn = strconv.AppendInt(w.turn[:0], int64(turn), 10)
	w.mask = appendMask(w.mask[:0], cells)
	w.row = append(w.row[:0],
		value.NewNumber(shape), value.NewNumber(value.View(w.turn)), value.NewString(value.View(w.mask)))
	w.row = appendAt(w.row, cells, w.places)
	return w.loader.add(w.row)
}

// merge changes the table as the stage says.
func (s *staging) merge(ctx context.Context, set *changeSet) error {
	if set.deletes {
		if err := s.server.exec(ctx, s.table.deleteStaged()); err != nil {
			return err
		}
	}
	for _, rows := range set.shapes {
		if err := s.store(ctx, rows); err != nil {
			return err
		}
	}
	return nil
}

func (s *staging) store(ctx context.Context, rows *shape) error {
	found, err := s.update(ctx, rows)
	absent := int64(rows.rows) - found
	if err != nil || absent <= 0 {
		return err
	}
	inserted, err := s.server.affect(ctx, s.table.insertStaged(rows))
	s.inserted += inserted
	if err != nil || inserted >= absent {
		return err
	}
	return violation{errSkipped(message.Counted(absent-inserted, "row"))}
}

// update returns how many of some rows are in the table, and updates those.
func (s *staging) update(ctx context.Context, rows *shape) (int64, error) {
	if err := s.checkIdentities(ctx, rows); err != nil {
		return 0, err
	}
	if len(s.table.updated(rows.places())) == 0 {
		return s.server.count(ctx, s.table.countStored(rows, ""))
	}
	return s.server.update(ctx, s.table, rows)
}

// checkIdentities refuses another value for a column that cannot be updated. The same one is no change.
func (s *staging) checkIdentities(ctx context.Context, rows *shape) error {
	t := s.table
	for _, place := range rows.places() {
		if !t.columns[place].insertOnly || t.isKey(place) || t.keepsExisting {
			continue
		}
		differs := " AND " + t.stored(place) + " IS DISTINCT FROM " + staged(place)
		changed, err := s.server.count(ctx, t.countStored(rows, differs))
		if err != nil {
			return err
		}
		if changed > 0 {
			return fmt.Errorf("an event would change the identity column %s of its row; "+
				"leave the field out, as with --drop", message.Quote(t.columns[place].Name))
		}
	}
	return nil
}
