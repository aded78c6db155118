package database

import (
	"cmp"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format/sql"
)

type postgresConn struct{ pg *pgconn.PgConn }

func postgresConnector(url string) (func(context.Context, access) (connection, error), error) {
	config, err := pgconn.ParseConfig(url)
	if invalid, ok := errors.AsType[*pgconn.ParseConfigError](err); ok {
		invalid.ConnString = ""
		return nil, errors.New(strings.TrimPrefix(invalid.Error(), "cannot parse ``: "))
	} else if err != nil {
		return nil, err
	}
	config.ConnectTimeout = cmp.Or(config.ConnectTimeout, connectTimeout)
	config.RuntimeParams["client_encoding"] = "UTF8"
	return func(ctx context.Context, a access) (connection, error) {
		pg, err := pgconn.ConnectConfig(ctx, config)
		if err != nil {
			// There is a line for each attempt, with and without TLS.
			return nil, errors.New(strings.Join(slices.Compact(strings.Split(err.Error(), "\n\t")), " "))
		}
		c := &postgresConn{pg}
		setup := "SET TimeZone = 'UTC'; SET DateStyle = ISO; SET IntervalStyle = iso_8601; SET extra_float_digits = 3; SET bytea_output = hex"
		if a == reading {
			// Or a large table would begin wherever another reader of it happens to be.
			setup += "; SET synchronize_seqscans = off; BEGIN READ ONLY"
		}
		if err := c.exec(ctx, setup); err != nil {
			return nil, errors.Join(err, c.close())
		}
		return c, nil
	}, nil
}

func postgresError(err error) error {
	if e, ok := errors.AsType[*pgconn.PgError](err); ok {
		message := e.Message
		if e.Detail != "" {
			message += ": " + strings.TrimSuffix(e.Detail, ".")
		}
		// The line is that of one COPY, and not of the input.
		if _, column, ok := strings.Cut(e.Where, ", column "); ok {
			message += " (column " + column + ")"
		}
		return errors.New(message)
	}
	if _, network := errors.AsType[net.Error](err); network || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, pgconn.ErrConnClosed) {
		return errLost
	}
	return err
}

func (c *postgresConn) exec(ctx context.Context, statements string) error {
	return postgresError(c.pg.Exec(ctx, statements).Close())
}

// ask returns the rows of a query with one parameter.
func (c *postgresConn) ask(ctx context.Context, query, parameter string) ([][][]byte, error) {
	result := c.pg.ExecParams(ctx, query, [][]byte{[]byte(parameter)}, nil, nil, nil).Read()
	return result.Rows, postgresError(result.Err)
}

// postgresStorage takes the number of a built-in type, which never changes, and what is in brackets after its name.
func postgresStorage(oid uint32, modifier int32) storage {
	const header = 4 // is added to most modifiers
	places := 6
	if modifier >= 0 {
		places = int(modifier)
	}
	switch oid {
	case 16:
		return storage{class: boolean}
	case 17:
		return storage{class: binary}
	case 18: // "char"
		return storage{length: 1}
	case 19: // name
		return storage{length: 63}
	case 20, 21, 23, 26: // bigint, smallint, integer, oid
		return storage{class: integer}
	case 114, 3802: // json, jsonb
		return storage{class: document}
	case 700:
		return storage{class: floating, bits: 32}
	case 701:
		return storage{class: floating, bits: 64}
	case 790: // money, which is printed as the server's locale has it
		return storage{scaled: true, places: 2}
	case 1042, 1043: // char, varchar
		return storage{length: max(0, int(modifier)-header)}
	case 1082:
		return storage{class: date}
	case 1083:
		return storage{class: timeOfDay, places: places}
	case 1114, 1184: // timestamp, timestamptz
		return storage{class: instant, places: places}
	case 1700: // numeric, whose scale is the lowest 11 bits, with a sign
		return storage{class: decimal, scaled: modifier >= 0, places: int((modifier - header) << 21 >> 21)}
	}
	return storage{}
}

// describe returns the columns of a statement without running it. A domain comes as its base type.
func (c *postgresConn) describe(ctx context.Context, statement string) ([]Column, error) {
	description, err := c.pg.Prepare(ctx, "", statement, nil)
	if err != nil {
		return nil, postgresError(err)
	}
	var oids []string
	for _, field := range description.Fields {
		oids = append(oids, strconv.FormatUint(uint64(field.DataTypeOID), 10))
	}
	items, err := c.ask(ctx, `SELECT CASE WHEN typcategory = 'A' THEN typelem END
		FROM unnest($1::oid[]) WITH ORDINALITY AS field (type, n) JOIN pg_catalog.pg_type ON oid = type ORDER BY n`, "{"+strings.Join(oids, ",")+"}")
	columns := make([]Column, len(items))
	for i, item := range items {
		field := description.Fields[i]
		s := postgresStorage(field.DataTypeOID, field.TypeModifier)
		if oid, err := strconv.ParseUint(string(item[0]), 10, 32); err == nil {
			s = storage{class: array, item: new(postgresStorage(uint32(oid), field.TypeModifier))}
		}
		columns[i] = newColumn(field.Name, s)
	}
	return columns, err
}

func (c *postgresConn) columns(ctx context.Context, table string) ([]Column, error) {
	table = sql.Postgres.QuoteTable(table)
	automatic, err := c.ask(ctx, `SELECT atthasdef OR attidentity <> '' OR typdefault IS NOT NULL
		FROM pg_catalog.pg_attribute JOIN pg_catalog.pg_type t ON t.oid = atttypid
		WHERE attrelid = to_regclass($1) AND attnum > 0 AND NOT attisdropped ORDER BY attnum`, table)
	if len(automatic) == 0 || err != nil {
		return nil, err
	}
	columns, err := c.describe(ctx, "SELECT * FROM "+table)
	for i := range min(len(columns), len(automatic)) {
		columns[i].Automatic = string(automatic[i][0]) == "t"
	}
	return columns, err
}

// withLists returns a statement that has the server turn arrays into JSON.
func withLists(statement string, columns []Column) string {
	names, selected, needed := make([]string, len(columns)), make([]string, len(columns)), false
	for i, column := range columns {
		names[i] = "c" + strconv.Itoa(i)
		if selected[i] = names[i]; column.class == array {
			selected[i], needed = "to_json("+names[i]+")", true
		}
	}
	if !needed {
		return statement
	}
	return fmt.Sprintf("SELECT %s FROM (%s\n) AS q (%s)", strings.Join(selected, ", "), strings.TrimRight(statement, "; \t\r\n"), strings.Join(names, ", "))
}

func (c *postgresConn) query(ctx context.Context, statement string, out *renderer) error {
	columns, err := c.describe(ctx, statement)
	if err != nil {
		return err
	} else if len(columns) == 0 {
		return errNoRows
	} else if err := out.begin(columns); err != nil {
		return err
	}
	var data []byte
	rows := c.pg.ExecParams(ctx, withLists(statement, columns), nil, nil, nil, nil)
	for rows.NextRow() {
		for i, cell := range rows.Values() {
			switch class := columns[i].class; {
			case cell == nil:
				out.null(i)
			case class == integer:
				out.digits(i, cell)
			case class == boolean:
				out.bool(i, cell[0] == 't')
			case class == binary:
				if data, err = hex.AppendDecode(data[:0], cell[len(`\x`):]); err != nil {
					return err
				}
				out.bytes(i, data)
			default:
				out.text(i, cell)
			}
		}
		if err := out.endRow(); err != nil {
			return err
		}
	}
	_, err = rows.Close()
	return postgresError(err)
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

func (c *postgresConn) load(ctx context.Context, table string, columns []*Column) (loader, error) {
	r, w := io.Pipe()
	l := &copyLoader{w: w, done: make(chan error, 1)}
	statement := "COPY " + sql.Postgres.Into(table, namesOf(columns)) + " FROM STDIN"
	go func() {
		_, err := c.pg.CopyFrom(ctx, r, statement)
		r.CloseWithError(postgresError(err))
		l.done <- postgresError(err)
	}()
	return l, nil
}

// copyLoader feeds one COPY in its text format, so that the server works while more rows are made.
type copyLoader struct {
	w    *io.PipeWriter
	buf  []byte
	done chan error
}

func (l *copyLoader) add(cells []value.Value) error {
	const flushAt = 60 << 10 // the driver sends up to 64 KiB at a time
	buf := l.buf
	for _, cell := range cells {
		switch cell.Kind() {
		case value.Number:
			buf = append(buf, cell.Raw()...)
		case value.String:
			buf = appendCopyText(buf, cell.Raw())
		default:
			buf = append(buf, `\N`...)
		}
		buf = append(buf, '\t')
	}
	buf[len(buf)-1] = '\n'
	if l.buf = buf; len(buf) < flushAt {
		return nil
	}
	return l.flush()
}

func appendCopyText(dst []byte, text string) []byte {
	start := 0
	for i := range len(text) {
		if c := text[i]; c == '\\' || c <= '\r' {
			if which := strings.IndexByte("\\\t\n\r", c); which >= 0 {
				dst, start = append(append(dst, text[start:i]...), '\\', `\tnr`[which]), i+1
			}
		}
	}
	return append(dst, text[start:]...)
}

func (l *copyLoader) flush() error {
	_, err := l.w.Write(l.buf)
	l.buf = l.buf[:0]
	return err
}

func (l *copyLoader) end() error {
	err := cmp.Or(l.flush(), l.w.Close())
	return cmp.Or(<-l.done, err)
}
