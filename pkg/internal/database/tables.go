package database

import "github.com/evmap/evmap/pkg/internal/format/sql"

// TablesQuery returns the query that lists a database's own tables and views, in
// order. Its columns are table, as the option of that name takes it, and kind.
func (a Address) TablesQuery() string {
	switch a.dialect {
	case sql.MySQL:
		return "SELECT IF(INSTR(table_name, '.'), CONCAT(table_schema, '.', table_name), table_name) AS `table`, " +
			"IF(table_type = 'VIEW', 'view', 'table') AS kind " +
			"FROM information_schema.tables WHERE table_schema = database() AND table_type <> 'SEQUENCE' " +
			"ORDER BY CAST(table_name AS BINARY)"
	case sql.Postgres:
		return `SELECT (CASE WHEN pg_catalog.pg_table_is_visible(c.oid) AND strpos(relname, '.') = 0 THEN relname::text
				ELSE nspname || '.' || relname END) COLLATE "C" AS "table",
			CASE WHEN relkind IN ('v', 'm') THEN 'view' ELSE 'table' END AS kind
			FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = relnamespace
			WHERE relkind IN ('r', 'p', 'f', 'v', 'm') AND NOT relispartition
				AND nspname <> 'information_schema' AND nspname !~ '^pg_' ORDER BY 1`
	default:
		return `SELECT name AS "table", type AS kind FROM sqlite_schema
			WHERE type IN ('table', 'view') AND name NOT GLOB 'sqlite_*' ORDER BY name`
	}
}
