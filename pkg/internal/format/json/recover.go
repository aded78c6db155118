package json

import (
	"strings"
	"unicode/utf8"

	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// cutOff reports whether the latest failure was only the end of the block.
func (s *scanner) cutOff() bool { return s.needsMore(s.parser.faultAt) }

// reach returns how far the parser surely got, given what it returned.
func (s *scanner) reach(end int) int {
	switch {
	case end != failed:
		return end
	case s.cutOff():
		// The block may end in the start of a character that turns out to be the fault.
		return len(s.text) - (utf8.UTFMax - 1)
	}
	return s.parser.faultAt
}

// longestValue returns the size of the largest value that is stepped over or searched.
func (s *scanner) longestValue() int { return max(s.MaxEventSize, format.MaxSkipped) }

// tooLarge rejects the event at start, and arranges to get past it.
func (s *scanner) tooLarge(start int) error {
	s.found = s.Each != nil
	s.held = heldDocument{}
	switch c := s.text[start]; {
	case len(s.levels) == 0:
		s.resyncFrom(start)
	case isOpener(c):
		s.push(skipped(c), start)
	default:
		return format.Fail(start, "%s", format.TooLarge(s.text, start, s.MaxEventSize))
	}
	return format.TooLarge(s.text, start, s.MaxEventSize)
}

// broken handles a failure of the parser in the current step.
func (s *scanner) broken() error {
	switch {
	case s.cutOff() && s.parser.faultAt-s.pos > s.longestValue()+format.MaxHeld:
		return format.Fail(s.pos, "a value is larger than %s; raise --max-event-size", message.Size(s.longestValue()))
	case s.cutOff():
		return s.waitForMore()
	case len(s.levels) == 0:
		return s.brokenValue(s.stepFrom)
	}
	return s.brokenDocument()
}

// stillHeld reports whether the open document, up to the fault, can be scanned again from its start.
func (s *scanner) stillHeld() bool {
	return s.held.active && s.parser.faultAt-s.held.start <= format.MaxHeld
}

// waitForMore ends the block before the current step, or before the document if that is held.
func (s *scanner) waitForMore() error {
	if s.stillHeld() {
		s.rewind()
	}
	return format.ErrEndOfBlock
}

// brokenDocument gives up the open document if another begins soon enough, and else the input.
func (s *scanner) brokenDocument() error {
	fatal := format.Fail(s.parser.faultAt, "%s", s.parser.syntaxError())
	from := s.stepFrom
	switch {
	case s.levels[0].batch:
		return fatal
	case s.stillHeld():
		from = s.held.start
	case from > s.pos && isLineEnd(s.text[from-1]):
		return fatal // items begin in column 1, where they would pass for documents
	}
	resume := s.nextOpener(from)
	switch {
	case resume < 0 && !s.last && len(s.text)-from <= s.MaxEventSize:
		return s.waitForMore()
	case resume < 0 || resume-from > s.MaxEventSize:
		return fatal
	}
	s.abandonDocument()
	return s.brokenValue(from)
}

// abandonDocument returns to the top level.
func (s *scanner) abandonDocument() {
	s.state = state{levels: s.levels[:0]}
	s.held = heldDocument{}
}

// brokenValue rejects the text from start up to the next line that can begin a value.
func (s *scanner) brokenValue(start int) error {
	from := start
	if s.parser.expected == tooDeep {
		from = s.parser.faultAt // or each of its lines would be followed that deep again
	}
	end := s.nextOpener(from)
	resumes := end >= 0
	if !resumes {
		end = len(s.text)
	}
	if !resumes && !s.last && end-start <= s.MaxEventSize {
		s.pos = start
		return format.ErrEndOfBlock
	}
	problem := format.Reject(s.text, start, end, "%s", s.parser.syntaxError())
	problem.Source = strings.TrimRight(problem.Source, " \t\r\n")
	if end-start > s.MaxEventSize {
		problem.Source = format.TooLarge(s.text, start, s.MaxEventSize).Source
	}
	s.resyncFrom(from)
	return problem
}

// nextOpener returns the offset of the first { or [ in column 1 after i, or -1.
func (s *scanner) nextOpener(i int) int {
	for i = s.parser.marks.Next(i); i < len(s.text); i = s.parser.marks.Next(i + 1) {
		if isLineEnd(s.text[i]) && isOpener(s.at(i+1)) {
			return i + 1
		}
	}
	return -1
}

// resyncFrom drops the text from i up to the next line that can begin a value.
func (s *scanner) resyncFrom(i int) {
	s.pos = i
	s.resyncing = true
}

// resync takes a step while resyncing.
func (s *scanner) resync() error {
	if next := s.nextOpener(s.pos); next >= 0 {
		s.pos = next
		s.resyncing = false
		return errAgain
	}
	s.pos = max(s.pos, len(s.text)-1) // the last byte may be the line end before an opener
	return format.ErrEndOfBlock
}
