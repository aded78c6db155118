// Package table keeps the rows of a lookup table, packed into a few large
// strings so that they take little memory and the collector has little to scan.
package table

import (
	"github.com/evmap/evmap/pkg/internal/data/path"
	"github.com/evmap/evmap/pkg/internal/data/value"
)

// Table finds rows by their keys. It never changes, so all workers share it. The zero Table has no rows.
type Table struct {
	store
	only map[string]Row   // unless a key can have many
	many map[string][]Row // if it can
}

// store has what rows refer to by number.
type store struct {
	headers []header
	trees   []value.Value // the rows that cells cannot hold: XML, and all that is no object
}

// header is what rows with the same fields have in common.
type header struct {
	fields []value.Member // without values
	flags  value.Flags
	isTree bool
}

// Find returns the row of a key.
func (t *Table) Find(key []byte) (Row, bool) {
	row, ok := t.only[string(key)]
	return row, ok
}

// FindAll returns the rows of a key, in the order of their file, from a table that [Builder.Lists] has made.
func (t *Table) FindAll(key []byte) []Row { return t.many[string(key)] }

// Value returns a whole row. Its text lasts as long as the table.
func (s *store) Value(a *value.Arena, row Row) value.Value {
	h := &s.headers[row.header()]
	if h.isTree {
		return s.trees[row.tree()]
	}
	fields := a.CopyMembers(h.fields)
	for i := range fields {
		fields[i].Value = row.cell(i)
	}
	return a.ObjectOf(fields).With(h.flags)
}

// FirstField returns the name of a row's first field, or "" if it has none.
func (s *store) FirstField(row Row) string {
	if fields := s.headers[row.header()].fields; len(fields) > 0 {
		return fields[0].Key
	}
	return ""
}

// Column is where one field stands in the rows of each header, or -1.
type Column []int

// Column finds a field as a path of that one name would. It returns false if only [Table.Value] can get at it.
func (t *Table) Column(name string) (Column, bool) {
	column := make(Column, len(t.headers))
	for i, h := range t.headers {
		if h.isTree {
			return nil, false
		}
		column[i] = h.find(name)
	}
	return column, true
}

func (h header) find(name string) int {
	at := path.Column(h.fields, name)
	if at >= 0 && h.fields[at].Key != name && h.flags&value.Flat == 0 {
		return -1 // only the columns of a flat row may be spelt otherwise
	}
	return at
}

// Of returns the field of a row, in a time that does not depend on the row's width.
func (c Column) Of(row Row) value.Value {
	if at := c[row.header()]; at >= 0 {
		return row.cell(at)
	}
	return value.Value{}
}
