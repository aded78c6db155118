package linewise

import (
	"strings"

	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/text/bytescan"
)

// frameAt returns the bounds of the message in the frame that text begins with, as in "9 <34>no go". They
// are zero if it begins with none, and the end may lie beyond the text.
func frameAt(text string) (start, end int) {
	const mostDigits = 9
	digits, length := 0, 0
	for digits < mostDigits && IsDigit(bytescan.At(text, digits)) {
		length = 10*length + int(text[digits]-'0')
		digits++
	}
	if length == 0 || !strings.HasPrefix(text[digits:], " <") {
		return 0, 0
	}
	return digits + 1, digits + 1 + length
}

func beginsWithFrame(text string) bool {
	start, _ := frameAt(text)
	return start > 0
}

// afterLastFrame returns the end of the whole frames that text begins with.
func afterLastFrame(text string) int {
	rest := text
	for {
		_, end := frameAt(rest)
		if end == 0 || end > len(rest) {
			return len(text) - len(rest)
		}
		rest = strings.TrimLeft(rest[end:], "\r\n")
	}
}

// unframed returns a line as it is, and of a frame its message.
func unframed(source string) string {
	start, _ := frameAt(source)
	if start == 0 {
		return source
	}
	return strings.TrimRight(source[start:], "\r\n")
}

// isAtFrame looks no further than a line may reach, so that the answer does not depend on where the block ends.
func (s *Splitter) isAtFrame() bool {
	rest := s.text[s.Pos:]
	return !s.Excess.skipping && beginsWithFrame(rest[:min(len(rest), s.limit)])
}

func (s *Splitter) nextFrame() (start, end int, err error) {
	start = s.Pos
	_, length := frameAt(s.text[start:])
	atHand := min(length, len(s.text)-start)
	switch {
	case atHand > s.limit:
		s.Excess.owed = length
		s.passOwed()
		return 0, 0, format.TooLarge(s.text, start, s.limit)
	case atHand == length:
		s.Pos += length
		return start, s.Pos, nil
	case s.last:
		s.Pos = len(s.text)
		const reason = "the input ends in a frame, of which %d bytes are missing"
		return 0, 0, format.Reject(s.text, start, s.Pos, reason, length-atHand)
	}
	return 0, 0, format.ErrEndOfBlock
}

func (s *Splitter) passOwed() {
	passed := min(s.Excess.owed, len(s.text)-s.Pos)
	s.Pos += passed
	s.Excess.owed -= passed
}
