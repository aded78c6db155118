package database

import (
	"cmp"
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"net"
	"net/url"
	"os"
	"strings"

	"github.com/go-sql-driver/mysql"

	"github.com/evmap/evmap/pkg/internal/format/sql"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// mysqlSession is the driver's connection. It is used without database/sql,
// whose pool and conversions would only cost time.
type mysqlSession interface {
	driver.Conn
	driver.ConnPrepareContext
	driver.ExecerContext
	driver.QueryerContext
}

type mysqlConn struct {
	session mysqlSession
	server  driver.Connector
	made    string // a table that no commit has confirmed yet
	begun   bool   // a load's transaction is open
}

func mysqlConfig(u *url.URL) (*mysql.Config, error) {
	password, _ := u.User.Password()
	config := mysql.NewConfig()
	config.User = u.User.Username()
	config.Passwd = cmp.Or(password, os.Getenv("MYSQL_PWD"))
	config.DBName = strings.TrimPrefix(u.Path, "/")
	config.Timeout = connectTimeout
	config.ClientFoundRows = true // so that an UPDATE also counts the rows that it leaves as they were
	config.Logger = &mysql.NopLogger{}

	parameters, err := url.ParseQuery(u.RawQuery)
	if parameters.Has("socket") {
		config.Net = "unix"
		config.Addr = parameters.Get("socket")
		config.TLSConfig = parameters.Get("tls")
	} else {
		config.Net = "tcp"
		config.Addr = net.JoinHostPort(cmp.Or(u.Hostname(), "localhost"), cmp.Or(u.Port(), "3306"))
		config.TLSConfig = cmp.Or(parameters.Get("tls"), "preferred")
	}
	parameters.Del("tls")
	parameters.Del("socket")
	if err != nil || len(parameters) > 0 {
		return nil, errors.New("the only parameters of a MySQL URL are socket and tls")
	}
	return config, nil
}

func mysqlConnector(text string) (connector, error) {
	u, err := url.Parse(text)
	if err != nil {
		return nil, errURL
	}
	config, err := mysqlConfig(u)
	if err != nil {
		return nil, err
	}
	server, err := mysql.NewConnector(config)
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, a access) (connection, error) { return openMySQL(ctx, server, mysqlSetup(a)) }, nil
}

// mysqlSetup returns the statements that begin a session.
func mysqlSetup(a access) []string {
	setup := []string{
		"SET NAMES utf8mb4",
		// The timeouts would end a session whose pipe is slow or idle. This is the longest that every server takes.
		"SET time_zone = '+00:00', net_write_timeout = 2147483, wait_timeout = 2147483",
		// These would cut a result short.
		"SET sql_select_limit = 18446744073709551615, group_concat_max_len = 1073741824",
	}
	if a == reading {
		return append(setup, "SET SESSION TRANSACTION READ ONLY", "START TRANSACTION READ ONLY")
	}
	return append(setup, sql.StrictMySQL, "SET sql_notes = 1")
}

func openMySQL(ctx context.Context, server driver.Connector, statements []string) (connection, error) {
	conn, err := server.Connect(ctx)
	if err != nil {
		return nil, mysqlError(err)
	}
	c := &mysqlConn{session: conn.(mysqlSession), server: server}
	for _, statement := range statements {
		if err := c.exec(ctx, statement); err != nil {
			return nil, errors.Join(err, c.close())
		}
	}
	return c, nil
}

func mysqlError(err error) error {
	if failure, ok := errors.AsType[*mysql.MySQLError](err); ok {
		const noDefault, failedCheck = 1364, 3819 // which MySQL does not class as violations
		if failure.Number == noDefault || failure.Number == failedCheck {
			return violation{errors.New(failure.Message)}
		}
		return serverError(string(failure.SQLState[:]), withoutRow(failure.Message))
	}
	if errors.Is(err, mysql.ErrInvalidConn) || errors.Is(err, driver.ErrBadConn) {
		return errLost
	}
	if failure, ok := errors.AsType[*net.OpError](err); ok && failure.Op != "dial" {
		return errLost // and not a closed pipe, which would end the run quietly
	}
	return err
}

// withoutRow drops the number of a row in its statement, which is not its line in the input.
func withoutRow(message string) string {
	if before, ok := strings.CutSuffix(strings.TrimRight(message, "0123456789"), " at row "); ok {
		return before
	}
	return message
}

func (c *mysqlConn) exec(ctx context.Context, statement string) error {
	_, err := c.session.ExecContext(ctx, statement, nil)
	return mysqlError(err)
}

// answer is a cell of a query that evmap asks itself.
type answer struct {
	text string
	null bool
}

// ask returns the rows of a query. Its error is the driver's own.
func (c *mysqlConn) ask(ctx context.Context, query string) ([][]answer, error) {
	rows, err := c.session.QueryContext(ctx, query, nil)
	if err != nil {
		return nil, err
	}
	var all [][]answer
	cells := make([]driver.Value, len(rows.Columns()))
	for {
		err := rows.Next(cells)
		if errors.Is(err, io.EOF) {
			return all, rows.Close()
		}
		if err != nil {
			return all, cmp.Or(err, rows.Close())
		}
		all = append(all, answersOf(cells))
	}
}

func answersOf(cells []driver.Value) []answer {
	answers := make([]answer, len(cells))
	for i, cell := range cells {
		switch cell := cell.(type) {
		case nil:
			answers[i].null = true
		case []byte:
			answers[i].text = string(cell)
		default:
			answers[i].text = fmt.Sprint(cell)
		}
	}
	return answers
}

func (c *mysqlConn) try(ctx context.Context, query string) ([]string, error) {
	rows, err := c.ask(ctx, query)
	if failure, ok := errors.AsType[*mysql.MySQLError](err); ok && blamesValue(string(failure.SQLState[:])) {
		return nil, refusal(failure.Message)
	}
	if err != nil {
		return nil, mysqlError(err)
	}
	return []string{rows[0][0].text}, nil
}

// checkWarnings fails on the first warning of the last statement that is grave.
func (c *mysqlConn) checkWarnings(ctx context.Context, isGrave func(code, text string) bool) error {
	const code, text = 1, 2 // the fields of SHOW WARNINGS
	warnings, err := c.ask(ctx, "SHOW WARNINGS")
	for _, warning := range warnings {
		if isGrave(warning[code].text, warning[text].text) {
			return errors.New(withoutRow(warning[text].text))
		}
	}
	return mysqlError(err)
}

func (c *mysqlConn) begin(ctx context.Context) error {
	c.begun = true
	return c.exec(ctx, "START TRANSACTION")
}

func (c *mysqlConn) commit(ctx context.Context) error {
	c.made = "" // if the answer is lost, the rows may be there
	c.begun = false
	return c.exec(ctx, "COMMIT")
}

// create has no IF NOT EXISTS, so that close never drops a table that someone else has just made.
func (c *mysqlConn) create(ctx context.Context, table, definition string) error {
	const rowTooLarge = 1118
	statement := "CREATE TABLE " + definition
	_, err := c.session.ExecContext(ctx, statement, nil)
	if errors.Is(err, &mysql.MySQLError{Number: rowTooLarge}) && c.exec(ctx, sql.WideMySQL) == nil {
		_, err = c.session.ExecContext(ctx, statement, nil)
	}
	if err != nil {
		return mysqlError(err)
	}
	c.made = table
	return c.begin(ctx)
}

func (c *mysqlConn) close() error {
	ctx, cancel := context.WithTimeout(context.Background(), connectTimeout)
	defer cancel()
	var err error
	if c.begun {
		err = c.rollBack(ctx)
	}
	_ = c.session.Close() // nothing more depends on it
	if c.made == "" {
		return err
	}
	// No rollback undoes CREATE, and an interrupt takes the first connection with it.
	dropping, err := openMySQL(ctx, c.server, []string{"DROP TABLE " + sql.MySQL.QuoteTable(c.made)})
	if err != nil {
		return fmt.Errorf("the new table %s is left empty: %w", message.Quote(c.made), err)
	}
	return dropping.close()
}
