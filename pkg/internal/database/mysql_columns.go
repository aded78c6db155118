package database

import (
	"context"
	"errors"
	"strings"

	"github.com/go-sql-driver/mysql"

	"github.com/evmap/evmap/pkg/internal/format/sql"
)

// mysqlStorage takes a type as SHOW COLUMNS or the driver spells it, such as decimal(10,2) unsigned.
// Any that is not known to be exact gets a trial.
func mysqlStorage(declared, collation string) storage {
	if declared == "tinyint(1)" { // what BOOLEAN stands for
		return storage{class: boolean}
	}
	name, _, _ := strings.Cut(strings.TrimPrefix(declared, "UNSIGNED "), "(")
	name, _, _ = strings.Cut(strings.ToLower(name), " ")
	if s, ok := mysqlQuantity(name, declared); ok {
		return s
	}
	size, _, _ := typeArguments(declared)
	switch name {
	case "char", "varchar", "tinytext", "text", "mediumtext", "longtext":
		return storage{length: size, syntax: charsetSyntax(collation)}
	case "enum":
		return storage{syntax: membersOf(declared, collation).fitEnum}
	case "set":
		return storage{syntax: membersOf(declared, collation).fitSet}
	case "json":
		return storage{class: document, syntax: fitBinaryJSON}
	case "uuid", "inet4", "inet6":
		return storage{syntax: respelt}
	case "binary":
		return storage{class: binary, length: size}
	case "varbinary", "tinyblob", "blob", "mediumblob", "longblob", "vector",
		"geometry", "point", "linestring", "polygon",
		"multipoint", "multilinestring", "multipolygon", "geometrycollection", "geomcollection":
		return storage{class: binary}
	}
	return storage{syntax: castTo(declared).fit}
}

// mysqlQuantity is mysqlStorage for numbers and times.
func mysqlQuantity(name, declared string) (storage, bool) {
	size, places, scaled := typeArguments(declared)
	switch name {
	case "tinyint", "smallint", "mediumint", "int", "bigint":
		return storage{class: integer}, true
	case "year":
		return storage{class: integer, year: true}, true
	case "bit":
		return storage{class: integer, packed: true, unsigned: true}, true
	case "decimal":
		return storage{class: decimal, scaled: true, precision: size, places: places}, true
	case "float":
		return storage{class: floating, bits: 32, scaled: scaled, places: places}, true
	case "double":
		return storage{class: floating, bits: 64, scaled: scaled, places: places}, true
	case "datetime", "timestamp":
		return storage{class: instant, places: size}, true
	case "date":
		return storage{class: date}, true
	case "time":
		return storage{class: timeOfDay, places: size}, true
	}
	return storage{}, false
}

func (c *mysqlConn) columns(ctx context.Context, table string) ([]Column, error) {
	const noSuchTable = 1146
	rows, err := c.ask(ctx, "SHOW FULL COLUMNS FROM "+sql.MySQL.QuoteTable(table))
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
		columns[i] = mysqlColumn(row, definition)
	}
	return columns, nil
}

// mysqlColumn takes a row of SHOW FULL COLUMNS, and the definition of its table.
func mysqlColumn(row []answer, definition string) Column {
	const name, declared, collation, nullable, preset, extra = 0, 1, 2, 3, 5, 6
	s := mysqlStorage(row[declared].text, row[collation].text)
	if checksJSON(definition, row[name].text) {
		s = storage{class: document, syntax: s.syntax}
	}
	s.stamped = strings.HasPrefix(row[declared].text, "timestamp") && row[nullable].text == "NO"

	has := func(word string) bool { return strings.Contains(strings.ToLower(row[extra].text), word) }
	column := newColumn(row[name].text, s)
	column.Automatic = !row[preset].null || has("auto_increment") || has("generated")
	column.countsForNull = has("auto_increment")
	column.Computed = has(" generated") // and not default_generated
	column.hiddenDefault = s.stamped || !strings.HasPrefix(definition, "CREATE TABLE")
	return column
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
	return rows[0][1].text, nil
}

// checksJSON reports whether a table's definition makes a column JSON in the way of MariaDB.
func checksJSON(definition, column string) bool {
	checks := func(quoted string) bool { return strings.Contains(definition, "CHECK (json_valid("+quoted+"))") }
	return checks(sql.MySQL.Quote(column)) || checks(sql.Postgres.Quote(column)) // the second under ANSI_QUOTES
}
