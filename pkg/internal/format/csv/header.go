package csv

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/evmap/evmap/pkg/internal/data/path"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/grid"
)

// header is what the top of an input says about its rows.
type header struct {
	dialect
	marked  string         // the marks of the dialect
	names   []value.Member // a value has the flags that the cells of its column get
	picks   []pick
	unnamed bool // the last column has no name

	row          namingRow // the zero value if the input has none
	underComment bool      // a line that looks like a comment was skipped as a title
	sepLine      string    // that the input begins with, if it does
	suspects     suspects
}

// pick is a wanted path and the column that it names.
type pick struct{ column, slot int }

// findHeader reads the top of the input, and moves to the first row. The header is nil if there is none.
func (s *scanner) findHeader() (*header, error) {
	s.splitter.widest = s.mostColumns()
	top, delimiter, err := s.preamble()
	if err != nil {
		return nil, err
	}
	row, err := s.firstRow(top, delimiter)
	if row == nil {
		return nil, err
	}
	if !s.headerRule.HasHeader(row.names, s.columns) {
		h, err := s.headerFor(row, s.givenNames(len(row.names)))
		if err == nil {
			s.pos = top
		}
		return h, err
	}
	if len(s.columns) > 0 && s.headerRule == grid.StatedHeader {
		return s.takeHeader(row, s.givenNames(0))
	}
	row, err = s.headerRow(row, delimiter)
	if err != nil {
		return nil, err
	}
	return s.takeHeader(row, row.names)
}

// firstRow is candidateAt, which also finds a row among nothing but empty ones if those are events.
func (s *scanner) firstRow(top int, delimiter string) (*candidate, error) {
	row, err := s.candidateAt(top, delimiter)
	needsNoHeader := s.headerRule == grid.NoHeader || s.headerRule == grid.HeaderIfNamed
	if row != nil || err != nil || !s.keepsEmpty || !needsNoHeader {
		return row, err
	}
	row, err = s.bestReading(top, s.delimitersToTry(top, delimiter))
	if err == nil {
		row.names = make([]value.Member, s.splitter.width())
	}
	return row, err
}

// takeHeader is headerFor for the row that names the columns, which it moves past.
func (s *scanner) takeHeader(row *candidate, names []value.Member) (*header, error) {
	if !utf8.ValidString(s.text[row.start:row.end]) {
		return nil, lasting(format.Fail(row.start, format.InvalidText))
	}
	h, err := s.headerFor(row, names)
	if err != nil {
		return nil, err
	}
	h.underComment = row.underComment
	if first := s.text[:lineEnd(s.text, 0)]; IsSepLine(first) {
		h.sepLine = strings.Clone(first)
	}
	s.splitter.use(h.dialect, h.marked)
	s.splitter.row(row.start)
	h.remember(&s.splitter, row.start, row.end)
	s.arena.Changes[value.FormulaGuard] += row.guards
	s.passLineEnd(row.end)
	return h, nil
}

// givenNames returns the names of the columns option, or else numbered ones.
func (s *scanner) givenNames(width int) []value.Member {
	var names []value.Member
	for _, name := range s.columns {
		names = append(names, value.Member{Key: name})
	}
	if names != nil {
		return names
	}
	for column := range width {
		names = append(names, value.Member{Key: grid.Numbered(column)})
	}
	return names
}

// preamble passes the lines to skip and a sep= line, and returns the delimiter if that is known.
func (s *scanner) preamble() (i int, delimiter string, err error) {
	delimiter = s.given.delimiter
	for skipped := 0; ; skipped++ {
		end := lineEnd(s.text, i)
		line := s.text[i:end]
		mayGoOn := end >= len(s.text)-1 && !strings.HasSuffix(s.text, "\n") // if only with the LF of a CRLF
		if mayGoOn && !s.last {
			return 0, "", format.ErrEndOfBlock
		}
		if named := namedDelimiter(line); delimiter == "" && s.given.isDelimiter(named) {
			delimiter = named
		}
		switch {
		case skipped >= s.skip && !IsSepLine(line):
			return i, delimiter, nil
		case end == len(s.text):
			return end, delimiter, nil
		case strings.HasPrefix(s.text[end:], "\r\n"):
			i = end + 2
		default:
			i = end + 1
		}
	}
}

// headerFor returns the header for rows that are written like row.
func (s *scanner) headerFor(row *candidate, names []value.Member) (*header, error) {
	if err := s.checkReading(row); err != nil {
		return nil, err
	}
	h := &header{dialect: row.dialect, marked: row.marks(), names: names, suspects: blankSuspects()}
	h.unnamed = len(names) > 1 && strings.TrimSpace(names[len(names)-1].Key) == ""
	grid.RenameRepeats(names)
	if err := grid.CheckColumns(names, s.Fields); err != nil {
		return nil, lasting(format.Fail(row.start, "%v", err))
	}
	index := path.NewIndex(names)
	for slot, node := range s.Fields.Paths {
		if column := index.Find(node.Dotted()); column >= 0 {
			h.picks = append(h.picks, pick{column, slot})
		}
	}
	return h, nil
}

// checkReading refuses a first row that can as well be split in another way.
func (s *scanner) checkReading(row *candidate) error {
	text := s.text[row.start:row.end]
	if row.rival != "" {
		const reason = "both %q and %q could be the delimiter; name one with -I delimiter"
		return lasting(format.Fail(row.start, reason, row.delimiter, row.rival))
	}
	// A word such as pipe is taken as it stands.
	isWord := len(row.delimiter) > 1 && strings.TrimFunc(row.delimiter, unicode.IsLetter) == ""
	if others := s.delimitersIn(text); isWord && len(row.names) == 1 && others != nil {
		const reason = "the first row has %q, and not the delimiter %q"
		return lasting(format.Fail(row.start, reason, others[0], row.delimiter))
	}
	width := 1 + strings.Count(text[:lineEnd(text, 0)], row.delimiter)
	isWhole := func(cells int) bool { return cells == width }
	if row.hasLooseQuotes() && row.quote != "" && isSeveralRows(text, row.delimiter, isWhole) {
		return lasting(ambiguousQuote(row.start))
	}
	return nil
}

func lasting(problem *format.Problem) *format.Problem {
	problem.Lasting = true
	return problem
}
