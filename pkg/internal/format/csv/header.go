package csv

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/evmap/evmap/pkg/internal/data/path"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// mostTitleRows is how many rows may stand above the header that a mapping finds.
const mostTitleRows = 20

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
	row, required := first, slices.ContainsFunc(s.Fields.Paths, isRequired)
	for titles := 0; len(s.Fields.Paths) > 0 && row != nil && titles <= mostTitleRows; titles++ {
		// A cell that happens to be the name of an optional column does not make a title of a full row above it.
		if row.matches > 0 && (titles == 0 || required || first.filled() < len(row.names)) {
			if titles > 0 {
				s.note = &format.Problem{Severity: format.Note, Offset: row.start, Message: fmt.Sprintf("this is the header; skipped %s above it", message.Counted(titles, "row"))}
			}
			return s.headerFor(row, row.names, row.end)
		}
		if row, err = s.candidateAt(row.end, delimiter); err != nil {
			return nil, 0, err
		}
	}
	if !required {
		if err := s.checkIsHeader(first, delimiter); err != nil {
			return nil, 0, err
		}
	}
	return s.headerFor(first, first.names, first.end)
}

func isRequired(node *path.Node) bool { return node.Use&path.Required != 0 }

// preamble passes the lines to skip and a sep= line, and returns the delimiter if that is known.
func (s *scanner) preamble() (i int, delimiter string, err error) {
	delimiter = s.delimiter
	for skipped := 0; ; skipped++ {
		line, _, _ := strings.Cut(s.text[i:], "\n")
		line, _, _ = strings.Cut(line, "\r")
		end := i + len(line)
		if end >= len(s.text)-1 && !strings.HasSuffix(s.text, "\n") && !s.last {
			return 0, "", format.ErrEndOfBlock
		}
		isSep := IsSepLine(line)
		delimiter = cmp.Or(delimiter, namedDelimiter(line))
		if skipped >= s.skip && !isSep || end == len(s.text) {
			if skipped < s.skip || isSep {
				i = end
			}
			return i, delimiter, nil
		}
		if i = end + 1; strings.HasPrefix(s.text[end:], "\r\n") {
			i++
		}
	}
}

// candidateAt returns the first row from i on that is not blank, or nil if there is none.
func (s *scanner) candidateAt(i int, delimiter string) (*candidate, error) {
	for i < len(s.text) {
		delimiters := []string{delimiter}
		if delimiter == "" {
			if delimiters = s.delimitersIn(s.text[i:]); delimiters == nil && s.decimalComma {
				delimiters = []string{";"}
			} else if delimiters == nil {
				delimiters = []string{","}
			}
		}
		var best *candidate
		bestScore := int64(-1)
		for _, d := range delimiters {
			c, err := s.readCandidate(i, d)
			if err != nil {
				return nil, err
			}
			if c.names == nil {
				best = c
				break
			}
			score := int64(c.matches)<<40 + int64(len(c.names))
			if len(delimiters) > 1 && !c.strayQuote {
				// Of several delimiters, the right one gives the next row the same width.
				next, err := s.candidateAt(c.end, d)
				if err != nil && !s.last {
					return nil, err
				}
				if next != nil && len(next.names) == len(c.names) {
					score += 1 << 32
				}
			}
			if score > bestScore {
				best, bestScore = c, score
			}
		}
		if best.names != nil {
			return best, nil
		}
		i = best.end + 1
	}
	if !s.last {
		return nil, format.ErrEndOfBlock
	}
	return nil, nil
}

// delimitersIn returns the usual delimiters that the first row of text has outside quotes.
func (s *scanner) delimitersIn(text string) []string {
	var found [len(usualDelimiters)]bool
	for i, inQuotes := 0, false; i < len(text); i++ {
		c := text[i]
		if c == '"' && (inQuotes || i == 0 || strings.IndexByte(usualDelimiters+` "`, text[i-1]) >= 0) {
			inQuotes = !inQuotes
		} else if inQuotes || c == ',' && s.decimalComma && i > 0 && text[i-1]-'0' <= 9 {
			continue
		} else if n := strings.IndexByte(usualDelimiters, c); n >= 0 {
			found[n] = true
		} else if c == '\n' || c == '\r' {
			break
		}
	}
	var delimiters []string
	for n, has := range found {
		if has {
			delimiters = append(delimiters, usualDelimiters[n:n+1])
		}
	}
	return delimiters
}

// readCandidate reads the row at i. A blank row has no names.
func (s *scanner) readCandidate(i int, delimiter string) (*candidate, error) {
	c := &candidate{dialect: dialect{delimiter: delimiter, trim: s.trim}, start: i}
	split := &s.splitter
	s.use(c.dialect)
	end, result := split.row(i)
	if len(split.cells) > 1 && strings.HasPrefix(s.text[split.cells[1].start:], " ") && s.header != noHeader && result != cutOff {
		split.padding = anyPadding
		if end, result = split.row(i); s.last || result == complete || result == junk {
			c.padding = padding(split)
			s.use(c.dialect)
			end, result = split.row(i)
		}
	}
	switch c.end = end; {
	case (result == cutOff || result == openQuote) && !s.last:
		return nil, format.ErrEndOfBlock
	case result == openQuote:
		return nil, lasting(format.Fail(i, "a quote is not closed"))
	case split.isBlankRow():
		return c, nil
	}
	c.strayQuote = result == junk
	for _, cell := range split.cells {
		c.strayQuote = c.strayQuote || cell.quoting == stray
		c.names = append(c.names, value.Member{Key: strings.Clone(s.unquoted(cell))})
	}
	index := newNameIndex(c.names)
	for _, node := range s.Fields.Paths {
		if index.find(node.Dotted()) >= 0 {
			c.matches++
		}
	}
	return c, nil
}

const anyPadding = math.MaxInt

// padding returns how many blanks follow the delimiters of a row that has some
// after each. The row has been split with anyPadding.
func padding(split *splitter) int {
	count := 0
	for n, c := range split.cells[1:] {
		before := split.text[:c.start]
		if c.quoting >= quoted {
			before = before[:len(before)-1]
		}
		switch blanks := len(before) - len(strings.TrimRight(before, " ")); {
		case blanks > 1:
			count = anyPadding // the columns are lined up
		case blanks == 1 && split.delimiter != " ":
			count = max(count, 1)
		case c.start < c.end || n+2 < len(split.cells):
			return 0
		}
	}
	return count
}

// hasHeader reports whether the input names its columns. With the columns
// option and no word on the header, it does so if most of its first row is those names.
func (s *scanner) hasHeader(first *candidate) bool {
	if s.header == headerIfNamed {
		index, named := newNameIndex(first.names), 0
		for _, name := range s.columns {
			if index.find(name) >= 0 {
				named++
			}
		}
		return 2*named > min(len(first.names), len(s.columns))
	}
	return s.header == alwaysHeader
}

func (s *scanner) givenNames(width int) []value.Member {
	if len(s.columns) > 0 {
		width = len(s.columns)
	}
	names := make([]value.Member, width)
	for i := range names {
		if names[i].Key = "field" + strconv.Itoa(i+1); i < len(s.columns) {
			names[i].Key = s.columns[i]
		}
	}
	return names
}

// checkIsHeader refuses a first row that is plainly a title, or not CSV at all.
func (s *scanner) checkIsHeader(row *candidate, delimiter string) error {
	var reason string
	switch {
	case len(row.names)-row.filled() > 1:
		reason = "several names are empty"
	case len(row.names) == 1 && strings.HasPrefix(s.text[row.start:row.end], "# "):
		reason = "it is a comment"
	case row.strayQuote:
		reason = "a name has a quote in it"
	case delimiter == "" || len(row.names) == 1 && delimiter == "\t":
		next := strings.TrimLeft(s.text[row.end:], " \r\n")
		if end := strings.IndexAny(next, "\r\n"); end >= 0 {
			next = next[:end]
		} else if !s.last {
			return format.ErrEndOfBlock
		}
		others := s.delimitersIn(next)
		if has := slices.Contains(others, row.delimiter); len(row.names) == 1 && has || delimiter == "" && len(others) > 0 && !has {
			reason = "it lacks the delimiter that the next row has"
		}
	}
	if reason == "" {
		return nil
	}
	return lasting(format.Fail(row.start, "%s is no CSV header: %s; pass over title lines with -I skip=N, or name the format with --from",
		message.Quote(s.text[row.start:row.end]), reason))
}

// headerFor returns the header for rows that are written like row and begin at offset rows.
func (s *scanner) headerFor(row *candidate, names []value.Member, rows int) (*header, int, error) {
	if rows > row.start && !utf8.ValidString(s.text[row.start:row.end]) {
		return nil, 0, lasting(format.Fail(row.start, format.InvalidText))
	}
	h := &header{dialect: row.dialect, names: names, unnamed: len(names) > 1 && strings.TrimSpace(names[len(names)-1].Key) == ""}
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

// renameRepeats gives a repeated name the first number from 2 on that is free.
func renameRepeats(names []value.Member) {
	taken := make(map[string]bool, len(names))
	for _, name := range names {
		taken[name.Key] = true
	}
	next := map[string]int{}
	for i, name := range names {
		n := next[name.Key]
		for n > 0 && taken[names[i].Key] {
			n++
			names[i].Key = name.Key + "_" + strconv.Itoa(n)
		}
		next[name.Key], taken[names[i].Key] = max(n, 1), true
	}
}

// nameIndex finds columns as [path.Column] does, in time that does not grow with their number.
type nameIndex struct{ exact, folded map[string]int }

func newNameIndex(names []value.Member) nameIndex {
	index := nameIndex{map[string]int{}, map[string]int{}}
	for i, name := range slices.Backward(names) {
		index.exact[name.Key], index.folded[path.Fold(name.Key)] = i, i
	}
	return index
}

func (x nameIndex) find(name string) int {
	if i, ok := x.exact[name]; ok {
		return i
	}
	if i, ok := x.folded[path.Fold(name)]; ok {
		return i
	}
	return -1
}
