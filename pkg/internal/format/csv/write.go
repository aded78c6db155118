package csv

import (
	"cmp"

	"github.com/evmap/evmap/pkg/fileio"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/grid"
)

// writer is how cells are written. By itself it is the Writer for columns that the events give.
type writer struct {
	syntax
	options   format.Options
	shape     *format.Shape
	hasHeader bool
	mark      string // that the output begins with
	newline   string
	null      string
	hasNull   bool // text has to be kept apart from null
	guarded   bool
	quotesAll bool

	maxColumns int         // that the events may give
	quoteLead  byte        // the first byte of the quote or, without one, of the delimiter
	special    [256]bool   // the bytes that may call for quotes
	shortMarks bool        // they do, since the quote and the delimiter are a byte each
	asRead     bool        // numbers, bools and safe strings are written as they are
	safe       value.Flags // marks strings that need no search for quotes and delimiters
}

// newWriter takes the delimiter that the format fixes, if any.
func newWriter(layout format.Layout, options format.Options, delimiter string) (format.Writer, error) {
	options = options.WithDefaults(declareWriteOptions())
	existing, err := existingHeader(layout.Existing, options, delimiter)
	if err != nil {
		return nil, err
	}
	if existing != nil {
		delimiter = existing.delimiter
	}
	w, err := newCellWriter(layout, options, cmp.Or(delimiter, options.Character("delimiter")))
	switch {
	case err != nil:
		return nil, err
	case existing != nil:
		return newAppender(w, grid.Keys(existing.names))
	case !w.shape.Object:
		return w, nil
	}
	columns, err := w.shape.Columns()
	if err != nil {
		return nil, err
	}
	t, err := w.newTable(columns)
	if err != nil {
		return nil, options.Errorf("quote", "the name %v", err)
	}
	return t, nil
}

func newCellWriter(layout format.Layout, options format.Options, delimiter string) (*writer, error) {
	given, err := syntaxOf(options, delimiter)
	if err != nil {
		return nil, err
	}
	w := &writer{
		syntax:     given,
		options:    options,
		shape:      layout.Shape,
		hasHeader:  options.Switch("header"),
		newline:    options.Newline(),
		null:       options.Text("null"),
		hasNull:    options.Has("null"),
		guarded:    options.Choice("formulas") == "guard",
		quotesAll:  options.Choice("quote") == "all",
		maxColumns: options.Count("max-columns"),
		quoteLead:  cmp.Or(given.quote, given.delimiter)[0],
	}
	w.allowShortcuts()
	if w.needsQuotes(w.null) {
		return nil, options.Errorf("null", "the text for null cannot have a quote, a line break or the delimiter in it")
	}
	if w.backslash && !w.hasNull {
		w.null = escapedNull
	}
	if options.Switch("bom") && layout.Existing == "" {
		w.mark, err = markFor(options)
	}
	return w, err
}

func (w *writer) allowShortcuts() {
	for _, c := range []byte{'\r', '\n', w.delimiter[0], w.quoteLead} {
		w.special[c] = true
	}
	w.shortMarks = len(w.delimiter) == 1 && len(w.quote) <= 1
	usualQuoting := (w.quote == `"` || w.quote == "") && !w.quotesAll && !w.backslash
	w.asRead = usualQuoting && !w.hasNull && (isUsual(w.delimiter) || w.delimiter == " ")
	if w.asRead && w.delimiter == "," {
		w.safe = value.CSVSafe
	}
}

// markFor returns the byte-order mark, unless the encoding writes its own.
func markFor(options format.Options) (string, error) {
	encoding, err := fileio.LookupEncoding(options.Encoding())
	switch {
	case encoding == nil || err != nil: // which is reported for the encoding itself
		return byteOrderMark, nil
	case encoding.WritesMark():
		return "", nil
	case encoding.NewChecker()(byteOrderMark) != nil:
		return "", options.Errorf("bom", "only the encodings of Unicode have a byte-order mark")
	}
	return byteOrderMark, nil
}

func (w *writer) NewEncoder(arena *value.Arena) format.Encoder {
	return grid.NewCollector(&spoolEncoder{cellEncoder{w, arena}}, arena, w.shape, w.maxColumns)
}

func (w *writer) Open(out format.Target) format.Sink {
	return &spoolSink{writer: w, out: out, columns: grid.NewColumns(w.maxColumns)}
}

func (t *table) NewEncoder(arena *value.Arena) format.Encoder { return t.newRowEncoder(arena) }

func (t *table) Open(out format.Target) format.Sink { return t.envelope().Open(out) }

// rowEncoder writes records whose holes are the cells of a table.
type rowEncoder struct {
	cellEncoder
	table *table
}

func (t *table) newRowEncoder(arena *value.Arena) *rowEncoder {
	return &rowEncoder{cellEncoder{t.writer, arena}, t}
}

func (e *rowEncoder) Append(dst []byte, record *format.Record) ([]byte, error) {
	start := len(dst)
	dst, err := e.appendCells(dst, record.Holes, len(record.Holes) == 1)
	if err != nil {
		return dst, err
	}
	dst = e.table.keepRow(dst, start)
	return append(dst, e.newline...), nil
}

type cellEncoder struct {
	*writer
	arena *value.Arena
}

// appendCells appends a row without its line end. alone says that the table has one column.
func (e *cellEncoder) appendCells(dst []byte, cells []value.Value, alone bool) ([]byte, error) {
	start := len(dst)
	for len(cells) > 0 {
		if e.asRead && !alone {
			dst, cells = e.appendPlain(dst, cells)
			if len(cells) == 0 {
				break
			}
		}
		var err error
		dst, err = e.appendCell(dst, &cells[0], alone)
		if err != nil {
			return dst, err
		}
		dst = append(dst, e.delimiter...)
		cells = cells[1:]
	}
	return dst[:max(start, len(dst)-len(e.delimiter))], nil
}

// appendPlain appends cells, each with the delimiter, as long as they can be copied. It returns the rest.
func (e *cellEncoder) appendPlain(dst []byte, cells []value.Value) ([]byte, []value.Value) {
	input, safe := &e.arena.Input, e.safe
	delimiter := e.delimiter[0] // all of it, where cells may be copied
	for i := range cells {
		v := &cells[i]
		if !isPlain(v, safe) && !isPlainJSON(v, delimiter) {
			return dst, cells[i:]
		}
		dst = input.Append(dst, v.Raw())
		dst = append(dst, delimiter)
	}
	return dst, nil
}

func (e *cellEncoder) appendCell(dst []byte, v *value.Value, alone bool) ([]byte, error) {
	if v.IsNull() {
		return append(dst, e.null...), nil
	}
	text := e.arena.Text(*v)
	if text != "" && text[0] <= '@' && e.guarded && isFormula(text) {
		e.arena.Changes[value.Formula]++
		guarded := append(e.arena.Buffer(), '\'')
		guarded = append(guarded, text...)
		text = e.arena.Keep(guarded)
	}
	switch {
	case !e.asRead || alone:
		return e.appendText(dst, text, alone && needsQuotesAlone(text))
	case v.Has(e.safe) || !e.needsQuotes(text):
		return append(dst, text...), nil
	case e.quote != "":
		return e.appendQuoted(dst, text), nil
	}
	return e.appendText(dst, text, false)
}
