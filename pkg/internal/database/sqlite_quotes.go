package database

import (
	"cmp"
	"strings"

	"github.com/ncruces/go-sqlite3"

	"github.com/evmap/evmap/pkg/internal/format/sql"
)

// prepare compiles the first statement of text. The connection takes strings in double quotes,
// as old views and triggers have them; but in text itself, a misspelt "name" must not pass for one.
func (c *sqliteConn) prepare(text string) (stmt *sqlite3.Stmt, rest string, err error) {
	strict, _, err := c.db.Prepare(withBackticks(text))
	if err := cmp.Or(err, strict.Close()); err != nil {
		return nil, "", sqliteError(err)
	}
	stmt, rest, err = c.db.Prepare(text)
	return stmt, rest, sqliteError(err)
}

// quotedPattern matches each part of a statement in which a double quote can stand.
var quotedPattern = lazyPattern(`(?s)"(?:[^"]|"")*"|'[^']*'|` + "`[^`]*`" + `|\[[^\]]*\]|--[^\n]*|/\*.*?\*/`)

// withBackticks returns a statement whose quoted names cannot be taken for strings.
func withBackticks(statement string) string {
	return quotedPattern().ReplaceAllStringFunc(statement, func(part string) string {
		if part[0] != '"' {
			return part
		}
		return " " + sql.MySQL.Quote(strings.ReplaceAll(part[1:len(part)-1], `""`, `"`)) + " "
	})
}
