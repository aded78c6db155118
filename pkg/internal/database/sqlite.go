package database

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/ncruces/go-sqlite3"
	"github.com/ncruces/go-sqlite3/ext/fts5"
	"github.com/ncruces/go-sqlite3/ext/rtree"

	"github.com/evmap/evmap/pkg/fileio"
)

// lockTimeout is how long to wait for another program that has an SQLite file locked.
const lockTimeout = 30 * time.Second

type sqliteConn struct {
	db      *sqlite3.Conn
	made    string        // the file, if it was not there before
	reading *sqlite3.Stmt // of the cursor, if there is one
}

func sqliteConnector(file string) connector {
	return func(ctx context.Context, a access) (connection, error) { return openSQLite(ctx, file, a) }
}

func openSQLite(ctx context.Context, file string, a access) (connection, error) {
	file, err := filepath.Abs(file) // so that no name is special, as :memory: is
	if err != nil {
		return nil, err
	}
	flags, err := sqliteFlags(file, a)
	if err != nil {
		return nil, err
	}
	db, err := sqlite3.OpenFlags(file, flags)
	if err != nil {
		return nil, sqliteError(err)
	}
	c := &sqliteConn{db: db}
	if flags&sqlite3.OPEN_CREATE != 0 {
		c.made = file
	}
	db.SetInterrupt(ctx)
	err = c.setUp()
	if errors.Is(err, sqlite3.READONLY_ROLLBACK) && a == reading {
		err = c.undoKilledWriter(ctx, file)
	}
	if err != nil {
		return nil, errors.Join(sqliteError(err), c.close())
	}
	return c, nil
}

// readSchema makes SQLite look at its file.
const readSchema = "SELECT 1 FROM sqlite_schema LIMIT 1"

func (c *sqliteConn) setUp() error {
	_, err := c.db.Config(sqlite3.DBCONFIG_DQS_DML, true) // see prepare
	return cmp.Or(
		err,
		c.db.BusyTimeout(lockTimeout),
		fts5.Register(c.db),
		rtree.Register(c.db),
		c.db.Exec("PRAGMA foreign_keys = ON"),
		c.db.Exec(readSchema),
	)
}

// undoKilledWriter rolls back the half-written transaction of a program that
// was killed. Any connection that may write does so when it first reads.
func (c *sqliteConn) undoKilledWriter(ctx context.Context, file string) error {
	writer, err := openSQLite(ctx, file, writing)
	if err != nil {
		return fmt.Errorf("a program was killed while it wrote the file, which could not be undone: %w", err)
	}
	return cmp.Or(writer.close(), c.db.Exec(readSchema))
}

// sqliteFlags returns how to open a file. They ask to create it only if it is not there.
func sqliteFlags(file string, a access) (sqlite3.OpenFlag, error) {
	_, err := os.Stat(file)
	absent := errors.Is(err, fs.ErrNotExist)
	switch {
	case absent && a == creating:
		return sqlite3.OPEN_READWRITE | sqlite3.OPEN_CREATE, nil
	case absent && a == writing:
		return 0, errors.New("there is no such file; -O create=true makes it")
	case err != nil:
		return 0, fileio.Cause(err)
	case a == reading:
		return sqlite3.OPEN_READONLY, nil
	}
	return sqlite3.OPEN_READWRITE, nil
}

// sqliteError drops what the driver puts before SQLite's own message.
func sqliteError(err error) error {
	if err == nil {
		return nil
	}
	message := err.Error()
	for _, prefix := range [...]string{"sqlite3: ", "SQL logic error: ", "constraint failed: "} {
		message = strings.TrimPrefix(message, prefix)
	}
	return errors.New(message)
}

// ask runs a query with one parameter, and calls use at each row.
func (c *sqliteConn) ask(query, parameter string, use func(row *sqlite3.Stmt)) error {
	stmt, _, err := c.db.Prepare(query)
	if err != nil {
		return sqliteError(err)
	}
	err = stmt.BindText(1, parameter)
	for err == nil && stmt.Step() {
		use(stmt)
	}
	return sqliteError(cmp.Or(err, stmt.Err(), stmt.Close()))
}

func (c *sqliteConn) exec(ctx context.Context, statement string) error {
	c.db.SetInterrupt(ctx)
	return sqliteError(c.db.Exec(statement))
}

func (c *sqliteConn) begin(ctx context.Context) error {
	if err := c.exec(ctx, "BEGIN IMMEDIATE"); err != nil {
		return err
	}
	// When its cache is full, SQLite would wait for readers at every row. This way the cache grows until they leave.
	return sqliteError(c.db.BusyTimeout(0))
}

func (c *sqliteConn) create(ctx context.Context, _, definition string) error {
	if err := c.begin(ctx); err != nil {
		return err
	}
	return sqliteError(c.db.Exec("CREATE TABLE IF NOT EXISTS " + definition))
}

func (c *sqliteConn) checkUndoable(context.Context, string) error { return nil }

func (c *sqliteConn) commit(ctx context.Context) error {
	c.db.SetInterrupt(ctx)
	if err := c.db.BusyTimeout(lockTimeout); err != nil {
		return sqliteError(err)
	}
	return sqliteError(c.db.Exec("COMMIT"))
}

func (c *sqliteConn) close() error {
	c.db.SetInterrupt(context.Background())
	_ = c.reading.Close() // it repeats the error of the last step
	if err := c.db.Close(); err != nil {
		return sqliteError(err)
	}
	if info, err := os.Stat(c.made); err == nil && info.Size() == 0 {
		return os.Remove(c.made)
	}
	return nil
}
