package csv

import (
	"math"
	"strings"
)

// anyPadding is the padding of a table whose columns are lined up.
const anyPadding = math.MaxInt

// looksPadded reports whether a blank follows the first delimiter of the row.
func (s *splitter) looksPadded() bool {
	return len(s.cells) > 1 && strings.HasPrefix(s.text[s.cells[1].start:], " ")
}

// paddedRow is row that first learns the dialect's padding from the row itself.
func (s *splitter) paddedRow(i int) (end int, result outcome) {
	s.pad(anyPadding)
	end, result = s.row(i)
	if !s.last && (result == cutOff || result == openQuote) {
		return end, result
	}
	s.pad(s.measurePadding())
	return s.row(i)
}

func (s *splitter) pad(blanks int) {
	padded := s.dialect
	padded.padding = blanks
	s.use(padded, s.marked)
}

// measurePadding returns how many blanks follow the delimiters of a row that has
// some after each. The row has been split with anyPadding.
func (s *splitter) measurePadding() int {
	count := 0
	for n := 1; n < len(s.cells); n++ {
		c := s.cells[n]
		before := s.text[:c.start]
		if c.quoting&quoted != 0 {
			before = strings.TrimSuffix(before, s.quote)
		}
		// Blanks that the delimiter ends in are no padding.
		before = before[s.cells[n-1].end:]
		_, before, _ = strings.Cut(before, s.delimiter)
		emptyAndLast := c.start == c.end && n == len(s.cells)-1
		switch blanks := len(before) - len(strings.TrimRight(before, " ")); {
		case blanks > 1:
			count = anyPadding
		case blanks == 1:
			count = max(count, 1)
		case !emptyAndLast:
			return 0
		}
	}
	return count
}
