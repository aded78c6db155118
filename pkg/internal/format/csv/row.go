package csv

import (
	"math/bits"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/text/bytescan"
)

// dialect is how an input writes its rows.
type dialect struct {
	delimiter string
	padding   int  // how many blanks after a delimiter are not part of the cell
	trim      bool // no outer blank is
}

// cell is the bounds of a cell's text, inside its quotes if it has any.
type cell struct {
	start, end int
	quoting    quoting
	flags      value.Flags // what is known of the text
}

type quoting uint8

const (
	plain   quoting = iota // has no quote
	stray                  // has a quote, but does not begin with one
	quoted                 // is in quotes
	doubled                // and has quotes inside
)

// outcome is how the reading of a row ended.
type outcome uint8

const (
	complete  outcome = iota
	cutOff            // the block ends in the row
	openQuote         // the block ends inside quotes
	junk              // text follows a closing quote
)

// splitter finds the cells of rows.
type splitter struct {
	dialect
	text  string
	last  bool
	marks bytescan.Bitmap
	cells []cell
}

func (s *splitter) reset(text string, last bool, d dialect) {
	set := bytescan.NewSet(`"\|(`+d.delimiter[:1], ' ') // with all that makes a cell not JSONSafe or not CSVSafe
	s.text, s.last = text, last
	s.dialect = d
	s.marks = s.marks.Mark(text, &set)
}

func isLineEnd(c byte) bool { return c == '\n' || c == '\r' }

// row splits the row at i into s.cells, and returns where it ends, before its line end.
func (s *splitter) row(i int) (end int, result outcome) {
	s.cells = s.cells[:0]
	simple := len(s.delimiter) == 1 && s.padding == 0 && !s.trim
	for {
		if simple {
			next, ended := s.simpleCells(i)
			if ended {
				return next, result
			}
			i = next
		}
		c, next, how := s.cell(i, len(s.cells) > 0)
		s.cells = append(s.cells, c)
		if how != complete {
			result = how
		}
		if next == len(s.text) && !s.last && how != openQuote {
			return next, cutOff
		}
		if next == len(s.text) || isLineEnd(s.text[next]) {
			return next, result
		}
		i = next + len(s.delimiter)
	}
}

// simpleCells is the hot loop, and makes no call. It reads the cells that have
// no quote, or none but those around them. It returns the start of the first
// that it leaves or, with ended, the end of the row.
//
// Each turn takes one marked byte. Between turns, i is the start of the open
// cell, quotes is how many that has had, flags is what still holds of its text,
// and word has the marks of the 64 bytes from base on that are not yet taken.
func (s *splitter) simpleCells(i int) (next int, ended bool) {
	text, marks, delimiter := s.text, s.marks, s.delimiter[0]
	n := len(s.cells)
	cells := s.cells[:cap(s.cells)]
	base := i &^ 63
	word := marks[base/64] >> (uint(i) % 64) << (uint(i) % 64)
	safe := value.JSONSafe
	if delimiter == ',' {
		safe |= value.CSVSafe
	}
	quotes := 0
	flags := safe
	for uint(n) < uint(len(cells)) {
		for word == 0 {
			base += 64
			word = marks[uint(base)/64]
		}
		at := base + bits.TrailingZeros64(word)
		word &= word - 1
		if uint(at) >= uint(len(text)) {
			break
		}
		c := text[at]
		if c == '"' {
			quotes++
			if quotes > 2 || quotes == 1 && at != i {
				break
			}
			continue
		}
		if quotes == 1 || c != delimiter && c != '\n' && c != '\r' { // a part of the text
			flags &^= value.CSVSafe
			if c < ' ' || c == '\\' {
				flags = 0
			}
			continue
		}
		if quotes == 0 {
			cells[n] = cell{i, at, plain, flags}
		} else if text[at-1] == '"' {
			cells[n] = cell{i + 1, at - 1, quoted, flags}
		} else {
			break
		}
		n++
		quotes = 0
		flags = safe
		if c != delimiter {
			i = at
			ended = true
			break
		}
		i = at + 1
	}
	s.cells = cells[:n]
	return i, ended
}

// cell reads any cell, and returns the offset of the delimiter or line end after it.
func (s *splitter) cell(i int, afterDelimiter bool) (cell, int, outcome) {
	blanks := 0 // that may be skipped
	if s.trim {
		blanks = anyPadding
	} else if afterDelimiter {
		blanks = s.padding
	}
	for ; blanks > 0 && i < len(s.text) && s.isBlank(s.text[i]); blanks-- {
		i++
	}
	if bytescan.At(s.text, i) == '"' {
		return s.quotedCell(i + 1)
	}
	end, found := s.cellEnd(i)
	c := cell{start: i, end: end, quoting: found}
	for s.trim && c.end > c.start && s.isBlank(s.text[c.end-1]) {
		c.end--
	}
	return c, end, complete
}

// quotedCell is cell for one whose text begins at start, after a quote.
func (s *splitter) quotedCell(start int) (cell, int, outcome) {
	text := s.text
	c := cell{start: start, quoting: quoted}
	i := s.marks.Next(start)
	for ; i < len(text); i = s.marks.Next(i + 1) {
		if text[i] != '"' {
			continue
		}
		if bytescan.At(text, i+1) != '"' {
			break
		}
		c.quoting = doubled
		i++
	}
	c.end = i
	if i == len(text) {
		return c, i, openQuote
	}
	end, _ := s.cellEnd(i + 1)
	if after := text[i+1 : end]; after != "" && strings.Trim(after, " \t") != "" {
		return c, end, junk
	}
	return c, end, complete
}

// cellEnd returns the offset of the next delimiter or line end.
func (s *splitter) cellEnd(i int) (int, quoting) {
	found := plain
	for i = s.marks.Next(i); i < len(s.text); i = s.marks.Next(i + 1) {
		if c := s.text[i]; c == '"' {
			found = stray
		} else if isLineEnd(c) || strings.HasPrefix(s.text[i:], s.delimiter) {
			break
		}
	}
	return i, found
}

func (d *dialect) isBlank(c byte) bool { return (c == ' ' || c == '\t') && c != d.delimiter[0] }

// isBlankRow reports whether the row has only delimiters and blanks.
func (s *splitter) isBlankRow() bool {
	for _, c := range s.cells {
		if c.quoting != plain {
			return false
		}
		for i := c.start; i < c.end; i++ {
			if s.text[i] != ' ' && s.text[i] != '\t' {
				return false
			}
		}
	}
	return true
}

// cellText returns a cell's text with its doubled quotes made single.
func (s *splitter) cellText(c cell, arena *value.Arena) string {
	text := s.text[c.start:c.end]
	if c.quoting != doubled {
		return text
	}
	buf := arena.Buffer()
	for i := strings.IndexByte(text, '"'); i >= 0; i = strings.IndexByte(text, '"') {
		buf = append(buf, text[:i+1]...)
		text = text[i+2:]
	}
	return arena.Keep(append(buf, text...))
}
