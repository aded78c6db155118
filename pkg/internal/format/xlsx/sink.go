package xlsx

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/grid"
	"github.com/evmap/evmap/pkg/internal/text/bytescan"
)

// sink keeps the packets, and writes the workbook when it is closed, since a sheet begins with its size and widths.
type sink struct {
	*writer
	out       io.Writer
	spool     format.Spool
	collected *grid.Columns
	widths    []byte // by column
	rows      int    // without the header
}

func (*sink) HoldsBack() string {
	return "a workbook is written when the input ends; write CSV or JSON to get events as they come"
}

// names returns those of the columns so far.
func (s *sink) names() []string {
	switch {
	case s.shape.Object:
		return s.fixed
	case s.rows == 0:
		return s.first
	}
	return s.collected.Names
}

// height returns the number of the last row.
func (s *sink) height() int {
	if s.hasHeader {
		return s.rows + 1
	}
	return s.rows
}

func (s *sink) Write(block []byte) error {
	if err := s.collected.Add(value.View(block)); err != nil {
		return err
	}
	if err := checkWidth(len(s.collected.Names)); err != nil {
		return err
	}
	s.eachRow(value.View(block), func(cells []string) {
		s.rows++
		s.measure(cells)
	})
	if s.height() > mostRows {
		const text = "a sheet holds %d rows, and there are more; divide the events among several files, " +
			"or write CSV or Parquet"
		return fmt.Errorf(text, mostRows)
	}
	return s.spool.Add(block)
}

func (s *sink) measure(cells []string) {
	for len(s.widths) < len(cells) {
		s.widths = append(s.widths, 0)
	}
	for column, cell := range cells {
		s.widths[column] = max(s.widths[column], bytescan.At(cell, 0))
	}
}

// eachRow calls visit with the cells of each row in a block, by their columns.
func (s *sink) eachRow(block string, visit func(cells []string)) {
	cells := make([]string, max(len(s.fixed), len(s.collected.Names)))
	var columns []int // of the cells in a row's packet
	for column := range s.fixed {
		columns = append(columns, column)
	}
	for tag, body := range format.Packets(block) {
		if tag == grid.NamesPacket {
			columns, _ = s.collected.Of(columns[:0], body)
			clear(cells)
			continue
		}
		for _, column := range columns {
			end := strings.IndexByte(body, cellEnd)
			cells[column] = body[:end]
			body = body[end+1:]
		}
		visit(cells)
	}
}

// Close writes nothing after a failed run, since a workbook that opens would be taken for whole.
func (s *sink) Close(complete bool) error {
	var err error
	if complete && s.rows > 0 && !s.shape.Object {
		err = s.collected.Check()
	}
	if complete && err == nil {
		err = writePackage(s.out, s.sheet, s.writeSheet)
	}
	return errors.Join(err, s.spool.Close())
}

func (s *sink) writeSheet(out *bufio.Writer) error {
	var header, letters []string
	for column, name := range s.names() {
		header = append(header, string(appendText(nil, new(value.Arena), name, headerStyle)))
		letters = append(letters, columnLetters(column))
	}
	rows := rowWriter{out: out, letters: letters}
	if s.hasHeader {
		s.measure(header)
	}
	s.writeHead(out, len(header))
	if s.hasHeader {
		rows.write(header)
	}
	err := s.spool.Replay(func(block string) error {
		s.eachRow(block, rows.write)
		return rows.err
	})
	fmt.Fprint(out, "</sheetData></worksheet>")
	return err
}

// writeHead writes all that comes before the rows.
func (s *sink) writeHead(out io.Writer, columns int) {
	const frozen = `<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>` +
		`<selection pane="bottomLeft" activeCell="A2" sqref="A2"/>`
	fmt.Fprint(out, `<worksheet xmlns="`+mainSpace+`">`)
	fmt.Fprintf(out, `<dimension ref="A1:%s%d"/>`, columnLetters(max(columns-1, 0)), max(s.height(), 1))
	if s.hasHeader {
		fmt.Fprint(out, `<sheetViews><sheetView tabSelected="1" workbookViewId="0">`+frozen+`</sheetView></sheetViews>`)
	}
	if len(s.widths) > 0 {
		const narrowest, margin = 6, 3
		fmt.Fprint(out, "<cols>")
		for column, width := range s.widths {
			const col = `<col min="%d" max="%[1]d" width="%d" customWidth="1"/>`
			fmt.Fprintf(out, col, column+1, max(width, narrowest)+margin)
		}
		fmt.Fprint(out, "</cols>")
	}
	fmt.Fprint(out, "<sheetData>")
}

// rowWriter gives rows their numbers, and cells their names.
type rowWriter struct {
	out     io.Writer
	letters []string // by column
	number  int64
	text    []byte
	err     error
}

func (w *rowWriter) write(cells []string) {
	w.number++
	var digits [20]byte
	number := strconv.AppendInt(digits[:0], w.number, 10)
	text := append(w.text[:0], `<row r="`...)
	text = append(text, number...)
	text = append(text, `">`...)
	for column, cell := range cells {
		if cell == "" {
			continue
		}
		text = append(text, `<c r="`...)
		text = append(text, w.letters[column]...)
		text = append(text, number...)
		text = append(text, '"')
		text = append(text, cell[1:]...)
	}
	w.text = append(text, "</row>"...)
	_, w.err = w.out.Write(w.text) // a buffered writer keeps its first error
}
