package csv

import (
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/grid"
)

// candidate is a row near the top of the input, read with the delimiter that suits it best.
type candidate struct {
	dialect
	start, end int
	names      []value.Member
	matches    int   // how many of the wanted columns it names
	guards     int64 // how many apostrophes were taken off the names
	strayQuote bool  // a quote inside a name
	broken     bool  // text follows a closing quote

	rival        string // another delimiter that suits it as well
	underComment bool   // a title above it looks like a comment
}

// filled returns how many of the names are not empty.
func (c *candidate) filled() int { return grid.Filled(c.names) }

// candidateAt returns the first row from i on that is neither blank nor a comment,
// or nil if there is none. delimiter is "" if it is not known.
func (s *scanner) candidateAt(i int, delimiter string) (*candidate, error) {
	for i < len(s.text) {
		if i > 0 && strings.HasPrefix(s.text[i-1:], "\r\n") {
			i++
			continue
		}
		if s.commentAt(s.text, i) {
			i = lineEnd(s.text, i) + 1
			continue
		}
		row, err := s.bestReading(i, s.delimitersToTry(i, delimiter))
		if err != nil || row.names != nil {
			return row, err
		}
		i = row.end + 1
	}
	if !s.last {
		return nil, format.ErrEndOfBlock
	}
	return nil, nil
}

// readCandidate reads the row at i. A blank row has no names.
func (s *scanner) readCandidate(i int, delimiter string) (*candidate, error) {
	split := &s.splitter
	d := dialect{syntax: s.given.with(delimiter), trim: s.trim, terminator: s.statedEnd}
	marks := s.marksToTry(delimiter)
	if d.backslash && d.terminator == anyLineEnd {
		var err error
		d.terminator, err = split.terminatorOf(i, d, marks)
		if err != nil {
			return nil, err
		}
	}
	split.use(d, marks)
	end, result := split.row(i)
	if s.headerRule != grid.NoHeader && result != cutOff && split.looksPadded() {
		end, result = split.paddedRow(i)
	}
	row := &candidate{dialect: split.dialect, start: i, end: end, broken: result == junk}
	switch {
	case (result == cutOff || result == openQuote) && !s.last:
		return nil, format.ErrEndOfBlock
	case result == openQuote:
		return nil, lasting(format.Fail(i, unclosedQuote))
	case split.isBlankRow():
		return row, nil
	case split.width() > split.widest:
		const reason = "the row has more than %d cells; raise --max-event-size"
		return nil, lasting(format.Fail(i, reason, split.widest))
	}
	s.readNames(row)
	return row, nil
}

// marksToTry returns marks that do for every usual delimiter, so that trying one after another marks the block once.
func (s *scanner) marksToTry(delimiter string) string {
	if isUsual(delimiter) {
		return `"\,;|` + firstByte(s.given.quote)
	}
	return `"\` + firstByte(delimiter) + firstByte(s.given.quote)
}

// readNames takes the names of a row from the splitter.
func (s *scanner) readNames(row *candidate) {
	row.strayQuote = row.broken
	for _, c := range s.splitter.cells {
		row.strayQuote = row.strayQuote || c.quoting&stray != 0
		name := s.splitter.cellText(c, s.arena)
		if s.guarded && strings.HasPrefix(name, "'") && isFormula(name) {
			name = name[1:]
			row.guards++
		}
		row.names = append(row.names, value.Member{Key: strings.Clone(name)})
	}
	row.matches = grid.Matches(row.names, s.Fields)
}
