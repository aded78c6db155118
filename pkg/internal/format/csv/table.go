package csv

import (
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/text/bytescan"
)

// table is a writer for columns that are known.
type table struct {
	*writer
	header string          // its row, without the line end
	cells  map[string]bool // of that row
	starts [256]bool       // the first bytes of those, and of blank rows
}

func (w *writer) newTable(columns []string) (*table, error) {
	t := &table{writer: w, cells: map[string]bool{}}
	for _, c := range []byte{' ', '\t', w.delimiter[0]} {
		t.starts[c] = true
	}
	if !w.hasHeader {
		return t, nil
	}
	cells := make([]string, len(columns))
	for i, name := range columns {
		cell, err := w.appendName(nil, name, misleads(name, i, len(columns)))
		if err != nil {
			return nil, err
		}
		cells[i] = string(cell)
		t.cells[cells[i]] = true
		t.starts[bytescan.At(cells[i], 0)] = true
	}
	t.header = strings.Join(cells, w.delimiter)
	return t, nil
}

func (w *writer) appendName(dst []byte, name string, betterQuoted bool) ([]byte, error) {
	if w.guarded && isFormula(name) {
		name = "'" + name
	}
	return w.appendText(dst, name, betterQuoted)
}

// envelope returns the text around the rows.
func (t *table) envelope() format.Envelope {
	if !t.hasHeader {
		return t.around("")
	}
	return t.around(t.header + t.newline)
}

// around returns the text around rows that follow head.
func (w *writer) around(head string) format.Envelope {
	envelope := w.options.Envelope(head, "")
	envelope.Head = w.mark + envelope.Head
	return envelope
}

// keepRow quotes a cell of the row at dst[start:] if a reader would otherwise skip it, as empty or as the header again.
func (t *table) keepRow(dst []byte, start int) []byte {
	if start < len(dst) && !t.starts[dst[start]] {
		return dst
	}
	return t.quoteIfSkipped(dst, start)
}

func (t *table) quoteIfSkipped(dst []byte, start int) []byte {
	row := value.View(dst[start:])
	if t.quote == "" || !t.isBlank(row) && !t.hasOnlyNames(row) {
		return dst
	}
	for rest := row; ; {
		cell, next := t.cutCell(rest)
		if !t.quoteAt(cell) {
			at := len(dst) - len(rest)
			dst = slices.Insert(dst, at+len(cell), []byte(t.quote)...)
			return slices.Insert(dst, at, []byte(t.quote)...)
		}
		if next == "" {
			return dst
		}
		rest = next
	}
}

func (t *table) isBlank(row string) bool {
	for i := range len(row) {
		if c := row[i]; c != ' ' && c != '\t' && strings.IndexByte(t.delimiter, c) < 0 {
			return false
		}
	}
	return true
}

// hasOnlyNames reports whether each cell of a row is in a header of several columns.
func (t *table) hasOnlyNames(row string) bool {
	if len(row) != len(t.header) {
		return false
	}
	for row != "" {
		var cell string
		cell, row = t.cutCell(row)
		if !t.cells[cell] {
			return false
		}
	}
	return len(t.cells) > 1
}
