package csv

import (
	"fmt"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/text/bytescan"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// isPlain reports whether v is known to need neither quotes nor a guard, as most
// cells are. A safe string lacks all that makes a formula, but for its start.
func isPlain(v *value.Value, safe value.Flags) bool {
	const formulaStarts uint64 = 1<<' ' | 1<<'\'' | 1<<'='
	text := v.Raw()
	return text != "" && (v.Kind() < value.String || v.Has(safe) && formulaStarts>>text[0]&1 == 0)
}

// isPlainJSON is isPlain for a string that JSON had no need to escape, in which only the delimiter can matter.
func isPlainJSON(v *value.Value, delimiter byte) bool {
	text := v.Raw()
	isUnescaped := v.Flags()&(value.JSONSafe|value.Escaped) == value.JSONSafe
	return isUnescaped && text != "" && isEscapeLetter(text[0]) && strings.IndexByte(text, delimiter) < 0
}

// needsQuotes reports whether text has a quote, a line end or the delimiter.
func (w *writer) needsQuotes(text string) bool {
	lead, quote := w.delimiter[0], w.quoteLead
	i := 0
	for ; i+8 <= len(text); i += 8 {
		word := bytescan.Word(text, i)
		suspects := bytescan.Below(word, '\r'+1) | bytescan.Equal(word, quote) | bytescan.Equal(word, lead)
		if suspects != 0 {
			break
		}
	}
	for ; i < len(text); i++ {
		if w.special[text[i]] {
			return w.shortMarks || w.hasLongMark(text)
		}
	}
	return false
}

// hasLongMark is needsQuotes for a quote or a delimiter of several bytes. The end
// of a cell and the delimiter after it can make a delimiter too, as a| and || do.
func (w *writer) hasLongMark(text string) bool {
	for i := range len(text) {
		rest := text[i:]
		missing, begins := strings.CutPrefix(w.delimiter, rest)
		runsOn := begins && strings.HasPrefix(w.delimiter, missing)
		if runsOn || isLineEnd(text[i]) || w.quoteAt(rest) || strings.HasPrefix(rest, w.delimiter) {
			return true
		}
	}
	return false
}

// needsQuotesAlone reports whether text, in a table of one column, would make a
// reader doubt the header, or is what PostgreSQL takes for the end of its data.
func needsQuotesAlone(text string) bool {
	return strings.ContainsAny(text, usualDelimiters) || text == `\.`
}

// misleads reports whether the name of a column, without quotes, would mislead a
// reader about the table's delimiter, padding, encoding or first row.
func misleads(name string, column, width int) bool {
	switch {
	case strings.ContainsAny(name, usualDelimiters), strings.HasPrefix(name, " "):
		return true
	case column == 0 && (strings.HasPrefix(name, byteOrderMark) || strings.HasPrefix(name, commentStart)):
		return true
	}
	isLikeTitle := name == "" && column == width-1 && width <= 2
	return isLikeTitle || width == 1 && needsQuotesAlone(name)
}

// appendText appends a cell. betterQuoted asks for quotes if there are any, though it can do without.
func (w *writer) appendText(dst []byte, text string, betterQuoted bool) ([]byte, error) {
	changesByEscaping := w.backslash && strings.Contains(text, `\`)
	likeNull := w.hasNull && text == w.null && !changesByEscaping
	needed := likeNull || w.needsQuotes(text)
	switch {
	case w.quote != "" && (needed || betterQuoted || w.quotesAll):
		return w.appendQuoted(dst, text), nil
	case w.backslash && !likeNull:
		return appendEscaped(dst, text, w.delimiter), nil
	case needed:
		return dst, fmt.Errorf("%s needs quotes, and the output has none", message.Quote(text))
	}
	return append(dst, text...), nil
}

func (w *writer) appendQuoted(dst []byte, text string) []byte {
	if w.backslash || len(w.quote) > 1 {
		return w.appendOddlyQuoted(dst, text)
	}
	quote := w.quoteLead
	dst = append(dst, quote)
	for i := strings.IndexByte(text, quote); i >= 0; i = strings.IndexByte(text, quote) {
		dst = append(dst, text[:i+1]...)
		dst = append(dst, quote)
		text = text[i+1:]
	}
	dst = append(dst, text...)
	return append(dst, quote)
}

// appendOddlyQuoted is appendQuoted with escapes, or with a quote of several bytes.
func (w *writer) appendOddlyQuoted(dst []byte, text string) []byte {
	dst = append(dst, w.quote...)
	if w.backslash {
		dst = appendEscaped(dst, text, w.quote)
	} else {
		dst = append(dst, strings.ReplaceAll(text, w.quote, w.quote+w.quote)...)
	}
	return append(dst, w.quote...)
}
