package csv

import (
	"strings"

	"github.com/evmap/evmap/pkg/internal/format"
)

// terminator is what ends a row. MySQL escapes only the first byte of the one that it is given,
// so a dump with LF has bare CRs in its cells, and one with CRLF has bare LFs.
type terminator uint8

const (
	anyLineEnd terminator = iota
	onlyLF
	onlyCRLF
)

// givenTerminator returns the terminator that the options name, or anyLineEnd.
func givenTerminator(options format.Options) terminator {
	switch {
	case !options.Has("crlf"):
		return anyLineEnd
	case options.Switch("crlf"):
		return onlyCRLF
	}
	return onlyLF
}

// isAt reports whether a row ends at text[i].
func (t terminator) isAt(text string, i int) bool {
	switch text[i] {
	case '\n':
		return t != onlyCRLF
	case '\r':
		return t == anyLineEnd || t == onlyCRLF && strings.HasPrefix(text[i:], "\r\n")
	}
	return false
}

// terminatorOf returns what ends the rows of a dump, going by the one at i.
func (s *splitter) terminatorOf(i int, d dialect, marks string) (terminator, error) {
	const furthest = 1 << 20 // any further, and the lines are likelier to end in CR
	d.terminator = onlyLF
	s.use(d, marks)
	end, _ := s.row(i)
	switch {
	case end-i > furthest, end == len(s.text) && s.last:
		return anyLineEnd, nil
	case end == len(s.text):
		return anyLineEnd, format.ErrEndOfBlock
	case strings.HasSuffix(s.text[i:end], "\r"):
		return onlyCRLF, nil
	}
	return onlyLF, nil
}

// beliesTerminator reports whether the row at text[start:end] shows that the first row of a dump was no guide.
// A row with an LF in a cell cannot also be several whole rows, unless there is only one column.
func (s *scanner) beliesTerminator(start, end int) bool {
	if s.statedEnd != anyLineEnd {
		return false
	}
	text := s.text[start:end]
	fits := s.splitter.width() == len(s.names)
	if s.terminator == onlyLF {
		return !fits && strings.HasSuffix(text, "\r") && !format.IsBlank(text)
	}
	isOneRow := fits && len(s.names) > 1 && end < len(s.text)
	return s.splitter.hasBareLF && !isOneRow && !format.IsBlank(text)
}

// mayBeRowsWithLF reports whether the row at start may only be too long because it was wrongly taken to end in CRLF.
func (s *scanner) mayBeRowsWithLF(start int) bool {
	guessed := s.terminator == onlyCRLF && s.statedEnd == anyLineEnd
	return guessed && strings.Contains(s.text[start:start+s.MaxEventSize], "\n")
}

func mixedTerminators(offset int) *format.Problem {
	const reason = "some lines end in CRLF and some in LF, so it cannot be told where rows end; " +
		"give -I crlf=false if a CR is text in this file, or -I crlf=true if an LF alone is"
	return format.Fail(offset, reason)
}
