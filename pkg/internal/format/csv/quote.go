package csv

import (
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/text/bytescan"
)

// isPlain reports whether v is known to need neither quotes nor a guard, as most
// cells are. A safe string lacks all that makes a formula, but for its start.
func (w *writer) isPlain(v *value.Value) bool {
	const formulaStarts uint64 = 1<<' ' | 1<<'\'' | 1<<'='
	text := v.Raw()
	return text != "" && (v.Kind() < value.String || v.Has(w.safe) && formulaStarts>>text[0]&1 == 0)
}

// needsQuotes reports whether text has a quote, a line end or the delimiter.
func (w *writer) needsQuotes(text string) bool {
	lead := w.delimiter[0]
	i := 0
	for ; i+8 <= len(text); i += 8 {
		word := bytescan.Word(text, i)
		suspects := bytescan.Below(word, '\r'+1) | bytescan.Equal(word, '"') | bytescan.Equal(word, lead)
		if suspects != 0 {
			break
		}
	}
	for ; i < len(text); i++ {
		c := text[i]
		if c == '"' || c == '\n' || c == '\r' {
			return true
		}
		if c == lead && strings.HasPrefix(text[i:], w.delimiter) {
			return true
		}
	}
	return false
}

// needsQuotesAlone reports whether text, in a table of one column, would make a reader doubt the header.
func needsQuotesAlone(text string) bool { return strings.ContainsAny(text, usualDelimiters) }

// misleads reports whether the name of a column, without quotes, would mislead a
// reader about the table's delimiter, padding, encoding or first row.
func misleads(name string, column, width int) bool {
	switch {
	case strings.ContainsAny(name, usualDelimiters), strings.HasPrefix(name, " "):
		return true
	case column == 0 && strings.HasPrefix(name, "\ufeff"):
		return true
	}
	return width == 1 && (name == "" || strings.HasPrefix(name, "# "))
}

// keepBlankRow quotes the first cell of the row at dst[start:] if it has only
// blanks and delimiters, so that it is not read as an empty line.
func (w *writer) keepBlankRow(dst []byte, start int) []byte {
	if len(dst) > start && dst[start] > ' ' && dst[start] != w.delimiter[0] {
		return dst
	}
	row := value.View(dst[start:])
	if strings.Trim(row, " \t"+w.delimiter) != "" {
		return dst
	}
	first, _, _ := strings.Cut(row, w.delimiter)
	dst = slices.Insert(dst, start+len(first), '"')
	return slices.Insert(dst, start, '"')
}

func appendQuoted(dst []byte, text string) []byte {
	dst = append(dst, '"')
	for i := strings.IndexByte(text, '"'); i >= 0; i = strings.IndexByte(text, '"') {
		dst = append(dst, text[:i+1]...)
		dst = append(dst, '"')
		text = text[i+1:]
	}
	dst = append(dst, text...)
	return append(dst, '"')
}
