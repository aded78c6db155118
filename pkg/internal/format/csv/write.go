package csv

import (
	"cmp"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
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
	w.delimiter, err = delimiterOption(options, cmp.Or(delimiter, ","))
	if err != nil {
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
		if w.needsQuotes(name) || misleads(name, i, len(columns)) {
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
	start := len(dst)
	dst = e.appendCells(dst, record.Holes, len(record.Holes) == 1)
	dst = e.keepBlankRow(dst, start)
	return append(dst, e.newline...), nil
}

// appendCells appends a row without its line end. alone says that the table has one column.
func (e *encoder) appendCells(dst []byte, cells []value.Value, alone bool) []byte {
	start := len(dst)
	mayCopy := e.asRead && !alone
	for i := range cells {
		if v := &cells[i]; mayCopy && e.isPlain(v) {
			dst = append(dst, v.Raw()...)
			dst = append(dst, e.delimiter[0])
		} else {
			dst = e.appendCell(dst, *v, alone)
			dst = append(dst, e.delimiter...)
		}
	}
	return dst[:max(start, len(dst)-len(e.delimiter))]
}

func (e *encoder) appendCell(dst []byte, v value.Value, alone bool) []byte {
	if v.IsNull() {
		return append(dst, e.null...)
	}
	text := e.arena.Text(v)
	if text != "" && text[0] <= '@' && e.guarded && isFormula(text) {
		e.arena.Changes[value.Formula]++
		guarded := append(e.arena.Buffer(), '\'')
		guarded = append(guarded, text...)
		text = e.arena.Keep(guarded)
	}
	switch {
	case !v.Has(e.safe) && e.needsQuotes(text),
		e.hasNull && text == e.null,
		alone && needsQuotesAlone(text):
		return appendQuoted(dst, text)
	}
	return append(dst, text...)
}
