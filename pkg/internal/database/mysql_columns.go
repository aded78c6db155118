package database

import (
	"context"
	"errors"
	"strings"

	"github.com/go-sql-driver/mysql"

	"github.com/evmap/evmap/pkg/internal/format/sql"
)

// mysqlStorage takes a type as SHOW COLUMNS or the driver spells it, such as decimal(10,2) unsigned.
func mysqlStorage(declared string) storage {
	if declared == "tinyint(1)" { // what BOOLEAN stands for
		return storage{class: boolean}
	}
	name, _, _ := strings.Cut(strings.TrimPrefix(declared, "UNSIGNED "), "(")
	name, _, _ = strings.Cut(strings.ToLower(name), " ")
	size, places, scaled := typeArguments(declared)
	switch name {
	case "tinyint", "smallint", "mediumint", "int", "bigint", "year", "bit":
		return storage{class: integer, year: name == "year", packed: name == "bit"}
	case "decimal":
		return storage{class: decimal, scaled: true, precision: size, places: places}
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
		"geometry", "point", "linestring", "polygon",
		"multipoint", "multilinestring", "multipolygon", "geometrycollection", "geomcollection":
		return storage{class: binary}
	}
	return storage{}
}

func (c *mysqlConn) columns(ctx context.Context, table string) ([]Column, error) {
	const noSuchTable = 1146
	const name, declared, preset, extra = 0, 1, 4, 5 // the fields of SHOW COLUMNS
	rows, err := c.ask(ctx, "SHOW COLUMNS FROM "+sql.MySQL.QuoteTable(table))
	if errors.Is(err, &mysql.MySQLError{Number: noSuchTable}) {
		return nil, nil
	}
	if err != nil {
		return nil, mysqlError(err)
	}
	definition, err := c.definition(ctx, table)
	if err != nil {
		return nil, err
	}
	columns := make([]Column, len(rows))
	for i, row := range rows {
		s := mysqlStorage(row[declared])
		if checksJSON(definition, row[name]) {
			s = storage{class: document}
		}
		columns[i] = newColumn(row[name], s)
		columns[i].Automatic = row[preset] != "" || isComputed(row[extra])
	}
	return columns, nil
}

// definition returns a table's CREATE statement, or "" if the user may not see it.
func (c *mysqlConn) definition(ctx context.Context, table string) (string, error) {
	rows, err := c.ask(ctx, "SHOW CREATE TABLE "+sql.MySQL.QuoteTable(table))
	if _, refused := errors.AsType[*mysql.MySQLError](err); refused {
		return "", nil
	}
	if err != nil {
		return "", mysqlError(err)
	}
	return rows[0][1], nil
}

// checksJSON reports whether a table's definition makes a column JSON in the way of MariaDB.
func checksJSON(definition, column string) bool {
	checks := func(quoted string) bool { return strings.Contains(definition, "CHECK (json_valid("+quoted+"))") }
	return checks(sql.MySQL.Quote(column)) || checks(sql.Postgres.Quote(column)) // the second under ANSI_QUOTES
}

func isComputed(extra string) bool {
	extra = strings.ToLower(extra)
	return strings.Contains(extra, "auto_increment") || strings.Contains(extra, "generated")
}
