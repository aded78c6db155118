package csv

import (
	"fmt"
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// mostTitleRows is how many rows may stand above the header that a mapping finds.
const mostTitleRows = 20

// headerRow returns the first row that names a wanted column, if only titles
// stand above it, and otherwise the first row of all.
func (s *scanner) headerRow(first *candidate, delimiter string) (*candidate, error) {
	if first.matches > 0 {
		return first, nil
	}
	required := slices.ContainsFunc(s.Fields.Paths, isRequired)
	row := first
	for titles := 1; titles <= mostTitleRows && len(s.Fields.Paths) > 0; titles++ {
		var err error
		row, err = s.candidateAt(row.end, delimiter)
		if err != nil {
			return nil, err
		}
		if row == nil {
			break
		}
		// A cell that happens to be the name of an optional column does not make a title of a full row above it.
		if row.matches > 0 && (required || first.filled() < len(row.names)) {
			text := fmt.Sprintf("this is the header; skipped %s above it", message.Counted(titles, "row"))
			s.note = &format.Problem{Severity: format.Note, Offset: row.start, Message: text}
			return row, nil
		}
	}
	if required {
		return first, nil // which will be reported for the columns that it lacks
	}
	return first, s.checkIsHeader(first, delimiter)
}

// checkIsHeader refuses a first row that is plainly a title, or not CSV at all.
func (s *scanner) checkIsHeader(row *candidate, delimiter string) error {
	line := s.text[row.start:row.end]
	alone := len(row.names) == 1
	var reason string
	switch {
	case len(row.names)-row.filled() > 1:
		reason = "several names are empty"
	case alone && strings.HasPrefix(line, "# "):
		reason = "it is a comment"
	case row.strayQuote:
		reason = "a name has a quote in it"
	case delimiter == "" || alone && delimiter == "\t":
		next, err := s.lineAfter(row)
		if err != nil || !s.lacksDelimiterOf(row, next, delimiter == "") {
			return err
		}
		reason = "it lacks the delimiter that the next row has"
	default:
		return nil
	}
	const advice = "pass over title lines with -I skip=N, or name the format with --from"
	return lasting(format.Fail(row.start, "%s is no CSV header: %s; %s", message.Quote(line), reason, advice))
}

// lineAfter returns the first line after row that is not blank.
func (s *scanner) lineAfter(row *candidate) (string, error) {
	rest := strings.TrimLeft(s.text[row.end:], " \r\n")
	if end := strings.IndexAny(rest, "\r\n"); end >= 0 {
		return rest[:end], nil
	}
	if !s.last {
		return "", format.ErrEndOfBlock
	}
	return rest, nil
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
