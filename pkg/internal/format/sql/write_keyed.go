package sql

import (
	"fmt"
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
)

// SQL text cannot see its table, so a row with a key gets statements that are right for any: an UPDATE, and an
// INSERT if there is no such row. The databases' own upserts are not. They fail if the row lacks a NOT NULL
// column, though the stored row has it, and MySQL's updates whichever row is in the way, by any unique index.

// appendChange appends the statements for a row with a key.
func (s *sink) appendChange(row *Row) {
	table := s.Dialect.QuoteTable(s.Table)
	where := " WHERE " + string(s.appendSameKey(nil, row))
	if row.Action == Delete {
		s.appendStatements("DELETE FROM " + table + where)
		return
	}
	if !s.KeepsExisting && len(row.Cells) > len(s.Key) {
		s.appendStatements("UPDATE " + table + " SET " + string(s.appendAssignments(nil, row)) + where)
	}
	cells := string(s.appendCells(nil, row.Cells))
	exists := "EXISTS (SELECT 1 FROM " + table + where + ")"
	if s.Dialect != MySQL {
		s.appendStatements(s.insert + " SELECT " + cells + " WHERE NOT " + exists)
		return
	}
	// MariaDB refuses an INSERT that lacks a NOT NULL column even if it has no row, so it must not be run.
	insert := MySQL.literal(s.insert + " VALUES (" + cells + ")")
	const run = "PREPARE evmap FROM @evmap; EXECUTE evmap"
	s.appendStatements("SET @evmap = IF(" + exists + ", 'DO 0', " + insert + "); " + run)
}

func (s *sink) appendAssignments(dst []byte, row *Row) []byte {
	separator := ""
	for i, cell := range row.Cells {
		if slices.Contains(s.keyPlaces, i) {
			continue
		}
		dst = append(dst, separator+s.Dialect.Quote(row.Names[i])+" = "...)
		dst = s.appendCell(dst, cell, s.styles[i])
		separator = ", "
	}
	return dst
}

// appendSameKey appends the condition that the stored row meets.
func (s *sink) appendSameKey(dst []byte, row *Row) []byte {
	separator := ""
	for _, i := range s.keyPlaces {
		// SQLite would take a quoted name that is no column for a string, unless it has its table.
		column := s.Dialect.pick(s.Dialect.Quote(s.Table)+".", "", "") + s.Dialect.Quote(row.Names[i])
		dst = append(dst, separator+column+" = "...)
		dst = s.appendKeyCell(dst, row.Cells[i], s.styles[i])
		separator = " AND "
	}
	return dst
}

// appendKeyCell appends a literal that a server reads as its column's type. Beside a
// column of text, PostgreSQL would refuse the bare number 1, and MySQL find it equal to '01'.
func (s *sink) appendKeyCell(dst []byte, cell value.Value, how style) []byte {
	if s.Dialect != SQLite && cell.Kind() == value.Number {
		how = asText
	}
	return s.appendCell(dst, cell, how)
}

// keyCheck returns a statement that does nothing, and fails unless the table has a unique index on just the key.
func (s *sink) keyCheck() string {
	key := s.schema.keyNames()
	if s.Dialect == MySQL {
		return mysqlKeyCheck(s.Table, key)
	}
	columns := s.Dialect.quoteAll(key)
	return fmt.Sprintf("%s SELECT %s FROM %s WHERE false ON CONFLICT (%s) DO NOTHING",
		s.Dialect.Insert(s.Table, key), columns, s.Dialect.QuoteTable(s.Table), columns)
}

// mysqlKeyCheck sets a mode that does not exist, since outside a procedure nothing else fails with a given message.
func mysqlKeyCheck(table string, key []string) string {
	schema, name := MySQL.SplitTable(table)
	database := "DATABASE()"
	if schema != "" {
		database = MySQL.literal(schema)
	}
	var columns []string
	for _, column := range key {
		columns = append(columns, MySQL.literal(column))
	}
	const check = "SET SESSION sql_mode = IF(EXISTS (SELECT 1 FROM information_schema.statistics " +
		"WHERE table_schema = %s AND table_name = %s AND non_unique = 0 GROUP BY index_name " +
		"HAVING COUNT(*) = %[3]d AND SUM(sub_part IS NULL AND column_name IN (%[4]s)) = %[3]d), " +
		"@@sql_mode, 'the table has no unique index on just the key')"
	return fmt.Sprintf(check, database, MySQL.literal(name), len(key), strings.Join(columns, ", "))
}
