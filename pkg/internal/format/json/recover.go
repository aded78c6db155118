package json

import (
	"slices"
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
	if len(s.levels) == 0 {
		return s.passOver(start, nil)
	}
	s.found = s.Each != nil
	s.held = heldDocument{}
	c := s.text[start]
	if !isOpener(c) {
		return format.Fail(start, "%s", format.TooLarge(s.text, start, s.MaxEventSize))
	}
	s.push(skipped(c), start)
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
		return s.passOver(s.stepFrom, s.parser.syntaxError())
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

// brokenEvent rejects the event at start alone, if it is in a list whose next item can be told.
func (s *scanner) brokenEvent(start int) error {
	if len(s.levels) == 0 || s.cutOff() {
		return s.broken()
	}
	ahead := s.text[start:min(len(s.text), start+s.MaxEventSize+1)]
	length := itemLength(ahead)
	switch {
	case length <= s.MaxEventSize && s.needsMore(start+length):
		return s.waitForMore()
	case length == len(ahead) || start+length < s.parser.faultAt || length == 0:
		return s.broken()
	}
	source := trimSpace(ahead[:length])
	s.found = s.Each != nil
	s.held = heldDocument{}
	s.advance(start + length)
	return format.Reject(s.text, start, start+len(source), "%s%s", s.parser.syntaxError(), s.hint(repairs(source)))
}

// brokenDocument gives up the open document if another begins soon enough and no event is passed over, and else the
// input.
func (s *scanner) brokenDocument() error {
	from := s.stepFrom
	switch {
	case s.levels[0].batch:
		return s.lostCount()
	case s.stillHeld():
		from = s.held.start
	case from > s.pos && isLineEnd(s.text[from-1]):
		return s.lostCount() // items begin in column 1, where they would pass for documents
	}
	resume := s.nextOpener(from)
	switch {
	case resume < 0 && !s.last && len(s.text)-from <= s.MaxEventSize:
		return s.waitForMore()
	case resume < 0 || resume-from > s.MaxEventSize || s.mayHoldEvents(resume):
		return s.lostCount()
	}
	s.abandonDocument()
	s.pos = resume
	end := from + len(trimSpace(s.text[from:resume]))
	return format.Reject(s.text, from, end, "%s%s", s.parser.syntaxError(), s.hint(s.isLenientAtFault()))
}

// mayHoldEvents reports whether the open document may have events between the fault and end.
func (s *scanner) mayHoldEvents(end int) bool {
	rest := trimSpace(s.text[min(s.parser.faultAt, end):end])
	if slices.ContainsFunc(s.levels, func(l level) bool { return l.items }) {
		return rest != ""
	}
	return strings.ContainsAny(rest, "{[")
}

const uncounted = "; the events after it cannot be told apart"

// lostCount ends the input at the parser's fault.
func (s *scanner) lostCount() error {
	fault := s.parser.syntaxError()
	if fault.Offset == len(s.text) {
		return format.Fail(fault.Offset, "%s", fault)
	}
	return format.Fail(fault.Offset, "%s%s%s", fault, uncounted, s.hint(s.isLenientAtFault()))
}

// abandonDocument returns to the top level.
func (s *scanner) abandonDocument() {
	s.state = state{levels: s.levels[:0]}
	s.held = heldDocument{}
}

// nextOpener returns the offset of the first { or [ in column 1 after i, or -1.
func (s *scanner) nextOpener(i int) int {
	for i = s.parser.index.Stops.Next(i); i < len(s.text); i = s.parser.index.Stops.Next(i + 1) {
		if beginsRecord(s.text[i]) && isOpener(s.at(i+1)) {
			return i + 1
		}
	}
	return -1
}
