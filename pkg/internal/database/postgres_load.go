package database

import (
	"context"
	"strconv"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format/sql"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// postgresTarget is what decides how a table is loaded.
type postgresTarget struct {
	table       string // quoted
	refusesCopy bool   // as a view does, and a table with row-level security
	// hasHeirs says that a trigger may pass rows on to tables that inherit from
	// this one. The server counts those as skipped.
	hasHeirs bool
}

// postgresWriter is a way to send rows.
type postgresWriter interface {
	add(cells []value.Value) error
	// finish returns how many rows the server says that it has stored.
	finish() (int64, error)
}

// postgresLoader sees to it that the server stores as many rows as it is sent.
type postgresLoader struct {
	ctx    context.Context //nolint:containedctx // a loader lasts for part of one run
	conn   *postgresConn
	writer postgresWriter

	sent   int64
	before int64 // what insertedInFamily gave at first
}

func (c *postgresConn) load(ctx context.Context, table string, columns []*Column) (loader, error) {
	if err := c.findTarget(ctx, table); err != nil {
		return nil, err
	}
	before, err := c.insertedInFamily(ctx)
	if err != nil {
		return nil, err
	}
	l := &postgresLoader{ctx: ctx, conn: c, before: before}
	if c.target.refusesCopy {
		l.writer = c.insert(ctx, table, columns)
	} else {
		l.writer = c.copy(ctx, table, columns)
	}
	return l, nil
}

func (c *postgresConn) findTarget(ctx context.Context, table string) error {
	if c.target != nil {
		return nil
	}
	const query = `SELECT relkind = 'v' OR row_security_active(oid), relkind = 'r' AND relhassubclass
		FROM pg_catalog.pg_class WHERE oid = to_regclass($1)`
	table = sql.Postgres.QuoteTable(table)
	row, err := c.askRow(ctx, query, table)
	if err != nil {
		return err
	}
	c.target = &postgresTarget{table: table, refusesCopy: row[0] == "t", hasHeirs: row[1] == "t"}
	return nil
}

// insertedInFamily returns the session's count of rows put into the target and its heirs, or 0 if it has none.
func (c *postgresConn) insertedInFamily(ctx context.Context) (int64, error) {
	if !c.target.hasHeirs {
		return 0, nil
	}
	const query = `WITH RECURSIVE family (oid) AS (SELECT to_regclass($1)::oid
			UNION SELECT inhrelid FROM pg_catalog.pg_inherits JOIN family ON inhparent = family.oid)
		SELECT sum(pg_stat_get_xact_tuples_inserted(oid)) FROM family`
	row, err := c.askRow(ctx, query, c.target.table)
	if err != nil {
		return 0, err
	}
	return strconv.ParseInt(row[0], 10, 64)
}

func (l *postgresLoader) add(cells []value.Value) error {
	l.sent++
	return l.writer.add(cells)
}

func (l *postgresLoader) end() error {
	stored, err := l.writer.finish()
	if err != nil || stored >= l.sent {
		return err
	}
	after, err := l.conn.insertedInFamily(l.ctx)
	stored = max(stored, after-l.before)
	if err != nil || stored >= l.sent {
		return err
	}
	return errSkipped(message.Counted(l.sent-stored, "row"))
}
