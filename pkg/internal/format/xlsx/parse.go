package xlsx

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	simd "github.com/segmentio/asm/utf8"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format/logical"
	"github.com/evmap/evmap/pkg/internal/format/xml"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// cellKind says how a cell's value is stored.
type cellKind uint8

const (
	numberCell cellKind = iota
	sharedCell
	textCell // which an error such as #N/A is too
	boolCell
	dateCell     // in ISO 8601
	noResultCell // a formula that has not been computed
	blankCell    // a formula that gives empty text, as those do that fill the rows below the data
)

// cell is one that is not empty.
type cell struct {
	text   string
	index  uint32 // of its style or, for a sharedCell, of its text
	column uint16
	kind   cellKind
}

// row is one that has a value, with the bounds of its cells.
type row struct{ number, from, to int32 }

// lastRow bounds the numbers of rows. It is beyond Excel's, since LibreOffice can have that many.
const lastRow = 1 << 24

// parser reads the rows in a block of a sheet's XML.
type parser struct {
	walker xml.Walker
	arena  value.Arena

	rows   []row
	cells  []cell
	used   int   // the length of the whole rows
	number int32 // of the last of them, be it empty
	width  int   // of the widest
	shared int   // how many of the shared strings they need

	column   int  // that the next cell has if it names none
	unsorted bool // the cells of the row
	fault    error
}

// unnumbered is the number to parse a row after, so that its own is 0 unless it states one.
const unnumbered = -1

// parse reads the whole rows of a text that follows the row with a number.
func (p *parser) parse(text string, number int32) {
	p.arena.Reset()
	*p = parser{walker: p.walker, arena: p.arena, rows: p.rows[:0], cells: p.cells[:0], number: number}
	p.walker.Reset(&p.arena, text)
	for p.fault == nil && p.walker.Find(0, "row") {
		p.parseRow()
	}
	if !simd.Valid(value.Bytes(text[:p.used])) {
		p.rows = p.rows[:0]
		p.fault = logical.ErrNotUTF8
	}
}

func (p *parser) failf(format string, args ...any) {
	if p.fault == nil {
		p.fault = fmt.Errorf(format, args...)
	}
}

func (p *parser) parseRow() {
	w := &p.walker
	number := p.rowNumber(w.Attribute("r"))
	from := len(p.cells)
	p.column = 0
	p.unsorted = false
	for w.Pass(p.plainCells(w.Rest())); w.Find(1, "c"); w.Pass(p.plainCells(w.Rest())) {
		p.parseCell()
	}
	cells := p.cells[from:]
	if p.unsorted {
		p.sort(cells, number)
	}
	if p.fault != nil || w.Err() != nil {
		return
	}
	p.used = w.Offset()
	p.number = number
	if slices.ContainsFunc(cells, func(c cell) bool { return c.kind != blankCell }) {
		p.rows = append(p.rows, row{number, int32(from), int32(len(p.cells))})
		p.width = max(p.width, int(cells[len(cells)-1].column)+1)
	}
}

func (p *parser) rowNumber(stated string) int32 {
	number := int(p.number) + 1
	if stated != "" {
		number, _ = strconv.Atoi(stated)
	}
	if number <= int(p.number) || number > lastRow {
		p.failf("row %s follows row %d", message.Quote(stated), p.number)
	}
	return int32(number)
}

func (p *parser) sort(cells []cell, row int32) {
	slices.SortFunc(cells, func(a, b cell) int { return cmp.Compare(a.column, b.column) })
	for i := 1; i < len(cells); i++ {
		if cells[i].column == cells[i-1].column {
			p.failf("the cell %s%d has two values", columnLetters(int(cells[i].column)), row)
		}
	}
}

// spelling is a cell as its XML has it.
type spelling struct {
	column     int
	style      uint32
	kind       string // the attribute t
	text       string
	hasText    bool
	hasFormula bool
}

// parseCell reads the cell that the walker has just entered, in any spelling.
func (p *parser) parseCell() {
	w := &p.walker
	s := spelling{column: p.column, kind: w.Attribute("t")}
	s.style, _ = leadingNumber(w.Attribute("s"))
	if name := w.Attribute("r"); name != "" {
		s.column, _ = leadingColumn(strings.ToUpper(strings.TrimPrefix(name, "$")))
	}
	for w.Child(2) {
		switch w.Name() {
		case "f":
			s.hasFormula = true
		case "v":
			s.takeValue(w.Text())
		case "is":
			s.kind = "inlineStr"
			s.text = richText(w)
			s.hasText = true
		}
	}
	if w.Err() == nil {
		p.add(&s)
	}
}

// takeValue takes the text of a v element, unless the cell has had an inline string.
func (s *spelling) takeValue(text string) {
	if s.hasText {
		return
	}
	s.text = text
	s.hasText = text != ""
	if s.kind == "str" {
		s.text = unescape(text)
		s.hasText = true
	}
}

func (p *parser) add(s *spelling) {
	if uint(s.column) >= mostColumns {
		p.failf("a cell after row %d is in none of the columns A to XFD", p.number)
		return
	}
	p.unsorted = p.unsorted || s.column < p.column
	p.column = s.column + 1
	c := cell{text: s.text, index: s.style, column: uint16(s.column)}
	switch {
	case !s.hasText && !s.hasFormula:
		return
	case !s.hasText:
		c.kind = noResultCell
	case s.kind == "s":
		c.kind = sharedCell
		c.index = p.sharedIndex(s.text)
	default:
		c.kind = kindOf(s)
	}
	p.cells = append(p.cells, c)
}

func kindOf(s *spelling) cellKind {
	switch s.kind {
	case "", "n":
		return numberCell
	case "b":
		return boolCell
	case "d":
		return dateCell
	}
	if s.text == "" && s.hasFormula {
		return blankCell
	}
	return textCell
}

func (p *parser) sharedIndex(text string) uint32 {
	index, length := leadingNumber(text)
	if length < len(text) {
		text = strings.TrimSpace(text)
		index, length = leadingNumber(text)
	}
	if length == 0 || length < len(text) {
		p.failf("a cell after row %d has %s for the number of its text", p.number, message.Quote(text))
		return 0
	}
	p.shared = max(p.shared, int(index)+1)
	return index
}

// leadingNumber reads up to nine digits.
func leadingNumber(text string) (n uint32, length int) {
	for length < min(len(text), 9) && text[length]-'0' <= 9 {
		n = 10*n + uint32(text[length]-'0')
		length++
	}
	return n, length
}

// leadingColumn reads up to four capitals. Column A is 0, and no letter gives -1.
func leadingColumn(text string) (column, length int) {
	for length < min(len(text), 4) && text[length]-'A' < 26 {
		column = 26*column + int(text[length]-'A') + 1
		length++
	}
	return column - 1, length
}

// columnLetters is the reverse of leadingColumn.
func columnLetters(column int) string {
	letters := ""
	for ; column >= 0; column = column/26 - 1 {
		letters = string(rune('A'+column%26)) + letters
	}
	return letters
}
