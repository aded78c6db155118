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

// postgresSettings fix how values are spelt, whatever the server's own settings.
const postgresSettings = `SET TimeZone = 'UTC'; SET DateStyle = ISO; SET IntervalStyle = iso_8601;
	SET extra_float_digits = 3; SET bytea_output = hex`

type postgresConn struct{ pg *pgconn.PgConn }

func postgresConnector(url string) (connector, error) {
	config, err := pgconn.ParseConfig(url)
	if invalid, ok := errors.AsType[*pgconn.ParseConfigError](err); ok {
		invalid.ConnString = ""
		return nil, errors.New(strings.TrimPrefix(invalid.Error(), "cannot parse ``: "))
	}
	if err != nil {
		return nil, err
	}
	config.ConnectTimeout = cmp.Or(config.ConnectTimeout, connectTimeout)
	config.RuntimeParams["client_encoding"] = "UTF8"
	return func(ctx context.Context, a access) (connection, error) { return openPostgres(ctx, config, a) }, nil
}

func openPostgres(ctx context.Context, config *pgconn.Config, a access) (connection, error) {
	pg, err := pgconn.ConnectConfig(ctx, config)
	if err != nil {
		attempts := strings.Split(err.Error(), "\n\t") // with and without TLS
		return nil, errors.New(strings.Join(slices.Compact(attempts), " "))
	}
	setup := postgresSettings
	if a == reading {
		// Or a large table would begin wherever another reader of it happens to be.
		setup += "; SET synchronize_seqscans = off; BEGIN READ ONLY"
	}
	c := &postgresConn{pg}
	if err := c.exec(ctx, setup); err != nil {
		return nil, errors.Join(err, c.close())
	}
	return c, nil
}

func postgresError(err error) error {
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		message := refusal.Message
		if refusal.Detail != "" {
			message += ": " + strings.TrimSuffix(refusal.Detail, ".")
		}
		// The line is that of one COPY, and not of the input.
		if _, column, ok := strings.Cut(refusal.Where, ", column "); ok {
			message += " (column " + column + ")"
		}
		return errors.New(message)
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

// ask returns the one column of a query with one parameter as text, with null empty.
func (c *postgresConn) ask(ctx context.Context, query, parameter string) ([]string, error) {
	result := c.pg.ExecParams(ctx, query, [][]byte{[]byte(parameter)}, nil, nil, nil).Read()
	answers := make([]string, len(result.Rows))
	for i, row := range result.Rows {
		answers[i] = string(row[0])
	}
	return answers, postgresError(result.Err)
}

func (c *postgresConn) begin(ctx context.Context) error  { return c.exec(ctx, "BEGIN") }
func (c *postgresConn) commit(ctx context.Context) error { return c.exec(ctx, "COMMIT") }

func (c *postgresConn) create(ctx context.Context, _, definition string) error {
	return c.exec(ctx, "BEGIN; CREATE TABLE IF NOT EXISTS "+definition)
}

func (c *postgresConn) checkUndoable(context.Context, string) error { return nil }

func (c *postgresConn) close() error {
	_ = c.pg.Close(context.Background()) // the server rolls back however the connection ends
	return nil
}
