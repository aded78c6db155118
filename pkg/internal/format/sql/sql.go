// Package sql writes events as SQL statements. It also holds what that has in
// common with loading a database directly: names, rows and the types of a new table.
package sql

import (
	"github.com/evmap/evmap/pkg/internal/format"
)

// Format declares SQL text. A database destination takes its options too.
func Format() format.Format {
	dialects := []string{string(SQLite), string(MySQL), string(Postgres)}
	return format.Format{
		Name:       "sql",
		Extensions: []string{".sql"},
		Extension:  ".sql",
		WriteOptions: []format.Option{
			{Name: "table", Help: "The table to insert into, in SQL text or in a database."},
			{Name: "dialect", Type: format.Choice, Values: dialects, Help: "The database that SQL text is for."},
			{Name: "create", Type: format.Switch, Default: "false", Help: "Make the table if there is none."},
			{
				Name: "key", Type: format.Names,
				Help: "The columns by which an event finds its row. The row is inserted only if there is none.",
			},
			{
				Name: "existing", Type: format.Choice, Values: []string{"update", "keep"}, Default: "update",
				Help: "With key: what becomes of a row that is there.",
			},
			{Name: "delete", Help: "With key: a condition. An event for which it is true deletes its row."},
			{
				Name: "replace", Type: format.Switch, Default: "false",
				Help: "Empty the table first, in the same transaction.",
			},
		},
		NewWriter: newWriter,
		Extras:    extras,
		Typed:     true,
		Appending: appending,
	}
}

// SourceOptions returns the keys of the input section that are for a database.
func SourceOptions() []format.Option {
	return []format.Option{
		{Name: "table", Help: "The table or view to read from a database."},
		{Name: "query", Help: "A statement whose rows are read from a database, in place of a table."},
	}
}

func appending(format.Layout, format.Options) format.Appending { return format.Appending{HasEnd: true} }
