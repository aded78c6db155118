package database

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/evmap/evmap/pkg/internal/format/sql"
)

// The stage has these columns, and then c0, c1 and so on for those of the table, by their places:
//
//	shape  the number of the row's shape, or deleting
//	turn   the place of its change in the set
//	mask   which columns its events give, as appendMask writes it
const stageAlias = "evmap_stage"

func stageColumn(place int) string { return "c" + strconv.Itoa(place) }

// staged returns a column of the stage's row, as a statement names it.
func staged(place int) string { return stageAlias + "." + stageColumn(place) }

// stageColumns returns the columns of the stage that are filled for some places.
func stageColumns(table *keyedTable, places []int) []*Column {
	named := func(name string, s storage) *Column { return new(newColumn(name, s)) }
	number := storage{class: integer}
	columns := []*Column{named("shape", number), named("turn", number), named("mask", storage{})}
	for _, place := range places {
		columns = append(columns, named(stageColumn(place), table.columns[place].storage))
	}
	return columns
}

// stageName returns the name of the stage, as the option table would give it.
func (t *keyedTable) stageName() string {
	if t.dialect == sql.Postgres {
		return "pg_temp." + stageAlias
	}
	if schema, _ := t.dialect.SplitTable(t.name); schema != "" { // a session of MySQL need not have one of its own
		return schema + "." + stageAlias
	}
	return stageAlias
}

func (t *keyedTable) stage() string { return t.dialect.QuoteTable(t.stageName()) }

// ofShape returns the condition that a row of the stage has a shape.
func ofShape(number string) string { return stageAlias + ".shape = " + number }

// joined returns the stage with the stored row for each of its own. MySQL is
// told to go through the stage, since it would lock every row of the table that it read.
func (t *keyedTable) joined() string {
	join := " JOIN "
	if t.dialect == sql.MySQL {
		join = " STRAIGHT_JOIN "
	}
	return t.stage() + join + t.quoted() + " ON " + t.sameKey(staged)
}

// countRespeltKeys returns the query for keys that the stage has in several spellings, such as 1 and 1.0.
func (t *keyedTable) countRespeltKeys() string {
	var key []string
	for _, part := range t.key {
		key = append(key, part.collated(staged(part.place)))
	}
	return fmt.Sprintf("SELECT count(*) FROM (SELECT 1 FROM %s GROUP BY %s HAVING min(turn) < max(turn)) AS respelt",
		t.stage(), strings.Join(key, ", "))
}

// countStored returns the query for the rows of a shape that the table has, and that meet a further condition.
func (t *keyedTable) countStored(rows *shape, condition string) string {
	query := "SELECT count(*) FROM " + t.joined() + " WHERE " + ofShape(rows.number) + condition
	if t.dialect == sql.MySQL { // or it would not see rows that are newer than the transaction
		query += " LOCK IN SHARE MODE"
	}
	return query
}

func (t *keyedTable) deleteStaged() string {
	if t.dialect == sql.MySQL {
		return fmt.Sprintf("DELETE %s FROM %s WHERE %s", t.quoted(), t.joined(), ofShape(deleting))
	}
	return fmt.Sprintf("DELETE FROM %s USING %s WHERE %s AND %s",
		t.quoted(), t.stage(), ofShape(deleting), t.sameKey(staged))
}

// updateStaged returns the statement for the rows that countStored counts.
func (t *keyedTable) updateStaged(rows *shape, condition string) string {
	assignments := listOf(t.updated(rows.places()), func(place int) string { return t.assignment(rows, place) })
	if t.dialect == sql.MySQL {
		return fmt.Sprintf("UPDATE %s SET %s WHERE %s", t.joined(), assignments, ofShape(rows.number)+condition)
	}
	return fmt.Sprintf("UPDATE %s SET %s FROM %s WHERE %s AND %s",
		t.quoted(), assignments, t.stage(), ofShape(rows.number), t.sameKey(staged)+condition)
}

// updateDiffering returns PostgreSQL's statement that updates only the rows of a shape which differ from the
// stored ones. It gives their number, and that of the rows which are stored as they are.
//
// Each number takes a pass over the rows, and the server leaves out the second if the first
// has found them all. The unchanged ones come first, unless no row is expected to be.
func (t *keyedTable) updateDiffering(rows *shape, expectsAllChanged bool) string {
	const statement = `WITH evmap_unchanged AS (%s), evmap_changed AS (%s RETURNING 1)
		SELECT count(*), CASE WHEN count(*) < %d THEN (TABLE evmap_unchanged) ELSE 0 END FROM evmap_changed`
	differs := t.differs(t.updated(rows.places()))
	condition := " AND " + differs
	if !expectsAllChanged {
		condition += " AND (TABLE evmap_unchanged) < " + strconv.Itoa(rows.rows)
	}
	return fmt.Sprintf(statement, t.countStored(rows, " AND NOT "+differs), t.updateStaged(rows, condition), rows.rows)
}

// differs returns the condition that a stored row has other bytes at some places. It needs no type to have an =.
func (t *keyedTable) differs(places []int) string {
	return fmt.Sprintf("ROW(%s)::record *<> ROW(%s)::record", listOf(places, t.outOfDomain), listOf(places, staged))
}

// outOfDomain returns a stored column of PostgreSQL in its base type.
func (t *keyedTable) outOfDomain(place int) string { return "COALESCE(" + t.stored(place) + ", NULL)" }

func (t *keyedTable) assignment(rows *shape, place int) string {
	column := t.dialect.Quote(t.columns[place].Name)
	if t.dialect == sql.MySQL {
		column = t.stored(place)
	}
	if rows.giving[place] == rows.rows {
		return column + " = " + staged(place)
	}
	return fmt.Sprintf("%s = CASE WHEN substr(%s.mask, %d, 1) = '1' THEN %s ELSE %s END",
		column, stageAlias, place+1, staged(place), t.stored(place))
}

// insertStaged returns the statement for the rows of a shape that the table
// lacks. The stage has null where one lacks a column, which then has no default.
func (t *keyedTable) insertStaged(rows *shape) string {
	places := rows.places()
	insert := t.dialect.Insert(t.name, namesOf(appendAt(nil, t.columns, places)))
	return fmt.Sprintf("%s SELECT %s FROM %s WHERE %s AND NOT EXISTS (SELECT 1 FROM %s WHERE %s) ORDER BY %s.turn",
		insert, listOf(places, staged), t.stage(), ofShape(rows.number), t.quoted(), t.sameKey(staged), stageAlias)
}
