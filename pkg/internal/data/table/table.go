// Package table keeps the rows of a lookup table in one string, so that they
// take little memory and the collector has nothing to scan.
package table

import (
	"hash/maphash"
	"iter"

	"github.com/evmap/evmap/pkg/internal/data/path"
	"github.com/evmap/evmap/pkg/internal/data/value"
)

// Table finds rows by their keys. It never changes, so all workers share it.
//
// The rows themselves are sorted into buckets by the hash of their keys. A search
// then misses the processor's cache once, where a Go map of them misses it twice.
type Table struct {
	store
	seed   maphash.Seed
	rows   string   // each after its length; within a bucket, in the order of their file
	starts []uint32 // where each bucket begins in rows, and where the last ends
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

// bucketOf relies on the number of buckets being a power of two.
func (t *Table) bucketOf(key string) int {
	buckets := len(t.starts) - 1
	return int(maphash.String(t.seed, key) & uint64(buckets-1))
}

func (t *Table) bucket(key string) string {
	i := t.bucketOf(key)
	return t.rows[t.starts[i]:t.starts[i+1]]
}

// search returns the first of rows that has the key, or "", and the rows after it.
func search(rows, key string) (found Row, rest string) {
	for rows != "" {
		var row string
		row, rows = value.CutSized(rows)
		if Row(row).Key() == key {
			return Row(row), rows
		}
	}
	return "", ""
}

// Find returns the first row of a key.
func (t *Table) Find(key string) (Row, bool) {
	row, _ := search(t.bucket(key), key)
	return row, row != ""
}

// FindAll returns the rows of a key, in the order of their file.
func (t *Table) FindAll(key string) iter.Seq[Row] {
	return func(yield func(Row) bool) {
		row, rest := search(t.bucket(key), key)
		for row != "" && yield(row) {
			row, rest = search(rest, key)
		}
	}
}

// Value returns a whole row. Its text lasts as long as the table.
func (s *store) Value(a *value.Arena, row Row) value.Value {
	id, rest := row.open()
	h := &s.headers[id]
	if h.isTree {
		tree, _ := value.CutNumber(rest)
		return s.trees[tree]
	}
	fields := a.CopyMembers(h.fields)
	directory, texts := value.CutSized(rest)
	for i := range fields {
		var length, style uint64
		length, style, directory = cutCell(directory)
		fields[i].Value = newCell(texts[:length], style)
		texts = texts[length:]
	}
	return a.ObjectOf(fields).With(h.flags)
}

// FirstField returns the name of a row's first field, or "" if it has none.
func (s *store) FirstField(row Row) string {
	id, _ := row.open()
	if fields := s.headers[id].fields; len(fields) > 0 {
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

// Of returns the field of a row.
func (c Column) Of(row Row) value.Value {
	id, rest := row.open()
	directory, texts := value.CutSized(rest)
	var start, length, style uint64 // so Missing, unless the row has the field
	for range c[id] + 1 {
		start += length
		length, style, directory = cutCell(directory)
	}
	return newCell(texts[start:start+length], style)
}
