package sql

import (
	"encoding/hex"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
)

// appendString appends a literal that means text in every quoting mode of the
// server. It is on one line, because the clients drop a CR before a line end.
func (d Dialect) appendString(dst []byte, text string) []byte {
	special := "\x00\r\n\\"
	if d == SQLite {
		special = "\x00\r\n"
	}
	switch {
	case !strings.ContainsAny(text, special):
		return appendQuoted(dst, text, false)
	case d == Postgres:
		return appendQuoted(append(dst, 'E'), text, true)
	case d == MySQL: // what a backslash means depends on NO_BACKSLASH_ESCAPES
		dst = append(dst, "_utf8mb4 "...)
		return d.appendBytes(dst, value.Bytes(text))
	}
	return appendReplaced(dst, text)
}

// appendBytes appends a literal that means data in every quoting mode of the server.
func (d Dialect) appendBytes(dst, data []byte) []byte {
	dst = append(dst, d.pick("X'", "X'", "decode('")...)
	dst = hex.AppendEncode(dst, data)
	return append(dst, d.pick("'", "'", "', 'hex')")...)
}

// appendQuoted appends text in quotes. If it is escaped, a backslash stands
// before nothing but r, n, 0 and 134, which is its own code.
func appendQuoted(dst []byte, text string, escaped bool) []byte {
	dst = append(dst, '\'')
	if !escaped && strings.IndexByte(text, '\'') < 0 {
		dst = append(dst, text...)
		return append(dst, '\'')
	}
	for i := range len(text) {
		switch c := text[i]; {
		case c == '\'':
			dst = append(dst, "''"...)
		case c == '\\' && escaped:
			dst = append(dst, `\134`...)
		case c == '\r':
			dst = append(dst, `\r`...)
		case c == '\n':
			dst = append(dst, `\n`...)
		case c == 0:
			dst = append(dst, `\0`...)
		default:
			dst = append(dst, c)
		}
	}
	return append(dst, '\'')
}

// appendReplaced appends text with escapes, which SQLite lacks, inside the calls that undo them.
func appendReplaced(dst []byte, text string) []byte {
	escapes := [...]struct{ character, arguments string }{
		{"\r", `, '\r', char(13))`},
		{"\n", `, '\n', char(10))`},
		{"\x00", `, '\0', char(0))`},
		{`\`, `, '\134', '\')`},
	}
	var undo []byte
	for _, escape := range escapes {
		if strings.Contains(text, escape.character) {
			dst = append(dst, "replace("...)
			undo = append(undo, escape.arguments...)
		}
	}
	dst = appendQuoted(dst, text, true)
	return append(dst, undo...)
}
