package database

import (
	"fmt"
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format/sql"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// constraints are what ties the rows of a table together.
type constraints struct {
	unique         []uniqueIndex
	hasTriggers    bool // in PostgreSQL also rules, row-level security, and deferrable unique indexes
	refersToItself bool // by a foreign key; not asked of SQLite
}

type uniqueIndex struct {
	name  string
	parts []indexPart
}

// indexPart is a column of an index, with how the index compares its values.
type indexPart struct {
	// column is empty unless the index has all of the column, in every row.
	column string
	// Both are SQL. Without a collation, the column's own holds.
	operator, collation string
}

// addPart adds to the index of a name. The parts of one index come together.
func (c *constraints) addPart(index string, part indexPart) {
	if len(c.unique) == 0 || c.unique[len(c.unique)-1].name != index {
		c.unique = append(c.unique, uniqueIndex{name: index})
	}
	last := &c.unique[len(c.unique)-1]
	last.parts = append(last.parts, part)
}

// columns returns the names of the index's parts.
func (x uniqueIndex) columns() []string {
	var names []string
	for _, part := range x.parts {
		names = append(names, part.column)
	}
	return names
}

// collated returns an expression as the index sorts it.
func (p indexPart) collated(expression string) string {
	if p.collation == "" {
		return expression
	}
	return expression + " COLLATE " + p.collation
}

// keyedTable is a table whose rows are found by a key.
type keyedTable struct {
	constraints
	dialect       sql.Dialect
	name          string
	columns       []*Column // those that take a value, in the order of a row's cells
	key           []keyPart
	keepsExisting bool
}

type keyPart struct {
	indexPart
	place int // among the table's columns
}

// newKeyedTable finds the unique index that has just the columns of the target's key.
func newKeyedTable(target *sql.Target, columns []Column, rules constraints) (*keyedTable, error) {
	t := &keyedTable{
		constraints:   rules,
		dialect:       target.Dialect,
		name:          target.Table,
		keepsExisting: target.KeepsExisting,
	}
	for i := range columns {
		if !columns[i].Computed {
			t.columns = append(t.columns, &columns[i])
		}
	}
	var names []string
	for _, name := range target.Key {
		column := findColumn(columns, name)
		if column == nil {
			return nil, fmt.Errorf("key: %w", errNoColumn(t.name, columns, name))
		}
		if column.Computed {
			return nil, fmt.Errorf("key: the table computes %s, so no event can give it", message.Quote(column.Name))
		}
		names = append(names, column.Name)
	}
	at := slices.IndexFunc(t.unique, func(x uniqueIndex) bool { return haveSameNames(x.columns(), names) })
	if at < 0 {
		return nil, t.errNoIndex(names)
	}
	for _, part := range t.unique[at].parts {
		t.key = append(t.key, keyPart{part, slices.Index(namesOf(t.columns), part.column)})
	}
	return t, nil
}

func haveSameNames(a, b []string) bool {
	return slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b)))
}

func (t *keyedTable) errNoIndex(key []string) error {
	advice := []string{"add one"}
	for _, index := range t.unique {
		if names := index.columns(); !slices.Contains(names, "") {
			advice = append(advice, "use key="+message.Printable(strings.Join(names, ",")))
		}
	}
	const fault = "the table %s has no primary key or unique index on just %s, so a key could name several rows; %s"
	columns := message.Printable(strings.Join(key, ", "))
	return fmt.Errorf(fault, message.Quote(t.name), columns, strings.Join(advice, ", or "))
}

// checkGiven refuses a row whose field for the key has gone to another column, which differs only by case.
func (t *keyedTable) checkGiven(given []*Column) error {
	for _, part := range t.key {
		if !slices.Contains(given, t.columns[part.place]) {
			return fmt.Errorf("an event lacks the key %s", message.Quote(part.column))
		}
	}
	return nil
}

func (t *keyedTable) quoted() string { return t.dialect.QuoteTable(t.name) }

// stored returns a column of the stored row, as a statement names it.
func (t *keyedTable) stored(place int) string {
	return t.quoted() + "." + t.dialect.Quote(t.columns[place].Name)
}

func (t *keyedTable) isKey(place int) bool {
	return slices.ContainsFunc(t.key, func(part keyPart) bool { return part.place == place })
}

// sameKey returns the condition that the stored row has a key. given returns the expression for one of its columns.
func (t *keyedTable) sameKey(given func(place int) string) string {
	var conditions []string
	for _, part := range t.key {
		conditions = append(conditions, t.stored(part.place)+" "+part.operator+" "+part.collated(given(part.place)))
	}
	return strings.Join(conditions, " AND ")
}

// mayRespell reports whether the key of a change could equal one of another text. That of plain integers cannot.
func (t *keyedTable) mayRespell(c change) bool {
	return slices.ContainsFunc(t.key, func(part keyPart) bool {
		return t.columns[part.place].class != integer || c.cells[part.place].Raw() == "-0"
	})
}

// updated returns those of some places that change in a row which is there. Its key keeps its spelling.
func (t *keyedTable) updated(places []int) []int {
	return slices.DeleteFunc(slices.Clone(places), func(place int) bool {
		return t.keepsExisting || t.isKey(place) || t.columns[place].insertOnly
	})
}

// suitsUpsert reports whether the database's own upsert does no more than is
// asked. It tries to insert first, which fires triggers and meets every unique index.
func (t *keyedTable) suitsUpsert() bool {
	for place, column := range t.columns {
		if column.countsForNull && !t.isKey(place) {
			return false
		}
	}
	return len(t.unique) == 1 && !t.hasTriggers
}

func isGiven(cell value.Value) bool { return cell.Kind() != value.Missing }

// givenPlaces returns the places of the cells that a row has.
func givenPlaces(cells []value.Value) []int {
	var places []int
	for place, cell := range cells {
		if isGiven(cell) {
			places = append(places, place)
		}
	}
	return places
}

// appendMask appends a character for each cell: 1 if the row has it, and 0 if not.
func appendMask(dst []byte, cells []value.Value) []byte {
	for _, cell := range cells {
		if isGiven(cell) {
			dst = append(dst, '1')
		} else {
			dst = append(dst, '0')
		}
	}
	return dst
}

// appendAt appends the items at some places.
func appendAt[T any](dst, items []T, places []int) []T {
	for _, place := range places {
		dst = append(dst, items[place])
	}
	return dst
}

// listOf returns the SQL for each of some places, with commas between.
func listOf(places []int, item func(place int) string) string {
	items := make([]string, len(places))
	for i, place := range places {
		items[i] = item(place)
	}
	return strings.Join(items, ", ")
}
