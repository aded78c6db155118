package database

import (
	"slices"
	"strings"
)

// Column is a column of a table or of a query's result.
type Column struct {
	Name string
	// Type is string, int, number, bool, time, object or list.
	Type string
	// Automatic says that the database fills the column if a row leaves it out:
	// it counts up by itself, is computed, or has a default.
	Automatic bool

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

// storage is how a column keeps values.
type storage struct {
	class  class
	length int  // the most characters of text, if not 0
	scaled bool // digits past places are rounded away
	places int
	bits   int      // of a float
	item   *storage // of an array
	// affinity marks a column of SQLite that takes any text, but turns what looks like a number into one.
	affinity bool
	// strict marks one of those that takes only its own type: the row's number, or any of a STRICT table.
	strict bool
	// members is the declaration of an ENUM or SET of MySQL, which takes other numbers as positions.
	members string
	year    bool // MySQL reads 24 as 2024
	packed  bool // MySQL sends a BIT as bytes
}

func newColumn(name string, s storage) Column {
	column := Column{Name: name, Type: "string", storage: s}
	switch s.class {
	case integer:
		column.Type = "int"
	case boolean:
		column.Type = "bool"
	case decimal, floating:
		column.Type = "number"
	case instant:
		column.Type = "time"
	case document:
		column.Type = "object"
	case array:
		column.Type = "list"
	}
	return column
}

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
