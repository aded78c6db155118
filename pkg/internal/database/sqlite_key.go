package database

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/ncruces/go-sqlite3"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format/sql"
)

func (c *sqliteConn) constraints(ctx context.Context, table string) (constraints, error) {
	// A primary key that has no index of its own is the row's number.
	const indexes = `SELECT l.name, iif(partial, NULL, x.name), coll
			FROM pragma_index_list(?1) l, pragma_index_xinfo(l.name) x WHERE l."unique" AND x.key
		UNION ALL SELECT '', name, 'BINARY' FROM pragma_table_info(?1)
			WHERE pk AND NOT EXISTS (SELECT 1 FROM pragma_index_list(?1) WHERE origin = 'pk')`
	const index, column, collation = 0, 1, 2
	const triggers = `SELECT 1 FROM sqlite_schema WHERE type = 'trigger' AND tbl_name = ? COLLATE NOCASE`
	c.db.SetInterrupt(ctx)
	var found constraints
	err := c.ask(indexes, table, func(row *sqlite3.Stmt) {
		part := indexPart{row.ColumnText(column), "=", sql.SQLite.Quote(row.ColumnText(collation))}
		found.addPart(row.ColumnText(index), part)
	})
	if err != nil {
		return found, err
	}
	err = c.ask(triggers, table, func(*sqlite3.Stmt) { found.hasTriggers = true })
	return found, err
}

// sqliteKeyedLoader applies each row in its turn, since a statement costs little without a server.
type sqliteKeyedLoader struct {
	conn   *sqliteConn
	table  *keyedTable
	target sqliteTarget

	deleting   *sqliteRowStatement
	finding    *sqliteRowStatement
	statements map[string]*sqliteStore // by the mask of their rows
	mask       []byte
}

// sqliteRowStatement is a statement whose parameters are some cells of a row.
type sqliteRowStatement struct {
	*sqliteLoader
	places []int
	picked []value.Value
}

func (s *sqliteRowStatement) pick(cells []value.Value) []value.Value {
	s.picked = appendAt(s.picked[:0], cells, s.places)
	return s.picked
}

// sqliteStore has the statements for rows that give the same columns.
type sqliteStore struct {
	update   *sqliteRowStatement // nil if there is nothing to update, or insert sees to it
	insert   *sqliteRowStatement
	isUpsert bool // insert also takes a row that is there
}

func (c *sqliteConn) loadByKey(ctx context.Context, table *keyedTable) (keyedLoader, error) {
	c.db.SetInterrupt(ctx)
	target, err := c.target(table.name)
	if err != nil {
		return nil, err
	}
	l := &sqliteKeyedLoader{conn: c, table: table, target: target, statements: map[string]*sqliteStore{}}
	var key []int
	for _, part := range table.key {
		key = append(key, part.place)
	}
	row := " FROM " + table.quoted() + " WHERE " + table.sameKey(parameterAmong(key))
	l.finding, err = l.prepare("SELECT 1"+row, key)
	if err != nil {
		return nil, err
	}
	l.deleting, err = l.prepare("DELETE"+row, key)
	if err != nil {
		return nil, errors.Join(err, l.end())
	}
	return l, nil
}

// parameterAmong returns a function that gives the parameter for one of some places.
func parameterAmong(places []int) func(place int) string {
	return func(place int) string { return fmt.Sprint("?", 1+slices.Index(places, place)) }
}

func (l *sqliteKeyedLoader) prepare(statement string, places []int) (*sqliteRowStatement, error) {
	loader, err := l.conn.newLoader(l.target, statement, appendAt(nil, l.table.columns, places))
	if err != nil {
		return nil, err
	}
	return &sqliteRowStatement{sqliteLoader: loader, places: places}, nil
}

func (l *sqliteKeyedLoader) delete(cells []value.Value) error {
	_, err := l.deleting.run(l.deleting.pick(cells))
	return err
}

func (l *sqliteKeyedLoader) add(cells []value.Value) error {
	store, err := l.storeFor(cells)
	if err != nil {
		return err
	}
	if store.isUpsert {
		_, err := store.insert.run(store.insert.pick(cells))
		return err
	}
	found, err := l.finding.finds(l.finding.pick(cells))
	switch {
	case err != nil:
		return err
	case !found:
		return store.insert.add(store.insert.pick(cells))
	case store.update != nil:
		return store.update.add(store.update.pick(cells))
	}
	return nil
}

func (l *sqliteKeyedLoader) storeFor(cells []value.Value) (*sqliteStore, error) {
	const mostStores = 256
	l.mask = appendMask(l.mask[:0], cells)
	if store := l.statements[string(l.mask)]; store != nil {
		return store, nil
	}
	if len(l.statements) == mostStores {
		l.closeStores()
	}
	store := new(sqliteStore)
	l.statements[string(l.mask)] = store
	return store, l.prepareStore(store, givenPlaces(cells))
}

func (l *sqliteKeyedLoader) prepareStore(store *sqliteStore, places []int) (err error) {
	t := l.table
	parameter := parameterAmong(places)
	assignments := listOf(t.updated(places), func(place int) string {
		return sql.SQLite.Quote(t.columns[place].Name) + " = " + parameter(place)
	})
	insert := l.target.verb("INSERT") + intoValues(sql.SQLite, t.name, appendAt(nil, t.columns, places), 1)

	// A row that lacks a column could break a constraint which the stored row keeps.
	store.isUpsert = len(places) == len(t.columns) && t.suitsUpsert()
	switch {
	case store.isUpsert && assignments == "":
		insert += " ON CONFLICT DO NOTHING"
	case store.isUpsert:
		insert += " ON CONFLICT DO UPDATE SET " + assignments
	case assignments != "":
		update := l.target.verb("UPDATE") + t.quoted() + " SET " + assignments + " WHERE " + t.sameKey(parameter)
		store.update, err = l.prepare(update, places)
	}
	if err == nil {
		store.insert, err = l.prepare(insert, places)
	}
	return err
}

func (l *sqliteKeyedLoader) closeStores() {
	for _, store := range l.statements {
		store.update.close()
		store.insert.close()
	}
	clear(l.statements)
}

// close takes nil too.
func (s *sqliteRowStatement) close() {
	if s != nil {
		_ = s.end() // it repeats the error of the last row
	}
}

func (l *sqliteKeyedLoader) end() error {
	l.closeStores()
	l.finding.close()
	l.deleting.close()
	return nil
}
