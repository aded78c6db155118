package csv

import (
	"errors"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/text/bytescan"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// state is what a scanner remembers between blocks.
type state struct {
	*header // nil until it is found
	within  place
	ending  rowEnding
}

func (s *state) Equal(other format.State) bool {
	o, ok := other.(*state)
	return ok && *s == *o
}

// place is what a scanner is in the middle of.
type place uint8

const (
	betweenRows  place = iota
	afterCR            // which an LF may belong to
	inComment          // until its line ends
	inLongRow          // which has been rejected
	inLongQuotes       // and has had an odd number of quotes
)

// rowEnding is how the first row of data ends.
type rowEnding uint8

const (
	unknownEnding rowEnding = iota
	endsInCell
	endsInDelimiter // after the last column, as all rows then may
)

// scanner finds the header, and from then on reads a row at a time. Until it has
// the header nothing is used up, so that is always sought from the top of the
// input. After that, pos is at the start of a line if it is betweenRows.
type scanner struct {
	*reader
	state
	begunIn  *state // the state of Reset, which saves making an equal one
	arena    *value.Arena
	splitter splitter
	note     *format.Problem // to give before the first row

	usualWidth int // of the rows that need no fitting; 0 if all do
	plain      plainRows

	text string // without what may be the footer
	held int    // the length of that
	last bool
	pos  int
}

func (s *scanner) Reset(text string, from format.State, last bool) {
	s.text = withoutLastLines(text, s.footer)
	s.held = len(text) - len(s.text)
	s.last = last
	s.pos = 0
	s.note = nil
	s.splitter.reset(s.text, last)
	s.state = state{}
	s.begunIn, _ = from.(*state)
	if s.begunIn != nil {
		s.state = *s.begunIn
		s.useHeader()
	}
}

func (s *scanner) useHeader() {
	s.splitter.use(s.dialect, s.marked)
	s.splitter.widest = max(len(s.names), len(s.row.cells)) + 1
	s.usualWidth = 0
	if !s.unnamed && s.ending != unknownEnding {
		s.usualWidth = len(s.names)
	}
	s.allowPlainRows()
}

func (s *scanner) Rest() (int, format.State) {
	switch {
	case s.header == nil:
		return 0, nil
	case s.begunIn != nil && s.state == *s.begunIn:
		return s.pos, s.begunIn
	}
	return s.pos, new(s.state)
}

// Header makes the scanner a [format.HeaderScanner].
func (s *scanner) Header() string {
	if s.header == nil {
		return ""
	}
	return s.row.text
}

func (s *scanner) Next(event *format.Event) error {
	if s.header == nil {
		if err := s.begin(); err != nil {
			return err
		}
	}
	for s.pos < len(s.text) {
		if s.within != betweenRows || s.commentAt(s.text, s.pos) {
			if err := s.passOver(); err != nil {
				return err
			}
			continue
		}
		if s.plain.isWorthTrying() && s.takePlainRow(event) {
			return nil
		}
		start := s.pos
		end, result := s.splitter.row(start)
		if result != complete || end-start > s.MaxEventSize {
			return s.badRow(start, end, result)
		}
		s.passLineEnd(end)
		event.Source = s.text[start:end]
		if s.isOrdinary() {
			cells := s.splitter.cells
			s.fillRest(event, cells, len(cells), s.pickPlain(event.Slots, cells))
			return nil
		}
		if skipped, err := s.takeOddRow(event, start, end); !skipped {
			return err
		}
	}
	return s.endOfBlock()
}

// isOrdinary quickly reports whether the row can only be data, and has a cell for each column.
func (s *scanner) isOrdinary() bool {
	split := &s.splitter
	isOneLine := !split.mayBeRows && !split.hasBareLF
	return len(split.cells) == s.usualWidth && isOneLine && !s.suspects.has(s.text, split.cells[0])
}

// takeOddRow skips a row that is no event, and otherwise returns what Next does.
func (s *scanner) takeOddRow(event *format.Event, start, end int) (skipped bool, err error) {
	text := s.text[start:end]
	switch blank := s.splitter.isBlankRow(); {
	case s.beliesTerminator(start, end):
		return false, mixedTerminators(start)
	case blank && s.keepsEmpty:
		s.fillEmpty(event)
		return false, nil
	case blank:
		s.arena.Changes[value.EmptyRow]++
		return true, nil
	case s.isFileMark(text):
		return true, nil
	case s.underComment && strings.HasPrefix(text, commentStart):
		const reason = "the row looks like the comment above the header; skip such lines with -I 'comment=#'"
		return false, format.Reject(s.text, start, end, reason)
	case s.splitter.mayBeRows && isSeveralRows(text, s.delimiter, s.isWhole):
		return false, ambiguousQuote(start)
	}
	switch s.compareWithHeader(start) {
	case sameNames:
		s.arena.Changes[value.RepeatedHeader]++
		return true, nil
	case otherOrder:
		const reason = "the header comes again with its columns in another order; make each table an input of its own"
		return false, lasting(format.Fail(start, reason))
	}
	return false, s.fill(event, start, end)
}

// begin finds the header, and returns nil if rows follow it at once.
func (s *scanner) begin() error {
	h, err := s.findHeader()
	if longest := max(s.MaxEventSize, format.MaxHeld); errors.Is(err, format.ErrEndOfBlock) && len(s.text) > longest {
		const reason = "no CSV header ends within %s; is a quote left open? If not, raise --max-event-size"
		return lasting(format.Fail(0, reason, message.Size(longest)))
	}
	if err != nil && !errors.Is(err, format.ErrEndOfBlock) {
		return err
	}
	if h == nil {
		return s.endOfBlock()
	}
	s.header = h
	s.useHeader()
	if s.note != nil {
		return s.note
	}
	return nil
}

// endOfBlock is ErrEndOfBlock, unless too much is held back as a footer.
func (s *scanner) endOfBlock() error {
	if longest := max(s.MaxEventSize, format.MaxSkipped); s.held > longest {
		const reason = "the lines that may be the footer are longer than %s; raise --max-event-size"
		return format.Fail(len(s.text), reason, message.Size(longest))
	}
	return format.ErrEndOfBlock
}

// passLineEnd moves past the line end at end, if there is one.
func (s *scanner) passLineEnd(end int) {
	s.pos = end + 1
	if bytescan.At(s.text, end) != '\n' {
		s.passOtherEnd(end)
	}
}

func (s *scanner) passOtherEnd(end int) {
	switch {
	case end == len(s.text):
		s.pos = end
	case s.pos == len(s.text):
		s.within = afterCR
	case s.text[s.pos] == '\n':
		s.pos++
	}
}

func (r *reader) commentAt(text string, i int) bool {
	return r.comment != "" && strings.HasPrefix(text[i:], r.comment)
}

// passOver moves on in what is no row: the rest of a line end, a comment, or a row that is too long.
func (s *scanner) passOver() error {
	switch s.within {
	case afterCR:
		s.within = betweenRows
		if s.text[s.pos] == '\n' {
			s.pos++
		}
		return nil
	case betweenRows:
		s.within = inComment
	}
	end := lineEnd(s.text, s.pos)
	s.followQuotes(s.text[s.pos:end])
	s.pos = end
	switch {
	case end == len(s.text):
		return nil
	case s.within == inLongQuotes:
		return format.Fail(end, "a quote is open in the row that is too large, so its end cannot be told")
	}
	s.within = betweenRows
	s.passLineEnd(end)
	return nil
}

// followQuotes notes whether a part of a long row opens or closes quotes.
func (s *scanner) followQuotes(text string) {
	if s.quote == "" || strings.Count(text, s.quote[:1])%2 == 0 {
		return
	}
	switch s.within {
	case inLongRow:
		s.within = inLongQuotes
	case inLongQuotes:
		s.within = inLongRow
	}
}

// lineEnd returns the offset of the first line end from i on, or the length of text.
func lineEnd(text string, i int) int {
	if length := strings.IndexAny(text[i:], "\r\n"); length >= 0 {
		return i + length
	}
	return len(text)
}

// withoutLastLines takes some lines off the end of text, and the blank ones that follow them.
func withoutLastLines(text string, count int) string {
	if count == 0 {
		return text
	}
	text = strings.TrimRight(text, " \t\r\n")
	for ; count > 0 && text != ""; count-- {
		text = strings.TrimSuffix(text, "\n")
		text = strings.TrimSuffix(text, "\r")
		text = text[:strings.LastIndexAny(text, "\r\n")+1]
	}
	return text
}
