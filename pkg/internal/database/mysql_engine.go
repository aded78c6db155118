package database

import (
	"context"
	"fmt"
	"strings"

	"github.com/evmap/evmap/pkg/internal/format/sql"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// mysqlTable names a table. An empty schema is the current one.
type mysqlTable struct{ schema, name string }

func (t mysqlTable) condition() string {
	const condition = `table_schema = COALESCE(NULLIF(_utf8mb4 X'%x', ''), DATABASE()) AND table_name = _utf8mb4 X'%x'`
	return fmt.Sprintf(condition, t.schema, t.name)
}

// checkUndoable looks at the table, and at all those under it if it is a view.
func (c *mysqlConn) checkUndoable(ctx context.Context, table string) error {
	schema, name := sql.MySQL.SplitTable(table)
	seen := map[mysqlTable]bool{}
	for pending := []mysqlTable{{schema, name}}; len(pending) > 0; pending = pending[1:] {
		next := pending[0]
		if seen[next] {
			continue
		}
		seen[next] = true
		if err := c.checkEngine(ctx, next); err != nil {
			return err
		}
		under, err := c.tablesUnder(ctx, next)
		if err != nil {
			return err
		}
		pending = append(pending, under...)
	}
	return nil
}

func (c *mysqlConn) checkEngine(ctx context.Context, table mysqlTable) error {
	const engineWithoutTransactions = `SELECT engine
		FROM information_schema.tables JOIN information_schema.engines USING (engine) WHERE transactions = 'NO' AND `
	rows, err := c.ask(ctx, engineWithoutTransactions+table.condition())
	if len(rows) == 0 {
		return mysqlError(err)
	}
	return fmt.Errorf(
		"the table %s uses %s, which could not undo a load that fails; add --append to load it all the same",
		message.Quote(table.name), rows[0][0].text)
}

// joinedTable matches a table in the definition of a view, which the server always writes with its schema.
var joinedTable = lazyPattern("(?:from|join) \\(*`((?:[^`]|``)+)`\\.`((?:[^`]|``)+)`")

// tablesUnder returns those that a view reads, as far as the user may see. MariaDB has no list of them.
func (c *mysqlConn) tablesUnder(ctx context.Context, view mysqlTable) ([]mysqlTable, error) {
	rows, err := c.ask(ctx, "SELECT view_definition FROM information_schema.views WHERE "+view.condition())
	if len(rows) == 0 {
		return nil, mysqlError(err)
	}
	unquote := strings.NewReplacer("``", "`").Replace
	var tables []mysqlTable
	for _, match := range joinedTable().FindAllStringSubmatch(rows[0][0].text, -1) {
		tables = append(tables, mysqlTable{unquote(match[1]), unquote(match[2])})
	}
	return tables, nil
}

// rollBack reports rows that stay in a table which checkUndoable could not see, such as one that a trigger fills.
func (c *mysqlConn) rollBack(ctx context.Context) error {
	const incompleteRollback = "1196"
	if c.exec(ctx, "ROLLBACK") != nil {
		return nil // the connection is gone, and the server has done what it can
	}
	if c.checkWarnings(ctx, func(code, _ string) bool { return code == incompleteRollback }) != nil {
		return errNotUndone
	}
	return nil
}
