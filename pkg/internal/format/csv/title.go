package csv

import (
	"cmp"
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/grid"
)

// headerRow returns the first row that names a wanted column, if only titles
// stand above it, and otherwise the first row of all.
func (s *scanner) headerRow(first *candidate, delimiter string) (*candidate, error) {
	row := first
	if first.matches == 0 && len(s.Fields.Paths) > 0 {
		below, err := s.headerBelow(first, delimiter)
		if err != nil {
			return nil, err
		}
		row = cmp.Or(below, first)
	}
	line := s.text[row.start:row.end]
	switch {
	case strings.HasPrefix(line, commentStart) && s.headerRule != grid.StatedHeader:
		const reason = "this line may be a comment or the header; skip such lines with -I 'comment=#', " +
			"or take it as the header with -I header=true"
		return nil, lasting(format.Fail(row.start, reason))
	case row.matches > 0, grid.NeedsColumns(s.Fields): // which will be reported for the columns that it lacks
		return row, nil
	}
	return row, s.checkIsHeader(row, delimiter)
}

// headerBelow returns the row under some titles that names a wanted column, or nil.
func (s *scanner) headerBelow(first *candidate, delimiter string) (*candidate, error) {
	for above := []*candidate{first}; len(above) <= grid.MostTitles; {
		row, err := s.candidateAt(above[len(above)-1].end, delimiter)
		if row == nil {
			return nil, err
		}
		if row.matches > 0 && grid.IsHeaderBelow(first.names, s.asTitles(above, row), row.names, s.Fields) {
			s.note = &format.Problem{Severity: format.Note, Offset: row.start, Message: grid.BelowTitles(len(above))}
			row.underComment = slices.ContainsFunc(above, func(title *candidate) bool {
				return strings.HasPrefix(s.text[title.start:], commentStart)
			})
			return row, nil
		}
		above = append(above, row)
	}
	return nil, nil
}

// asTitles describes the rows above one that may be the header.
func (s *scanner) asTitles(above []*candidate, header *candidate) []grid.Title {
	titles := make([]grid.Title, len(above))
	below := header
	for i, title := range slices.Backward(above) {
		titles[i].Filled = title.filled()
		if title.delimiter != header.delimiter {
			titles[i].Filled = 1 + strings.Count(s.text[title.start:title.end], header.delimiter)
		}
		titles[i].StandsApart = format.CountLines(s.text[title.end:below.start]) > 1
		below = title
	}
	return titles
}

// checkIsHeader refuses a first row that is plainly a title, or not CSV at all.
// It quotes nothing of the row, which may be data that a mapping masks.
func (s *scanner) checkIsHeader(row *candidate, delimiter string) error {
	refuse := func(reason, otherwise string) error {
		const text = "this line is no CSV header: %s; if it is a title, pass over it with -I skip=N, or else %s"
		return lasting(format.Fail(row.start, text, reason, otherwise))
	}
	const asData = "give -I header=false if it is data, or "
	lacksNames, err := s.lacksNames(row)
	alone := len(row.names) == 1
	switch {
	case err != nil:
		return err
	case lacksNames:
		return refuse("some names are empty", asData+"-I header=true if it is the header all the same")
	case row.strayQuote && (alone || !row.hasLooseQuotes()):
		return refuse("a name has a quote in it", asData+"give -I quote, or name the format with --from")
	case delimiter == "" || alone && delimiter == "\t":
		next, err := s.lineAfter(row)
		if err != nil {
			return err
		}
		if s.lacksDelimiterOf(row, next, delimiter == "") {
			const reason = "it lacks the delimiter that the next row has"
			return refuse(reason, "give -I delimiter, or name the format with --from")
		}
	}
	s.noteValuesIn(row)
	return nil
}

// noteValuesIn gives a note if a header that is only assumed looks like data.
func (s *scanner) noteValuesIn(row *candidate) {
	if s.headerRule == grid.AssumedHeader && grid.HasValues(grid.Keys(row.names)) {
		s.note = &format.Problem{Severity: format.Note, Offset: row.start, Message: grid.LooksLikeData}
	}
}

// lacksNames reports whether row has the empty cells of a title in a spreadsheet: several or, in a table of two
// columns, the second, with two names below.
func (s *scanner) lacksNames(row *candidate) (bool, error) {
	if s.headerRule == grid.StatedHeader {
		return false, nil
	}
	isHalfEmpty := len(row.names) == 2 && strings.HasSuffix(s.text[row.start:row.end], row.delimiter)
	if !isHalfEmpty {
		return len(row.names)-row.filled() > 1, nil
	}
	next, err := s.candidateAt(row.end, row.delimiter)
	if next == nil {
		return false, err
	}
	return next.filled() == 2 && !grid.HasValues(grid.Keys(next.names)), nil
}

// lineAfter returns the first line after row that is neither blank nor a comment.
func (s *scanner) lineAfter(row *candidate) (string, error) {
	for start := row.end; start <= len(s.text); {
		end := lineEnd(s.text, start)
		if end == len(s.text) && !s.last {
			return "", format.ErrEndOfBlock
		}
		if line := s.text[start:end]; strings.Trim(line, " ") != "" && !s.commentAt(line, 0) {
			return line, nil
		}
		start = end + 1
	}
	return "", nil
}

// lacksDelimiterOf reports whether the next line is split at something that row
// is not. guessed says that row's delimiter was only found in row.
func (s *scanner) lacksDelimiterOf(row *candidate, next string, guessed bool) bool {
	found := s.delimitersIn(next)
	if slices.Contains(found, row.delimiter) {
		return len(row.names) == 1
	}
	return guessed && len(found) > 0
}
