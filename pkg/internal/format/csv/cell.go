package csv

import (
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
)

// cell reads any cell, at i in the row that begins at row. It returns the offset of the delimiter or line end after it.
func (s *splitter) cell(row, i int) (cell, int, outcome) {
	i = s.afterPadding(i, i > row)
	if s.quoteAt(s.text[i:]) {
		c, end, result := s.quotedCell(i + len(s.quote))
		mayStillBeValid := end == len(s.text) && !s.last || end-row > s.longest
		if result == complete || !s.loose || mayStillBeValid {
			s.mayBeRows = s.loose
			return c, end, result
		}
	}
	end, found := s.cellEnd(i)
	c := cell{start: i, end: end, quoting: found}
	for s.trim && c.end > c.start && s.isBlank(s.text[c.end-1]) {
		c.end--
	}
	return c, end, complete
}

// afterPadding passes the blanks at i that are no part of the cell.
func (s *splitter) afterPadding(i int, afterDelimiter bool) int {
	blanks := 0
	if s.trim {
		blanks = anyPadding
	} else if afterDelimiter {
		blanks = s.padding
	}
	for ; blanks > 0 && i < len(s.text) && s.isBlank(s.text[i]); blanks-- {
		i++
	}
	return i
}

// quotedCell is cell for one whose text begins at start, after a quote.
func (s *splitter) quotedCell(start int) (cell, int, outcome) {
	c := s.untilClosingQuote(start)
	if c.end == len(s.text) {
		return c, c.end, openQuote
	}
	closed := c.end + len(s.quote)
	end, _ := s.cellEnd(closed)
	if after := s.text[closed:end]; after != "" && strings.Trim(after, " \t\r") != "" {
		return c, end, junk
	}
	return c, end, complete
}

// untilClosingQuote returns the cell from start to its closing quote, or else to the end of the block.
func (s *splitter) untilClosingQuote(start int) cell {
	text, quote := s.text, s.quote
	c := cell{start: start, end: len(text), quoting: quoted}
	for i := s.marks.Next(start); i < len(text); i = s.marks.Next(i + 1) {
		switch {
		case s.backslash && text[i] == '\\':
			c.quoting |= coded
			i = min(i+1, len(text)-1)
		case !hasAt(text, i, quote):
		case hasAt(text, i+len(quote), quote):
			c.quoting |= coded
			i += len(quote)
		default:
			c.end = i
			return c
		}
	}
	return c
}

// hasAt reports whether text has mark, which is not empty and mostly one byte, at i.
func hasAt(text string, i int, mark string) bool {
	return i < len(text) && text[i] == mark[0] && (len(mark) == 1 || strings.HasPrefix(text[i:], mark))
}

// cellEnd returns the offset of the next delimiter or line end.
func (s *splitter) cellEnd(i int) (int, quoting) {
	text := s.text
	found := plain
	for i = s.marks.Next(i); i < len(text); i = s.marks.Next(i + 1) {
		switch {
		case s.terminator.isAt(text, i), hasAt(text, i, s.delimiter):
			return i, found
		case text[i] == '\n':
			s.hasBareLF = true
		case s.backslash && text[i] == '\\':
			found |= coded
			i = lastEscaped(text, i)
		case s.quoteAt(text[i:]):
			found |= stray
		}
	}
	return i, found
}

// lastEscaped returns the offset of the last byte that the backslash at i escapes. A CRLF is escaped as one.
func lastEscaped(text string, i int) int {
	if strings.HasPrefix(text[i+1:], "\r\n") {
		return i + len("\r\n")
	}
	return min(i+1, len(text)-1)
}

func (d *dialect) isBlank(c byte) bool { return (c == ' ' || c == '\t') && c != d.delimiter[0] }

// isBlankRow reports whether the row has only delimiters and blanks.
func (s *splitter) isBlankRow() bool {
	return s.areBlank(s.cells) && (s.dropped == 0 || !s.droppedText)
}

func (s *splitter) areBlank(cells []cell) bool {
	for _, c := range cells {
		if c.quoting != plain {
			return false
		}
		for i := c.start; i < c.end; i++ {
			if b := s.text[i]; b != ' ' && b != '\t' && b != '\n' {
				return false
			}
		}
	}
	return true
}

// isEmpty reports whether the cell has nothing, not even quotes.
func (c cell) isEmpty() bool { return c.start == c.end && c.quoting == plain }

// rawText returns a cell's text as it stands between its quotes.
func (s *splitter) rawText(c cell) string { return s.text[c.start:c.end] }

// cellText returns a cell's text with its doubled quotes and escapes undone.
func (s *splitter) cellText(c cell, arena *value.Arena) string {
	if c.quoting&coded == 0 {
		return s.rawText(c)
	}
	return arena.Keep(s.appendDecoded(arena.Buffer(), s.rawText(c), c.quoting&quoted != 0))
}
