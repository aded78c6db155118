// Package database reads and writes the rows of SQLite, MySQL and PostgreSQL.
// A source renders rows as JSON lines, and a destination is a [format.Writer].
// What differs between the three is behind the connection interface.
package database

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format/sql"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// access is what a connection is for.
type access uint8

const (
	reading access = iota
	writing
	creating // writing, to a table that may not be there yet
)

// connection is a session with a database. One goroutine at a time uses it.
type connection interface {
	// columns describes a table. It returns none if there is no such table.
	columns(ctx context.Context, table string) ([]Column, error)
	// query runs one statement and passes its columns, then its rows, to out.
	query(ctx context.Context, statement string, out *renderer) error

	begin(ctx context.Context) error
	// create makes a table, and leaves a transaction open. Unless that is committed, close removes the table.
	create(ctx context.Context, table, definition string) error
	// checkUndoable returns an error if a rollback would leave rows in the table.
	checkUndoable(ctx context.Context, table string) error
	// load begins to insert into some columns of a table. The connection is busy until the loader ends.
	load(ctx context.Context, table string, columns []*Column) (loader, error)
	commit(ctx context.Context) error

	// close undoes what was not committed.
	close() error
}

// loader inserts rows whose cells have been fitted to its columns.
type loader interface {
	// add takes a row, and must not keep it. The error may be that of an earlier row.
	add(cells []value.Value) error
	// end returns once the database has taken all rows.
	end() error
}

// IsURL reports whether s is meant as the address of a database, and not as the name of a file.
func IsURL(s string) bool {
	scheme, _, hasHost := strings.Cut(s, "://")
	return strings.HasPrefix(s, "sqlite:") || hasHost && len(scheme) > 1 && !strings.ContainsAny(scheme, `/\.`)
}

// Address says where a database is.
type Address struct {
	// Name is the URL without user, password and parameters. It is the only part that may be shown.
	Name string
	// File is set for SQLite.
	File string

	dialect sql.Dialect
	connect func(context.Context, access) (connection, error)
}

// ParseURL checks an address without connecting. Its error never quotes the URL.
func ParseURL(text string) (Address, error) {
	if file, ok := strings.CutPrefix(text, "sqlite:"); ok {
		if file = strings.TrimPrefix(file, "//"); file == "" {
			return Address{}, errors.New("sqlite: is followed by the name of a file, as in sqlite:events.db")
		}
		return Address{Name: text, File: file, dialect: sql.SQLite, connect: func(ctx context.Context, a access) (connection, error) {
			return openSQLite(ctx, file, a)
		}}, nil
	}
	scheme, rest, _ := strings.Cut(text, "://")
	u, err := url.Parse(text)
	// With a stray mark in it, part of a password would be taken for a name that messages show.
	if user := rest[:max(0, strings.LastIndexByte(rest, '@'))]; err != nil || strings.ContainsAny(user, "@/?") || strings.Contains(rest, "#") {
		return Address{}, errors.New("a database URL reads SCHEME://USER:PASSWORD@HOST:PORT/DATABASE, with any of @ / ? # % in its parts written as %40 %2F %3F %23 %25")
	}
	address := Address{Name: u.Scheme + "://" + u.Host + u.Path}
	switch u.Scheme {
	case "mysql", "mariadb":
		address.dialect = sql.MySQL
		address.connect, err = mysqlConnector(u)
	case "postgres", "postgresql":
		address.dialect = sql.Postgres
		address.connect, err = postgresConnector(u.Scheme + "://" + rest)
	default:
		return Address{}, fmt.Errorf("%s is no database that evmap knows; there is sqlite:, mysql:// and postgres://", message.Quote(scheme+"://"))
	}
	return address, address.blame(err)
}

// blame puts the database's name before an error.
func (a Address) blame(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", a.Name, err)
}

// errLost stands for the many ways in which drivers say so.
var errLost = errors.New("the connection was lost")

// connectTimeout is how long a server has to answer at first.
const connectTimeout = 30 * time.Second
