package database

import (
	"context"
	"strconv"
	"strings"

	"github.com/evmap/evmap/pkg/internal/format/sql"
)

func (c *postgresConn) constraints(ctx context.Context, table string) (constraints, error) {
	// The operator has its schema, or a type such as citext would be compared as text if that is not in the path.
	const indexes = `SELECT indexrelid, CASE WHEN indpred IS NULL AND indisvalid THEN attname END,
			(SELECT format('OPERATOR(%s.%s)', oprnamespace::regnamespace, oprname)
				FROM pg_catalog.pg_opclass c JOIN pg_catalog.pg_amop ON amopfamily = opcfamily
					JOIN pg_catalog.pg_operator o ON o.oid = amopopr
				WHERE c.oid = indclass[i] AND amopstrategy = 3
					AND amoplefttype = opcintype AND amoprighttype = opcintype),
			(SELECT format('%s.%I', collnamespace::regnamespace, collname)
				FROM pg_catalog.pg_collation WHERE oid = indcollation[i])
		FROM pg_catalog.pg_index CROSS JOIN generate_series(0, indnkeyatts - 1) i
			LEFT JOIN pg_catalog.pg_attribute ON attrelid = indrelid AND attnum = indkey[i]
		WHERE indrelid = to_regclass($1) AND indisunique ORDER BY indexrelid, i`
	const index, column, operator, collation = 0, 1, 2, 3
	const ties = `SELECT EXISTS (SELECT FROM pg_catalog.pg_constraint WHERE conrelid = c.oid AND confrelid = c.oid),
			relhasrules OR row_security_active(c.oid)
			OR EXISTS (SELECT FROM pg_catalog.pg_trigger WHERE tgrelid = c.oid AND NOT tgisinternal)
			OR EXISTS (SELECT FROM pg_catalog.pg_index WHERE indrelid = c.oid AND NOT indimmediate)
		FROM pg_catalog.pg_class c WHERE oid = to_regclass($1)`
	table = sql.Postgres.QuoteTable(table)
	var found constraints
	rows, err := c.ask(ctx, indexes, table)
	if err != nil {
		return found, err
	}
	for _, row := range rows {
		found.addPart(row[index], indexPart{row[column], row[operator], row[collation]})
	}
	row, err := c.askRow(ctx, ties, table)
	if err != nil {
		return found, err
	}
	found.refersToItself = row[0] == "t"
	found.hasTriggers = row[1] == "t"
	return found, nil
}

func (c *postgresConn) loadByKey(ctx context.Context, table *keyedTable) (keyedLoader, error) {
	s := newStaging(c, table)
	return newBatchLoader(func(changes []change) error { return s.apply(ctx, changes) }), nil
}

// stage makes one table for each transaction, since every table holds a lock until that ends.
func (c *postgresConn) stage(ctx context.Context, table *keyedTable, places []int) (loader, error) {
	statement := "TRUNCATE " + table.stage()
	if !c.hasStage {
		statement = postgresStage(table)
	}
	if err := c.exec(ctx, statement); err != nil {
		return nil, err
	}
	c.hasStage = true
	return stageCopy{c.copy(ctx, table.stageName(), stageColumns(table, places))}, nil
}

// postgresStage returns the statement that makes the stage. Its columns are
// out of their domains, which may refuse the null of a row that lacks one.
func postgresStage(table *keyedTable) string {
	columns := []string{"0 AS shape", "0 AS turn", "''::text AS mask"}
	for place := range table.columns {
		column := table.stored(place)
		if !table.isKey(place) {
			column = table.outOfDomain(place)
		}
		columns = append(columns, column+" AS "+stageColumn(place))
	}
	query := "SELECT " + strings.Join(columns, ", ") + " FROM " + table.quoted()
	return "CREATE TEMPORARY TABLE " + table.stage() + " ON COMMIT DROP AS " + query + " WITH NO DATA"
}

// stageCopy is the loader of the stage, where nothing can skip a row.
type stageCopy struct{ *copyWriter }

func (s stageCopy) end() error {
	_, err := s.finish()
	return err
}

// update leaves out the rows that it would not change, which PostgreSQL
// would write again. A trigger has to see them, since it may change them.
func (c *postgresConn) update(ctx context.Context, table *keyedTable, rows *shape) (int64, error) {
	if table.hasTriggers {
		return c.affect(ctx, table.updateStaged(rows, ""))
	}
	counts, err := c.askRow(ctx, table.updateDiffering(rows, c.changedAll))
	if err != nil {
		return 0, err
	}
	changed, err := strconv.ParseInt(counts[0], 10, 64)
	if err != nil {
		return 0, err
	}
	c.changedAll = changed == int64(rows.rows)
	unchanged, err := strconv.ParseInt(counts[1], 10, 64)
	return changed + unchanged, err
}

func (c *postgresConn) affect(ctx context.Context, statement string) (int64, error) {
	tag, err := c.pg.ExecParams(ctx, statement, nil, nil, nil, nil).Close()
	return tag.RowsAffected(), postgresError(err)
}

func (c *postgresConn) count(ctx context.Context, query string) (int64, error) {
	row, err := c.askRow(ctx, query)
	if err != nil {
		return 0, err
	}
	return strconv.ParseInt(row[0], 10, 64)
}
