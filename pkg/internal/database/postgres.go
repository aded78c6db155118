package database

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
)

// postgresSettings fix how values are spelt, whatever the server's own settings. They last for
// one transaction, since a pooler such as PgBouncer then gives the session to another client.
const postgresSettings = `SET LOCAL TimeZone = 'UTC'; SET LOCAL DateStyle = ISO; SET LOCAL IntervalStyle = iso_8601;
	SET LOCAL extra_float_digits = 3; SET LOCAL bytea_output = hex; SET LOCAL array_nulls = on;`

type postgresConn struct {
	pg         *pgconn.PgConn
	target     *postgresTarget // nil until the first load
	hasStage   bool            // the open transaction has made the staging table
	changedAll bool            // the last update from there has changed all of its rows
}

func openPostgres(ctx context.Context, config *pgconn.Config, a access) (connection, error) {
	pg, err := pgconn.ConnectConfig(ctx, config)
	if err != nil {
		attempts := strings.Split(err.Error(), "\n\t") // with and without TLS
		return nil, errors.New(strings.Join(slices.Compact(attempts), " "))
	}
	c := &postgresConn{pg: pg}
	if a != reading {
		return c, nil
	}
	// Or a large table would begin wherever another reader of it happens to be.
	const setup = "BEGIN READ ONLY;" + postgresSettings + "SET LOCAL synchronize_seqscans = off"
	if err := c.exec(ctx, setup); err != nil {
		return nil, errors.Join(err, c.close())
	}
	return c, nil
}

func postgresError(err error) error {
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok {
		message := failure.Message
		if failure.Detail != "" {
			message += ": " + strings.TrimSuffix(failure.Detail, ".")
		}
		// The line is that of one COPY, and not of the input.
		if _, column, ok := strings.Cut(failure.Where, ", column "); ok {
			message += " (column " + column + ")"
		}
		return serverError(failure.Code, message)
	}
	_, ofNetwork := errors.AsType[net.Error](err)
	if ofNetwork || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, pgconn.ErrConnClosed) {
		return errLost
	}
	return err
}

func (c *postgresConn) exec(ctx context.Context, statements string) error {
	return postgresError(c.pg.Exec(ctx, statements).Close())
}

// ask returns the rows of a query as text, with null empty.
func (c *postgresConn) ask(ctx context.Context, query string, parameters ...string) ([][]string, error) {
	var encoded [][]byte
	for _, parameter := range parameters {
		encoded = append(encoded, []byte(parameter))
	}
	result := c.pg.ExecParams(ctx, query, encoded, nil, nil, nil).Read()
	return rowsOf(result), postgresError(result.Err)
}

// askRow is ask for a query of one row.
func (c *postgresConn) askRow(ctx context.Context, query string, parameters ...string) ([]string, error) {
	rows, err := c.ask(ctx, query, parameters...)
	if len(rows) == 0 {
		return nil, cmp.Or(err, errors.New("the table has changed meanwhile"))
	}
	return rows[0], err
}

func rowsOf(result *pgconn.Result) [][]string {
	rows := make([][]string, len(result.Rows))
	for i, row := range result.Rows {
		for _, cell := range row {
			rows[i] = append(rows[i], string(cell))
		}
	}
	return rows
}

// try sends the settings along, since statements that come together are one transaction.
func (c *postgresConn) try(ctx context.Context, query string) ([]string, error) {
	results, err := c.pg.Exec(ctx, postgresSettings+query).ReadAll()
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok && blamesValue(failure.Code) {
		return nil, refusal(failure.Message)
	}
	if err != nil {
		return nil, postgresError(err)
	}
	return rowsOf(results[len(results)-1])[0], nil
}

func (c *postgresConn) begin(ctx context.Context) error {
	return c.exec(ctx, "BEGIN;"+postgresSettings)
}

func (c *postgresConn) commit(ctx context.Context) error {
	c.hasStage = false
	return c.exec(ctx, "COMMIT")
}

func (c *postgresConn) create(ctx context.Context, _, definition string) error {
	return c.exec(ctx, "BEGIN;"+postgresSettings+"CREATE TABLE IF NOT EXISTS "+definition)
}

func (c *postgresConn) checkUndoable(context.Context, string) error { return nil }

func (c *postgresConn) close() error {
	_ = c.pg.Close(context.Background()) // the server rolls back however the connection ends
	return nil
}
