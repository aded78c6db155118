package database

import (
	"cmp"
	"context"
	"strconv"

	"github.com/evmap/evmap/pkg/internal/format/sql"
)

func (c *mysqlConn) constraints(ctx context.Context, table string) (constraints, error) {
	const notUnique, index, column, prefix = 1, 2, 4, 7 // the fields of SHOW INDEX
	var found constraints
	rows, err := c.ask(ctx, "SHOW INDEX FROM "+sql.MySQL.QuoteTable(table))
	if err != nil {
		return found, mysqlError(err)
	}
	for _, row := range rows {
		part := indexPart{operator: "="}
		if row[prefix].null {
			part.column = row[column].text
		}
		if row[notUnique].text == "0" {
			found.addPart(row[index].text, part)
		}
	}
	const triggers = `SELECT count(*) FROM (SELECT event_object_schema AS table_schema, event_object_table AS table_name
		FROM information_schema.triggers) AS t WHERE `
	const ownKeys = `SELECT count(*) FROM information_schema.key_column_usage
		WHERE referenced_table_name = table_name AND `
	schema, name := sql.MySQL.SplitTable(table)
	isTable := mysqlTable{schema, name}.condition()
	count, err := c.count(ctx, triggers+isTable)
	if err != nil {
		return found, err
	}
	found.hasTriggers = count > 0
	count, err = c.count(ctx, ownKeys+isTable)
	found.refersToItself = count > 0
	return found, err
}

// mysqlChanger applies changes by ON DUPLICATE KEY UPDATE where that is right, since it takes half the time of staging.
type mysqlChanger struct {
	*batchLoader
	conn    *mysqlConn
	table   *keyedTable
	staging *staging
	// wholeRows is the upsert of rows that have every column, or nil. It goes
	// on from batch to batch, so that its statement is prepared only once.
	wholeRows loader
	// partialRowsFail says that an upsert has failed for a column which its rows lack.
	partialRowsFail bool
}

func (c *mysqlConn) loadByKey(ctx context.Context, table *keyedTable) (keyedLoader, error) {
	m := &mysqlChanger{conn: c, table: table, staging: newStaging(c, table)}
	m.batchLoader = newBatchLoader(func(changes []change) error { return m.applyBatch(ctx, changes) })
	return m, nil
}

func (m *mysqlChanger) applyBatch(ctx context.Context, changes []change) error {
	places := givenPlaces(changes[0].cells)
	mayUpsert := m.table.suitsUpsert() && storeSameColumns(changes)
	if mayUpsert && len(places) == len(m.table.columns) {
		return m.upsertWholeRows(ctx, changes, places)
	}
	if err := m.endWholeRows(); err != nil {
		return err
	}
	if mayUpsert && !m.partialRowsFail {
		err := loadAll(m.newUpsert(ctx, places), changes, places)
		if !isViolation(err) {
			return err
		}
		m.partialRowsFail = true
	}
	return m.staging.apply(ctx, changes) // which gives the same for any rows that the upsert has stored
}

func (m *mysqlChanger) upsertWholeRows(ctx context.Context, changes []change, places []int) error {
	if m.wholeRows == nil {
		m.wholeRows = m.newUpsert(ctx, places)
	}
	for _, c := range changes {
		if err := m.wholeRows.add(c.cells); err != nil {
			return err
		}
	}
	return nil
}

func (m *mysqlChanger) endWholeRows() error {
	if m.wholeRows == nil {
		return nil
	}
	err := m.wholeRows.end()
	m.wholeRows = nil
	return err
}

func (m *mysqlChanger) end() error { return cmp.Or(m.batchLoader.end(), m.endWholeRows()) }

func (m *mysqlChanger) newUpsert(ctx context.Context, places []int) loader {
	t := m.table
	assignments := listOf(t.updated(places), func(place int) string {
		return t.stored(place) + " = VALUES(" + t.stored(place) + ")"
	})
	key := t.stored(t.key[0].place)
	clause := " ON DUPLICATE KEY UPDATE " + cmp.Or(assignments, key+" = "+key)
	return m.conn.newLoader(ctx, t.name, appendAt(nil, t.columns, places), clause)
}

// stage makes a new table each time, since TRUNCATE would commit. The outer join lets its columns be null.
func (c *mysqlConn) stage(ctx context.Context, table *keyedTable, places []int) (loader, error) {
	if err := c.exec(ctx, "DROP TEMPORARY TABLE IF EXISTS "+table.stage()); err != nil {
		return nil, err
	}
	const own = " (shape INT DEFAULT 0, turn INT DEFAULT 0, mask TEXT, PRIMARY KEY (shape, turn)) ENGINE=InnoDB "
	copies := listOf(places, func(place int) string { return table.stored(place) + " AS " + stageColumn(place) })
	query := "SELECT " + copies + " FROM (SELECT 1) AS evmap_row LEFT JOIN " + table.quoted() + " ON false LIMIT 0"
	if err := c.exec(ctx, "CREATE TEMPORARY TABLE "+table.stage()+own+query); err != nil {
		return nil, err
	}
	return c.load(ctx, table.stageName(), stageColumns(table, places))
}

func (c *mysqlConn) update(ctx context.Context, table *keyedTable, rows *shape) (int64, error) {
	return c.affect(ctx, table.updateStaged(rows, ""))
}

func (c *mysqlConn) affect(ctx context.Context, statement string) (int64, error) {
	result, err := c.session.ExecContext(ctx, statement, nil)
	if err != nil {
		return 0, mysqlError(err)
	}
	return result.RowsAffected()
}

func (c *mysqlConn) count(ctx context.Context, query string) (int64, error) {
	rows, err := c.ask(ctx, query)
	if err != nil {
		return 0, mysqlError(err)
	}
	return strconv.ParseInt(rows[0][0].text, 10, 64)
}
