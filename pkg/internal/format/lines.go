package format

import (
	"strings"

	"github.com/evmap/evmap/pkg/internal/text/bytescan"
)

// CountLines returns the number of line ends in text: LF, CRLF or CR.
func CountLines(text string) int {
	count := strings.Count(text, "\n")
	for {
		i := strings.IndexByte(text, '\r')
		if i < 0 {
			return count
		}
		text = text[i+1:]
		if !strings.HasPrefix(text, "\n") {
			count++
		}
	}
}

// AfterLastLine returns the offset that follows the last line end in text, or 0.
func AfterLastLine(text string) int {
	if i := strings.LastIndexByte(text, '\n'); i >= 0 {
		return i + 1
	}
	return strings.LastIndexByte(text, '\r') + 1
}

// IsBlank reports whether text has only spaces, tabs and line ends.
func IsBlank(text string) bool {
	for i := range len(text) {
		if c := text[i]; c != ' ' && c != '\t' && c != '\n' && c != '\r' {
			return false
		}
	}
	return true
}

// Lines splits a block into the lines that are not blank, for the formats in
// which a line is an event.
type Lines struct {
	// Limit is the length of the longest event.
	Limit int
	// Whole makes the whole block one line, as it is between separators.
	Whole bool
	// Skipping is set within a line that was too long. It is part of the state.
	Skipping bool
	// Pos is where the next line is looked for.
	Pos int

	text string
	last bool
	ends bytescan.Bitmap
}

// Reset begins a block.
func (l *Lines) Reset(text string, skipping, last bool) {
	set := bytescan.NewSet("\n\r", 0)
	l.text = text
	l.last = last
	l.Skipping = skipping
	l.Pos = 0
	l.ends = l.ends.Mark(text, &set)
}

// Next returns the bounds of the next line, without its line end. The error is
// ErrEndOfBlock or a *Problem.
func (l *Lines) Next() (start, end int, err error) {
	for l.Pos < len(l.text) {
		start, end = l.Pos, l.ends.Next(l.Pos)
		ended := end < len(l.text) || l.last
		switch {
		case l.Skipping:
			l.Pos = min(end+1, len(l.text))
			l.Skipping = !ended
		case end-start > l.Limit:
			l.Skipping = true
			return 0, 0, TooLarge(l.text, start, l.Limit)
		case !ended:
			return 0, 0, ErrEndOfBlock
		case IsBlank(l.text[start:end]):
			l.Pos = min(end+1, len(l.text))
		case l.Whole:
			l.Pos = len(l.text)
			return start, len(strings.TrimRight(l.text, "\r\n")), nil
		default:
			l.Pos = min(end+1, len(l.text))
			return start, end, nil
		}
	}
	return 0, 0, ErrEndOfBlock
}
