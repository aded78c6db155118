package csv

import (
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
)

// candidate is a row near the top of the input, read with the delimiter that suits it best.
type candidate struct {
	dialect
	start, end int
	names      []value.Member
	matches    int  // how many of the wanted columns it names
	strayQuote bool // a quote inside a name
}

// filled returns how many of the names are not empty.
func (c *candidate) filled() int {
	count := 0
	for _, name := range c.names {
		if strings.TrimSpace(name.Key) != "" {
			count++
		}
	}
	return count
}

// candidateAt returns the first row from i on that is not blank, or nil if there
// is none. delimiter is "" if it is not known.
func (s *scanner) candidateAt(i int, delimiter string) (*candidate, error) {
	for i < len(s.text) {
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

func (s *scanner) delimitersToTry(i int, known string) []string {
	if known != "" {
		return []string{known}
	}
	if found := s.delimitersIn(s.text[i:]); found != nil {
		return found
	}
	if s.decimalComma {
		return []string{";"}
	}
	return []string{","}
}

// bestReading reads the row at i with each of the delimiters. It prefers the one
// that finds most wanted columns, then one that gives the next row the same
// width, and then the one that makes most columns.
func (s *scanner) bestReading(i int, delimiters []string) (*candidate, error) {
	const perMatch, forSameWidth = 1 << 40, 1 << 32
	var best *candidate
	bestScore := int64(-1)
	for _, delimiter := range delimiters {
		row, err := s.readCandidate(i, delimiter)
		if err != nil || row.names == nil {
			return row, err
		}
		score := int64(row.matches)*perMatch + int64(len(row.names))
		if len(delimiters) > 1 && !row.strayQuote {
			next, err := s.candidateAt(row.end, delimiter)
			if err != nil && !s.last {
				return nil, err
			}
			if next != nil && len(next.names) == len(row.names) {
				score += forSameWidth
			}
		}
		if score > bestScore {
			best, bestScore = row, score
		}
	}
	return best, nil
}

// delimitersIn returns the usual delimiters that the first row of text has outside quotes.
func (s *scanner) delimitersIn(text string) []string {
	var found [256]bool
	inQuotes := false
	previous := byte(',') // the row begins like any cell
	for i := 0; i < len(text) && (inQuotes || !isLineEnd(text[i])); i++ {
		c := text[i]
		switch {
		case c == '"':
			inQuotes = !inQuotes && strings.IndexByte(usualDelimiters+` "`, previous) >= 0
		case inQuotes:
		case c == ',' && s.decimalComma && previous-'0' <= 9:
		default:
			found[c] = true
		}
		previous = c
	}
	var delimiters []string
	for _, delimiter := range usualDelimiters {
		if found[delimiter] {
			delimiters = append(delimiters, string(delimiter))
		}
	}
	return delimiters
}

// readCandidate reads the row at i. A blank row has no names.
func (s *scanner) readCandidate(i int, delimiter string) (*candidate, error) {
	s.use(dialect{delimiter: delimiter, trim: s.trim})
	split := &s.splitter
	end, result := split.row(i)
	if s.header != noHeader && result != cutOff && split.looksPadded() {
		end, result = split.paddedRow(i)
	}
	row := &candidate{dialect: split.dialect, start: i, end: end, strayQuote: result == junk}
	switch {
	case (result == cutOff || result == openQuote) && !s.last:
		return nil, format.ErrEndOfBlock
	case result == openQuote:
		return nil, lasting(format.Fail(i, "a quote is not closed"))
	case split.isBlankRow():
		return row, nil
	}
	for _, c := range split.cells {
		row.strayQuote = row.strayQuote || c.quoting == stray
		row.names = append(row.names, value.Member{Key: strings.Clone(s.unquoted(c))})
	}
	index := newNameIndex(row.names)
	for _, node := range s.Fields.Paths {
		if index.find(node.Dotted()) >= 0 {
			row.matches++
		}
	}
	return row, nil
}
