package database

import (
	"slices"
	"strconv"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
)

// Column is a column of a table or of a query's result.
type Column struct {
	format.Column
	// Automatic says that the database fills the column if a row leaves it out:
	// it counts up by itself, is computed, or has a default.
	Automatic bool
	// hiddenDefault says that it may be automatic all the same, as the column of a view may.
	hiddenDefault bool
	insertOnly    bool // PostgreSQL's GENERATED ALWAYS AS IDENTITY, which no UPDATE can set
	countsForNull bool // MySQL's AUTO_INCREMENT, which takes its next number in place of null

	storage
}

// class is a family of types whose values are read and checked alike.
type class uint8

const (
	textual class = iota // and every type that the database alone understands
	integer
	boolean
	decimal
	floating
	instant // a date and a time of day
	date
	timeOfDay
	binary
	document // JSON
	array    // of PostgreSQL
	untyped  // of SQLite, which stores each value as it comes
)

// syntax fits text to a type that has rules of its own, such as an enum or a range.
type syntax func(f fitter, text string) (value.Value, error)

// storage is how a column keeps values.
type storage struct {
	class     class
	length    int  // if not 0, the most characters of text, or the very number of bytes
	scaled    bool // digits past places are rounded away
	places    int
	precision int      // the digits of a decimal, if not 0
	bits      int      // of a float
	item      *storage // of an array
	delimiter string   // between its items
	syntax    syntax   // nil for text that is stored as it is
	// affinity marks a column of SQLite that takes any text, but turns what looks like a number into one.
	affinity bool
	// strict marks one of those that takes only its own type: the row's number, or any of a STRICT table.
	strict   bool
	unsigned bool // a negative number would wrap around
	year     bool // MySQL reads 24 as 2024
	packed   bool // MySQL sends a BIT as bytes
	stamped  bool // MariaDB stores the time of the load for null
}

func newColumn(name string, s storage) Column {
	column := format.Column{Name: name, Type: s.valueType(), Calendar: s.calendar()}
	if s.class == decimal && s.precision > 0 {
		// PostgreSQL's places may be negative, or more than the precision.
		column.Scale = max(s.places, 0)
		column.Precision = max(s.precision-s.places, 0) + column.Scale
	}
	if s.class == array {
		column.Item = new(newColumn("", *s.item).Column)
	}
	return Column{Column: column, storage: s}
}

func (s storage) valueType() value.Type {
	switch s.class {
	case integer:
		return value.IntType
	case boolean:
		return value.BoolType
	case decimal:
		return value.NumberType
	case floating:
		if s.bits == 32 {
			return value.FloatType
		}
		return value.DoubleType
	case instant:
		return value.TimeType
	case binary:
		return value.BytesType
	case document:
		return value.ObjectType
	case array:
		return value.ListType
	case untyped:
		return value.AnyType
	}
	return value.StringType
}

func (s storage) calendar() format.Calendar {
	switch s.class {
	case instant:
		return format.Instant
	case date:
		return format.Date
	case timeOfDay:
		return format.TimeOfDay
	}
	return format.NoCalendar
}

// typeArguments returns the numbers in a type such as decimal(10,2), and whether it has the second.
func typeArguments(declared string) (size, places int, scaled bool) {
	_, arguments, _ := strings.Cut(declared, "(")
	arguments, _, _ = strings.Cut(arguments, ")")
	first, second, scaled := strings.Cut(arguments, ",")
	size, _ = strconv.Atoi(strings.TrimSpace(first))
	places, _ = strconv.Atoi(strings.TrimSpace(second))
	return size, places, scaled
}

// mayHaveDefault reports whether leaving the column out may differ from giving it null.
func (c *Column) mayHaveDefault() bool { return c.Automatic || c.hiddenDefault }

// findColumn returns the column of a name, or else the only one that differs from it by case, or nil.
func findColumn(columns []Column, name string) *Column {
	if i := slices.IndexFunc(columns, func(c Column) bool { return c.Name == name }); i >= 0 {
		return &columns[i]
	}
	similar := func(c Column) bool { return strings.EqualFold(c.Name, name) }
	if i := slices.IndexFunc(columns, similar); i >= 0 && !slices.ContainsFunc(columns[i+1:], similar) {
		return &columns[i]
	}
	return nil
}

func namesOf(columns []*Column) []string {
	names := make([]string, len(columns))
	for i, c := range columns {
		names[i] = c.Name
	}
	return names
}
