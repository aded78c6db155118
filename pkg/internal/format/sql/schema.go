package sql

import (
	"fmt"
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/text/message"
)

// mostColumns is more than MySQL and PostgreSQL allow, and as many as SQLite does.
const mostColumns = 2000

// Schema works out the columns of a new table from the mapping, the input's columns and the rows.
type Schema struct {
	target  *Target
	columns []*survey
	byName  map[string]*survey
	decoder Decoder
	current []*survey // of the decoder's row
	hasRows bool      // one that is stored, and so shows what columns there are
}

// NewSchema returns the schema as far as the mapping and the input give it.
func (t *Target) NewSchema() *Schema {
	s := &Schema{target: t, byName: map[string]*survey{}}
	for i, column := range t.Columns {
		s.column(column.Name).source = &t.Columns[i]
	}
	leaves := t.Shape.Leaves()
	for i, name := range t.Names {
		column, hole := s.column(name), leaves[i].Shape
		column.source = hole.Column
		if hole.Column == nil {
			column.declared = hole.Type
		}
	}
	return s
}

func (s *Schema) column(name string) *survey {
	key := s.target.Dialect.fold(name)
	if s.byName[key] == nil {
		s.byName[key] = &survey{dialect: s.target.Dialect, name: name, source: s.target.sourceOf(name)}
		s.columns = append(s.columns, s.byName[key])
	}
	return s.byName[key]
}

// Empty reports whether no column is known yet, or only the key of rows that are deleted.
func (s *Schema) Empty() bool {
	return !s.hasRows && s.target.Names == nil && len(s.target.Columns) == 0
}

// HasRows reports whether a row to store has been added.
func (s *Schema) HasRows() bool { return s.hasRows }

// NeedsRows reports whether the columns or their types depend on the events.
func (s *Schema) NeedsRows() bool {
	return s.target.Names == nil || slices.ContainsFunc(s.columns, (*survey).needsValues)
}

// Add takes the rows of a block into account.
func (s *Schema) Add(block string) error {
	for row := range s.decoder.Rows(block) {
		if row.Renamed {
			if err := s.rename(row.Names); err != nil {
				return err
			}
		}
		s.hasRows = s.hasRows || row.Action == Store
		for i, cell := range row.Cells {
			s.current[i].add(cell)
		}
	}
	return nil
}

func (s *Schema) rename(names []string) error {
	s.current = s.current[:0]
	for _, name := range names {
		s.current = append(s.current, s.column(name))
		if len(s.columns) > mostColumns {
			return fmt.Errorf("the events have more than %d different fields, the latest %s; "+
				"if keys are data, pick fields with --select or use entries()", mostColumns, message.Quote(name))
		}
	}
	return nil
}

// Definition returns the table and its columns, as CREATE TABLE takes them.
func (s *Schema) Definition() string {
	d := s.target.Dialect
	key := s.keyNames()
	var parts []string
	for _, c := range s.columns {
		declared := c.definition()
		if slices.Contains(key, c.name) {
			declared = d.keyType(declared, len(key))
		}
		parts = append(parts, d.Quote(c.name)+" "+declared)
	}
	if len(key) > 0 {
		parts = append(parts, "PRIMARY KEY ("+d.quoteAll(key)+")")
	}
	definition := d.QuoteTable(s.target.Table) + " (" + strings.Join(parts, ", ") + ")"
	if d == MySQL {
		definition += " ENGINE=InnoDB DEFAULT CHARSET=utf8mb4"
	}
	return definition
}

// keyNames returns the key as its columns are spelt, as far as those are known.
func (s *Schema) keyNames() []string {
	var names []string
	for _, c := range s.columns {
		names = append(names, c.name)
	}
	key := slices.Clone(s.target.Key)
	for i, place := range key.placesIn(names) {
		if place >= 0 {
			key[i] = names[place]
		}
	}
	return key
}

// isWideForMySQL reports whether InnoDB would doubt that a row fits half a page of 16 KiB.
func (s *Schema) isWideForMySQL() bool {
	const room, textWidth, decimalWidth, otherWidth = 8000, 42, 30, 8
	width := 0
	for _, c := range s.columns {
		switch definition := c.definition(); {
		case strings.HasPrefix(definition, "LONG"):
			width += textWidth
		case strings.HasPrefix(definition, "DECIMAL"):
			width += decimalWidth
		default:
			width += otherWidth
		}
	}
	return s.target.Dialect == MySQL && width > room
}
