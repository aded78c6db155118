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
		return append(hex.AppendEncode(append(dst, "_utf8mb4 X'"...), value.Bytes(text)), '\'')
	}
	return appendReplaced(dst, text)
}

// appendQuoted appends text in quotes, and if escaped with a backslash before nothing but r, n, 0 and 134, its own code.
func appendQuoted(dst []byte, text string, escaped bool) []byte {
	dst = append(dst, '\'')
	if !escaped && strings.IndexByte(text, '\'') < 0 {
		return append(append(dst, text...), '\'')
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
	var undo []byte
	for _, escape := range [...]struct{ character, arguments string }{
		{"\r", `, '\r', char(13))`}, {"\n", `, '\n', char(10))`}, {"\x00", `, '\0', char(0))`}, {`\`, `, '\134', '\')`},
	} {
		if strings.Contains(text, escape.character) {
			dst, undo = append(dst, "replace("...), append(undo, escape.arguments...)
		}
	}
	return append(appendQuoted(dst, text, true), undo...)
}
