// Package database reads and writes the rows of SQLite, MySQL and PostgreSQL.
// A [Source] gives [format.Batches], and a [Destination] is a [format.Destination].
// What differs between the three is behind the connection interface.
package database

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/evmap/evmap/pkg/internal/data/value"
)

// access is what a connection is for.
type access uint8

const (
	reading access = iota
	writing
	creating // writing, to a table that may not be there yet
)

// connector opens a session with one database.
type connector func(context.Context, access) (connection, error)

// connection is a session with a database. One goroutine at a time uses it.
type connection interface {
	// columns describes a table. It returns none if there is no such table.
	columns(ctx context.Context, table string) ([]Column, error)
	// query begins a statement that only reads. ctx and the connection must last as long as the cursor.
	// The cursor shares the columns, so it follows what the caller adds to them before the first row.
	query(ctx context.Context, statement string) (cursor, []Column, error)

	begin(ctx context.Context) error
	// create makes a table, and leaves a transaction open. Unless that is committed, close removes the table.
	create(ctx context.Context, table, definition string) error
	// checkUndoable returns an error if a rollback would leave rows in the table.
	checkUndoable(ctx context.Context, table string) error
	// load begins to insert into some columns of a table. The connection is busy until the loader ends.
	load(ctx context.Context, table string, columns []*Column) (loader, error)
	// constraints describes what ties the rows of a table together.
	constraints(ctx context.Context, table string) (constraints, error)
	// loadByKey is load for rows that may be there already.
	loadByKey(ctx context.Context, table *keyedTable) (keyedLoader, error)
	exec(ctx context.Context, statement string) error
	commit(ctx context.Context) error

	// close undoes what was not committed.
	close() error
}

// cursor is the result of a query.
type cursor interface {
	// next adds the cells of one row to a batch. It returns io.EOF after the last row.
	next(*batch) error
}

// loader inserts rows whose cells have been fitted to its columns.
type loader interface {
	// add takes a row, and must not keep it. The error may be that of an earlier row.
	add(cells []value.Value) error
	// end returns once the database has taken all rows.
	end() error
}

// keyedLoader is a loader whose rows find the stored ones by their key. A row
// has a cell for each column of the table, which is Missing if its event lacks the field.
type keyedLoader interface {
	loader
	// delete is add for a row that is to go.
	delete(cells []value.Value) error
}

// violation is a server's refusal of a statement that would break a constraint.
type violation struct{ error }

func isViolation(err error) bool {
	_, is := errors.AsType[violation](err)
	return is
}

// serverError returns a server's message as an error.
func serverError(sqlState, message string) error {
	const integrityClass = "23"
	err := errors.New(message)
	if strings.HasPrefix(sqlState, integrityClass) {
		return violation{err}
	}
	return err
}

// errLost stands for the many ways in which drivers say so.
var errLost = errors.New("the connection was lost")

// errNotUndone is what close returns if it knows that rows have stayed.
var errNotUndone = errors.New("some rows could not be undone, since they went to a table without transactions")

// errSkipped is for rows that the database took without an error, and did not store.
func errSkipped(rows string) error {
	return fmt.Errorf("a trigger or rule of the table skipped %s; "+
		"if that is meant, leave such events out with --where", rows)
}

// connectTimeout is how long a server has to answer at first.
const connectTimeout = 30 * time.Second

// lazyPattern compiles a regular expression at its first use, so that a run without a database does not pay for it.
func lazyPattern(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
