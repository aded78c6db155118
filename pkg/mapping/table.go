package mapping

import (
	"path/filepath"

	"github.com/evmap/evmap/pkg/internal/data/table"
	"github.com/evmap/evmap/pkg/internal/data/value"
)

// Table is a lookup table: its Entries, or else the rows of a File.
type Table struct {
	Name    string
	Entries []value.Member
	File    *TableFile
	Pos     Pos

	// Rows are those of the File, once a program has read it.
	Rows *table.Table
}

// TableFile says how to read a table.
type TableFile struct {
	Name string
	// Dir, if set, is the folder that Name starts at, and that no name or link may lead out of.
	Dir string
	// Pairs says that the rows are a key and a value, and so stand for Entries.
	Pairs bool
	// Key has an expression for each part of a row's key. Without any, it is the first field.
	Key []Expr
	// Many says that a key has a list of rows.
	Many bool

	Each       *Expr // the path of the rows, unless they are the format's own events
	Input      Settings
	Namespaces Settings
	Pos        Pos // of the name
}

// Path returns the file's name as it is seen from the current folder.
func (f *TableFile) Path() string {
	if f.Dir == "" {
		return f.Name
	}
	return filepath.Join(f.Dir, f.Name)
}
