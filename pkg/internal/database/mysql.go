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
	"regexp"
	"strconv"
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
	session   mysqlSession
	connector driver.Connector
	made      string // a table that no commit has confirmed yet
}

func mysqlConfig(u *url.URL) (*mysql.Config, error) {
	config := mysql.NewConfig()
	config.Net, config.Addr = "tcp", net.JoinHostPort(cmp.Or(u.Hostname(), "localhost"), cmp.Or(u.Port(), "3306"))
	config.User, config.DBName = u.User.Username(), strings.TrimPrefix(u.Path, "/")
	password, _ := u.User.Password()
	config.Passwd = cmp.Or(password, os.Getenv("MYSQL_PWD"))
	config.Timeout, config.Logger = connectTimeout, &mysql.NopLogger{}
	parameters, err := url.ParseQuery(u.RawQuery)
	if config.TLSConfig = parameters.Get("tls"); parameters.Has("socket") {
		config.Net, config.Addr = "unix", parameters.Get("socket")
	} else if config.TLSConfig == "" {
		config.TLSConfig = "preferred"
	}
	parameters.Del("tls")
	parameters.Del("socket")
	if err != nil || len(parameters) > 0 {
		return nil, errors.New("the only parameters of a MySQL URL are socket and tls")
	}
	return config, nil
}

func mysqlConnector(u *url.URL) (func(context.Context, access) (connection, error), error) {
	config, err := mysqlConfig(u)
	if err != nil {
		return nil, err
	}
	connector, err := mysql.NewConnector(config)
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, a access) (connection, error) {
		// The timeouts would end a session whose pipe is slow or idle. This is the longest that every server takes.
		setup := []string{"SET NAMES utf8mb4", "SET time_zone = '+00:00', net_write_timeout = 2147483, wait_timeout = 2147483"}
		if a == reading {
			return openMySQL(ctx, connector, append(setup, "SET SESSION TRANSACTION READ ONLY", "START TRANSACTION READ ONLY"))
		}
		return openMySQL(ctx, connector, append(setup, sql.StrictMySQL, "SET sql_notes = 1"))
	}, nil
}

func openMySQL(ctx context.Context, connector driver.Connector, statements []string) (connection, error) {
	conn, err := connector.Connect(ctx)
	if err != nil {
		return nil, mysqlError(err)
	}
	c := &mysqlConn{session: conn.(mysqlSession), connector: connector}
	for _, statement := range statements {
		if err := c.exec(ctx, statement); err != nil {
			return nil, errors.Join(err, c.close())
		}
	}
	return c, nil
}

func mysqlError(err error) error {
	if e, ok := errors.AsType[*mysql.MySQLError](err); ok {
		return errors.New(withoutRow(e.Message))
	}
	if errors.Is(err, mysql.ErrInvalidConn) || errors.Is(err, driver.ErrBadConn) {
		return errLost
	}
	if e, ok := errors.AsType[*net.OpError](err); ok && e.Op != "dial" {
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

// ask returns the rows of a query as text, with null empty. Its error is the driver's own.
func (c *mysqlConn) ask(ctx context.Context, query string) ([][]string, error) {
	rows, err := c.session.QueryContext(ctx, query, nil)
	if err != nil {
		return nil, err
	}
	var all [][]string
	cells := make([]driver.Value, len(rows.Columns()))
	for err = rows.Next(cells); err == nil; err = rows.Next(cells) {
		row := make([]string, len(cells))
		for i, cell := range cells {
			if text, ok := cell.([]byte); ok {
				row[i] = cmp.Or(string(text), "''") // so that a default of '' is told from none
			} else if cell != nil {
				row[i] = fmt.Sprint(cell)
			}
		}
		all = append(all, row)
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return all, cmp.Or(err, rows.Close())
}

// mysqlStorage takes a type as SHOW COLUMNS or the driver spells it, such as decimal(10,2) unsigned.
func mysqlStorage(declared string) storage {
	name, arguments, _ := strings.Cut(strings.TrimPrefix(declared, "UNSIGNED "), "(")
	name, _, _ = strings.Cut(strings.ToLower(name), " ")
	arguments, _, _ = strings.Cut(arguments, ")")
	first, second, scaled := strings.Cut(arguments, ",")
	size, _ := strconv.Atoi(first)
	places, _ := strconv.Atoi(second)
	switch name {
	case "tinyint", "smallint", "mediumint", "int", "bigint", "year", "bit":
		if declared == "tinyint(1)" { // what BOOLEAN stands for
			return storage{class: boolean}
		}
		return storage{class: integer, year: name == "year", packed: name == "bit"}
	case "decimal":
		return storage{class: decimal, scaled: true, places: places}
	case "float":
		return storage{class: floating, bits: 32, scaled: scaled, places: places}
	case "double":
		return storage{class: floating, bits: 64, scaled: scaled, places: places}
	case "datetime", "timestamp":
		return storage{class: instant, places: size}
	case "date":
		return storage{class: date}
	case "time":
		return storage{class: timeOfDay, places: size}
	case "char", "varchar":
		return storage{length: size}
	case "enum", "set":
		return storage{members: declared}
	case "json":
		return storage{class: document}
	case "binary", "varbinary", "tinyblob", "blob", "mediumblob", "longblob", "vector",
		"geometry", "point", "linestring", "polygon", "multipoint", "multilinestring", "multipolygon", "geometrycollection", "geomcollection":
		return storage{class: binary}
	}
	return storage{}
}

// definition returns a table's CREATE statement, or "" if the user may not see it.
func (c *mysqlConn) definition(ctx context.Context, table string) (string, error) {
	rows, err := c.ask(ctx, "SHOW CREATE TABLE "+sql.MySQL.QuoteTable(table))
	if _, refused := errors.AsType[*mysql.MySQLError](err); refused {
		return "", nil
	} else if err != nil {
		return "", mysqlError(err)
	}
	return rows[0][1], nil
}

func (c *mysqlConn) columns(ctx context.Context, table string) ([]Column, error) {
	const noSuchTable = 1146
	rows, err := c.ask(ctx, "SHOW COLUMNS FROM "+sql.MySQL.QuoteTable(table))
	if errors.Is(err, &mysql.MySQLError{Number: noSuchTable}) {
		return nil, nil
	} else if err != nil {
		return nil, mysqlError(err)
	}
	definition, err := c.definition(ctx, table)
	columns := make([]Column, len(rows))
	for i, row := range rows {
		name, declared, preset, extra := row[0], row[1], row[4], strings.ToLower(row[5])
		for _, quoted := range [...]string{sql.MySQL.Quote(name), sql.Postgres.Quote(name)} { // the second under ANSI_QUOTES
			if strings.Contains(definition, "CHECK (json_valid("+quoted+"))") {
				declared = "json" // as MariaDB has it
			}
		}
		columns[i] = newColumn(name, mysqlStorage(declared))
		columns[i].Automatic = preset != "" || strings.Contains(extra, "auto_increment") || strings.Contains(extra, "generated")
	}
	return columns, err
}

// isQuery reports whether a statement begins as one that reads. A read-only
// transaction does not stop them all: SET, for one, can change the server.
func isQuery(statement string) bool {
	const comment = `/\*(?:[^!M*][^*]*)?\*+(?:[^*/][^*]*\*+)*/|(?:#|--\s)[^\n]*\n` // but not /*! … */, which is run
	return regexp.MustCompile(`^(?is)(?:[\s(]|` + comment + `)*(?:select|with|values|table|show|describe|call)\b`).MatchString(statement)
}

// query prepares the statement, because only then does a FLOAT come with all its digits.
func (c *mysqlConn) query(ctx context.Context, statement string, out *renderer) error {
	if !isQuery(statement) {
		return errNoRows
	}
	stmt, err := c.session.PrepareContext(ctx, statement)
	if err != nil {
		return mysqlError(err)
	}
	// Neither is closed but with the connection, since that would first read the rows that are left.
	rows, err := stmt.(driver.StmtQueryContext).QueryContext(ctx, nil)
	if err != nil {
		return mysqlError(err)
	}
	var columns []Column
	for i, name := range rows.Columns() {
		columns = append(columns, newColumn(name, mysqlStorage(rows.(driver.RowsColumnTypeDatabaseTypeName).ColumnTypeDatabaseTypeName(i))))
	}
	if len(columns) == 0 {
		return errNoRows
	}
	cells := make([]driver.Value, len(columns))
	for err = out.begin(columns); err == nil; err = out.endRow() {
		if err := rows.Next(cells); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return mysqlError(err)
		}
		for i, cell := range cells {
			renderMySQL(cell, i, out)
		}
	}
	return err
}

func renderMySQL(cell driver.Value, i int, out *renderer) {
	switch cell := cell.(type) {
	case nil:
		out.null(i)
	case int64:
		out.integer(i, cell)
	case float32:
		out.float(i, float64(cell), 32)
	case float64:
		out.float(i, cell, 64)
	case []byte:
		switch column := &out.columns[i]; {
		case column.class == binary:
			out.bytes(i, cell)
		case column.packed:
			var n uint64
			for _, b := range cell {
				n = n<<8 | uint64(b)
			}
			out.digits(i, strconv.AppendUint(nil, n, 10))
		case column.class == decimal:
			for len(cell) > 1 && cell[0] == '0' && cell[1] != '.' { // of ZEROFILL
				cell = cell[1:]
			}
			out.text(i, cell)
		default:
			out.text(i, cell)
		}
	default:
		out.text(i, fmt.Append(nil, cell))
	}
}

func (c *mysqlConn) begin(ctx context.Context) error { return c.exec(ctx, "START TRANSACTION") }

func (c *mysqlConn) commit(ctx context.Context) error {
	c.made = "" // if the answer is lost, the rows may be there
	return c.exec(ctx, "COMMIT")
}

// create has no IF NOT EXISTS, so that close never drops a table that someone else has just made.
func (c *mysqlConn) create(ctx context.Context, table, definition string) error {
	if err := c.exec(ctx, "CREATE TABLE "+definition); err != nil {
		return err
	}
	c.made = table
	return c.begin(ctx)
}

func (c *mysqlConn) checkUndoable(ctx context.Context, table string) error {
	schema, name := sql.MySQL.SplitTable(table)
	rows, err := c.ask(ctx, fmt.Sprintf(`SELECT engine FROM information_schema.tables JOIN information_schema.engines USING (engine)
		WHERE table_schema = COALESCE(NULLIF(_utf8mb4 X'%x', ''), DATABASE()) AND table_name = _utf8mb4 X'%x' AND transactions = 'NO'`, schema, name))
	if len(rows) > 0 {
		return fmt.Errorf("the table %s uses %s, which could not undo a load that fails; add --append to load it all the same", message.Quote(table), rows[0][0])
	}
	return mysqlError(err)
}

func (c *mysqlConn) close() error {
	_ = c.session.Close() // the server rolls back however the connection ends
	if c.made == "" {
		return nil
	}
	// No rollback undoes CREATE, and an interrupt takes the first connection with it.
	ctx, cancel := context.WithTimeout(context.Background(), connectTimeout)
	defer cancel()
	dropping, err := openMySQL(ctx, c.connector, []string{"DROP TABLE " + sql.MySQL.QuoteTable(c.made)})
	if err != nil {
		return fmt.Errorf("the new table %s is left empty: %w", message.Quote(c.made), err)
	}
	return dropping.close()
}
