package json

import (
	"strings"

	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// passOver rejects the bad event at start, at the top level. fault is nil if the parser met none within the limit on
// an event's size.
func (s *scanner) passOver(start int, fault *SyntaxError) error {
	sound := s.MaxEventSize
	if fault != nil {
		sound = fault.Offset - start
	}
	indent := s.indentAt(start)
	k := newSkim(s.text[start], indent, sound)
	window := s.MaxEventSize + format.MaxHeld
	taken := k.feed(s.text[start:min(len(s.text), start+window)])
	switch {
	case k.hasEnded():
	case taken == window:
		s.pos = start + taken
		s.overlong = k
		return s.badEvent(start, s.pos, fault)
	case s.last:
		k.end()
	default:
		return format.ErrEndOfBlock
	}
	length, counted := k.length(s.text[start:start+taken], indent == midLine)
	problem := s.badEvent(start, start+length, fault)
	// Each line of a value that is nested too deep would pass for an event that is cut off.
	runsTooDeep := fault != nil && s.parser.expected == tooDeep && length < taken
	if !counted || runsTooDeep || s.holdsSeveral(s.text[start:start+length]) {
		return format.Fail(start, "%s%s", problem, uncounted)
	}
	s.pos = start + length
	return problem
}

// badEvent returns the problem of text[start:end].
func (s *scanner) badEvent(start, end int, fault *SyntaxError) *format.Problem {
	source := trimSpace(s.text[start:end])
	problem := format.Reject(s.text, start, start+len(source), "invalid JSON: the value is cut off")
	if len(source) > s.MaxEventSize {
		problem = format.TooLarge(s.text, start, s.MaxEventSize)
	}
	if fault != nil {
		problem.Message = fault.Message + s.hint(len(source) <= s.MaxEventSize && isLenientValue(source))
	}
	return problem
}

// holdsSeveral reports whether a bad value is a batch, or a document with the path of Each.
func (s *scanner) holdsSeveral(source string) bool {
	if s.Each != nil && strings.Contains(source, s.firstKey) {
		return true
	}
	inside, isList := strings.CutPrefix(trimSpace(source), "[")
	bracket := strings.IndexAny(inside, "]{")
	isLabel := bracket >= 0 && inside[bracket] == ']' && bracket < len(inside)-1 // as in [10:00:00,123] up
	return isList && !isLabel && strings.Contains(inside, ",")
}

// skimOn takes a step in a bad value that was too long to hold, and has been rejected.
func (s *scanner) skimOn() error {
	k := &s.overlong
	s.pos += k.feed(s.text[s.pos:])
	if !k.hasEnded() {
		if !s.last {
			return format.ErrEndOfBlock
		}
		k.end()
	}
	if !k.isPlainlyOne() {
		return format.Fail(s.pos, "a value is broken and larger than %s%s", message.Size(s.MaxEventSize), uncounted)
	}
	s.overlong = skim{}
	return errAgain
}

// indentAt returns how many blanks stand before i on its line, or midLine.
func (s *scanner) indentAt(i int) int {
	before := strings.TrimRight(s.text[:i], " \t")
	switch {
	case before == "" && s.indent != midLine:
		return s.indent + i
	case before == "" || !beginsRecord(before[len(before)-1]):
		return midLine
	}
	return i - len(before)
}
