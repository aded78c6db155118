package csv

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"github.com/evmap/evmap/pkg/internal/data/path"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// header is what the top of an input says about its rows. It is the scanner's state.
type header struct {
	dialect
	names    []value.Member // only the keys are used
	picks    []pick
	unnamed  bool // the last column has no name
	skipping bool // within a row that was too long
}

// pick is a wanted path and the column that it names.
type pick struct{ column, slot int }

func (h *header) Equal(other format.State) bool { return other == format.State(h) }

// findHeader reads the top of the input. It returns the offset at which the
// rows begin, and a nil header if there are none.
func (s *scanner) findHeader() (h *header, rows int, err error) {
	i, delimiter, err := s.preamble()
	if err != nil {
		return nil, 0, err
	}
	first, err := s.candidateAt(i, delimiter)
	if first == nil {
		return nil, len(s.text), err
	}
	if !s.hasHeader(first) {
		return s.headerFor(first, s.givenNames(len(first.names)), first.start)
	}
	if len(s.columns) > 0 && s.header == alwaysHeader {
		return s.headerFor(first, s.givenNames(0), first.end)
	}
	row, err := s.headerRow(first, delimiter)
	if err != nil {
		return nil, 0, err
	}
	return s.headerFor(row, row.names, row.end)
}

func isRequired(node *path.Node) bool { return node.Use&path.Required != 0 }

// preamble passes the lines to skip and a sep= line, and returns the delimiter if that is known.
func (s *scanner) preamble() (i int, delimiter string, err error) {
	delimiter = s.delimiter
	for skipped := 0; ; skipped++ {
		line, _, _ := strings.Cut(s.text[i:], "\n")
		line, _, _ = strings.Cut(line, "\r")
		end := i + len(line)
		mayGoOn := end >= len(s.text)-1 && !strings.HasSuffix(s.text, "\n") // if only with the LF of a CRLF
		if mayGoOn && !s.last {
			return 0, "", format.ErrEndOfBlock
		}
		delimiter = cmp.Or(delimiter, namedDelimiter(line))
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

// hasHeader reports whether the input names its columns. With the columns
// option and no word on the header, it does so if most of its first row is those names.
func (s *scanner) hasHeader(first *candidate) bool {
	if s.header == headerIfNamed {
		index := newNameIndex(first.names)
		named := 0
		for _, name := range s.columns {
			if index.find(name) >= 0 {
				named++
			}
		}
		return 2*named > min(len(first.names), len(s.columns))
	}
	return s.header == alwaysHeader
}

// headerFor returns the header for rows that are written like row and begin at offset rows.
func (s *scanner) headerFor(row *candidate, names []value.Member, rows int) (*header, int, error) {
	if rows > row.start && !utf8.ValidString(s.text[row.start:row.end]) {
		return nil, 0, lasting(format.Fail(row.start, format.InvalidText))
	}
	h := &header{dialect: row.dialect, names: names}
	h.unnamed = len(names) > 1 && strings.TrimSpace(names[len(names)-1].Key) == ""
	renameRepeats(names)
	index := newNameIndex(names)
	var missing []string
	for slot, node := range s.Fields.Paths {
		if column := index.find(node.Dotted()); column >= 0 {
			h.picks = append(h.picks, pick{column, slot})
		} else if isRequired(node) {
			missing = append(missing, node.Dotted())
		}
	}
	if len(missing) == 0 {
		return h, rows, nil
	}
	var actual []string
	for _, name := range names {
		actual = append(actual, name.Key)
	}
	return nil, 0, lasting(format.Fail(row.start, "there is no column %s; the columns are %s%s",
		message.List(missing), message.List(actual), message.Hint(missing[0], actual)))
}

func lasting(problem *format.Problem) *format.Problem {
	problem.Lasting = true
	return problem
}
