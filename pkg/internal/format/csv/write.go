package csv

import (
	"cmp"
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/text/bytescan"
)

type writer struct {
	options   format.Options
	shape     *format.Shape
	columns   []string // nil if the events give them
	delimiter string
	newline   string
	null      string
	hasNull   bool
	guarded   bool
	asRead    bool        // no number or bool has the delimiter in it, and no text stands for null
	safe      value.Flags // marks strings that need no search for quotes and delimiters
}

func newWriter(layout format.Layout, options format.Options, delimiter string) (format.Writer, error) {
	w := &writer{
		options: options,
		shape:   layout.Shape,
		newline: options.Newline(),
		null:    options.Text("null", ""),
		hasNull: options.Has("null"),
		guarded: options.Choice("formulas", "guard") == "guard",
	}
	var err error
	if w.delimiter, err = delimiterOption(options, cmp.Or(delimiter, ",")); err != nil {
		return nil, err
	}
	if w.needsQuotes(w.null) {
		return nil, options.Errorf("null", "the text for null cannot have a quote, a line break or the delimiter in it")
	}
	w.asRead = !w.hasNull && strings.Contains(usualDelimiters+" ", w.delimiter)
	if w.delimiter == "," {
		w.safe = value.CSVSafe
	}
	if w.shape.Object {
		w.columns, err = w.shape.Columns()
	}
	return w, err
}

func (w *writer) NewEncoder(arena *value.Arena) format.Encoder {
	if w.columns == nil {
		return &spoolEncoder{encoder: encoder{w, arena}, index: map[string]int{}}
	}
	return &encoder{w, arena}
}

func (w *writer) Open(out format.Target) format.Sink {
	if w.columns == nil {
		return &spoolSink{writer: w, out: out, index: map[string]int{}}
	}
	return w.envelope(w.columns).Open(out)
}

// envelope returns the text around rows that have the given columns.
func (w *writer) envelope(columns []string) format.Envelope {
	if !w.options.Switch("header", true) {
		return w.options.Envelope("", "")
	}
	var row []byte
	for i, name := range columns {
		if i > 0 {
			row = append(row, w.delimiter...)
		}
		if w.guarded && isFormula(name) {
			name = "'" + name
		}
		// A reader finds the delimiter and the padding in the header.
		if w.needsQuotes(name) || strings.ContainsAny(name, usualDelimiters) || strings.HasPrefix(name, " ") || strings.HasPrefix(name, "# ") && len(columns) == 1 ||
			i == 0 && (name == "" && len(columns) == 1 || strings.HasPrefix(name, "\ufeff")) {
			row = appendQuoted(row, name)
		} else {
			row = append(row, name...)
		}
	}
	return w.options.Envelope(string(row)+w.newline, "")
}

type encoder struct {
	*writer
	arena *value.Arena
}

func (e *encoder) Append(dst []byte, record *format.Record) ([]byte, error) {
	row := e.appendCells(dst, record.Holes, len(record.Holes) == 1)
	return append(e.keepBlankRow(row, len(dst)), e.newline...), nil
}

// appendCells appends a row without its line end. alone says that the table has one column.
func (e *encoder) appendCells(dst []byte, cells []value.Value, alone bool) []byte {
	start := len(dst)
	for i := range cells {
		v := &cells[i]
		// Most cells are known to need no quotes, and to lack all that makes a formula but for its start.
		const formulaStarts uint64 = 1<<' ' | 1<<'\'' | 1<<'='
		if text := v.Raw(); text != "" && !alone && e.asRead &&
			(v.Kind() < value.String || v.Has(e.safe) && formulaStarts>>text[0]&1 == 0) {
			dst = append(append(dst, text...), e.delimiter[0])
		} else {
			dst = append(e.appendCell(dst, *v, alone), e.delimiter...)
		}
	}
	return dst[:max(start, len(dst)-len(e.delimiter))]
}

// needsQuotesAlone reports whether text, in a table of one column, would make a reader doubt the header.
func needsQuotesAlone(text string) bool { return strings.ContainsAny(text, usualDelimiters) }

func (e *encoder) appendCell(dst []byte, v value.Value, alone bool) []byte {
	if v.IsNull() {
		return append(dst, e.null...)
	}
	text := e.arena.Text(v)
	if text != "" && text[0] <= '@' && e.guarded && isFormula(text) {
		e.arena.Changes[value.Formula]++
		text = e.arena.Keep(append(append(e.arena.Buffer(), '\''), text...))
	}
	if !v.Has(e.safe) && e.needsQuotes(text) || e.hasNull && text == e.null || alone && needsQuotesAlone(text) {
		return appendQuoted(dst, text)
	}
	return append(dst, text...)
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
	return slices.Insert(slices.Insert(dst, start+len(first), '"'), start, '"')
}

func (w *writer) needsQuotes(text string) bool {
	lead, i := w.delimiter[0], 0
	for ; i+8 <= len(text); i += 8 {
		if word := bytescan.Word(text, i); bytescan.Below(word, '\r'+1)|bytescan.Equal(word, '"')|bytescan.Equal(word, lead) != 0 {
			break
		}
	}
	for ; i < len(text); i++ {
		if c := text[i]; c == '"' || c == '\n' || c == '\r' || c == lead && strings.HasPrefix(text[i:], w.delimiter) {
			return true
		}
	}
	return false
}

func appendQuoted(dst []byte, text string) []byte {
	dst = append(dst, '"')
	for i := strings.IndexByte(text, '"'); i >= 0; i = strings.IndexByte(text, '"') {
		dst, text = append(append(dst, text[:i+1]...), '"'), text[i+1:]
	}
	return append(append(dst, text...), '"')
}
