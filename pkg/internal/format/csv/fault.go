package csv

import (
	"iter"
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

const unclosedQuote = "a quote is not closed"

// badRow reports a row that is too long or not complete, or asks for more of it.
func (s *scanner) badRow(start, end int, result outcome) error {
	switch {
	case end-start > s.MaxEventSize && s.mayBeRowsWithLF(start):
		return mixedTerminators(start)
	case end-start > s.MaxEventSize:
		return s.longRow(start)
	case result == junk:
		return s.textAfterQuote(start, end)
	case result == openQuote && s.last:
		return format.Fail(start, "%s%s", unclosedQuote, s.escapeHint(s.text[start:lineEnd(s.text, start)]))
	}
	return s.endOfBlock()
}

func (s *scanner) longRow(start int) error {
	if !strings.ContainsAny(s.text[start:start+s.MaxEventSize], "\r\n") {
		s.within = inLongRow
		return format.TooLarge(s.text, start, s.MaxEventSize)
	}
	hint := ""
	if s.hasLooseQuotes() {
		hint = ", and if quotes are mere text in this file, give -I quote=none"
	}
	const reason = "%s within %s; if the cell is that long, raise --max-event-size%s"
	return format.Fail(start, reason, unclosedQuote, message.Size(s.MaxEventSize), hint)
}

func (s *scanner) textAfterQuote(start, end int) error {
	text := s.text[start:end]
	if lines := format.CountLines(text); lines > 0 {
		const reason = "a quote is closed %s later with text after it, so it cannot be told where rows end%s"
		return format.Fail(start, reason, message.Counted(lines, "line"), s.escapeHint(text))
	}
	s.passLineEnd(end)
	const reason = "text follows a closing quote; a quote inside quotes must be doubled%s"
	return format.Reject(s.text, start, end, reason, s.escapeHint(text))
}

// escapeHint names the option for a row with a bad quote, if the input may be the dump of a database.
func (s *scanner) escapeHint(row string) string {
	switch {
	case s.backslash && !s.quoteGiven:
		return "; if quotes are mere text in this file, give -I quote=none"
	case !s.backslash && strings.Contains(row, `\`+s.quote):
		return "; if backslashes are escapes in this file, give -I escape=backslash"
	}
	return ""
}

func (s *scanner) wrongWidth(start, end, width int) error {
	text := s.text[start:end]
	cells := message.Counted(s.splitter.width(), "cell")
	for line := range lines(text[lineEnd(text, 0):]) {
		if s.isWhole(1 + strings.Count(line, s.delimiter)) {
			const reason = "the row has %s, not %d, and its quotes run over a line that would be a whole row"
			return format.Fail(start, reason, cells, width)
		}
	}
	return format.Reject(s.text, start, end, "the row has %s, not %d; %s", cells, width, s.widthHint(text, width))
}

// widthHint names the likeliest cause of a row's wrong width, and the option that is right if it is that.
func (s *scanner) widthHint(row string, width int) string {
	split := &s.splitter
	opensWithApostrophe := func(c cell) bool { return strings.HasPrefix(split.rawText(c), "'") }
	short := split.width() < width
	switch {
	case short && split.loose && 1+strings.Count(row, s.delimiter) == width:
		return "if quotes are mere text in this file, give -I quote=none"
	case short:
		return "if it only lacks its last cells, -I ragged=true pads it"
	case !s.backslash && strings.Contains(row, `\`+s.delimiter):
		return "if backslashes are escapes in this file, give -I escape=backslash"
	case !s.quoteGiven && slices.ContainsFunc(split.cells, opensWithApostrophe):
		return `if cells are in single quotes, give -I "quote='"`
	}
	return "a cell with the delimiter in it needs quotes; if a title was taken for the header, give -I skip=N"
}

// isWhole reports whether a row of so many cells could be taken.
func (s *scanner) isWhole(cells int) bool {
	width := len(s.names)
	oneLess := s.unnamed && cells == width-1
	oneMore := s.ending != endsInCell && cells == width+1
	return s.takesWidth(cells, width) || oneLess || oneMore
}

// isSeveralRows reports whether a row has several lines that would each be whole if quotes were mere text.
// One bad line among many does not speak against that.
func isSeveralRows(row, delimiter string, isWhole func(cells int) bool) bool {
	const many = 10
	count, misfits := 0, 0
	for line := range lines(row) {
		count++
		if !isWhole(1 + strings.Count(line, delimiter)) {
			misfits++
		}
	}
	return count > 1 && misfits*many < count
}

func ambiguousQuote(offset int) *format.Problem {
	const reason = "a quoted cell runs over lines that would each be a whole row; " +
		`give -I quote=none if quotes are mere text in this file, or -I 'quote="' if they hold cells together`
	return format.Fail(offset, reason)
}

// lines returns the lines of text that are not empty.
func lines(text string) iter.Seq[string] {
	return strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\r' || r == '\n' })
}
