package json

import (
	"strings"

	"github.com/evmap/evmap/pkg/internal/format"
)

// Cut ends the text before a line that begins a value or, inside a list, between two items.
func (r *reader) Cut(text string, from format.State) int {
	inside, _ := from.(*state)
	if inside == nil || !inside.inLongList() {
		if cut := lastOpenerLine(text); cut > 0 || inside == nil {
			return cut
		}
	}
	if inside.between == "" {
		return 0
	}
	margin := min(2*inside.itemSize, len(text)/4)
	if cut := lastGap(text, inside.between, margin); cut > 0 {
		return cut
	}
	// The items do not all begin with one key.
	gap, _, _ := strings.Cut(inside.between, `"`)
	return lastGap(text, gap, margin)
}

// inLongList reports whether the lines ahead are more likely items than new documents.
func (s *state) inLongList() bool {
	return len(s.levels) > 0 && s.levels[0].batch || strings.Contains(s.between, "\n")
}

// lastOpenerLine returns the start of the last line that begins with a bracket, or 0.
func lastOpenerLine(text string) int {
	if strings.IndexByte(text, '\n') < 0 && strings.IndexByte(text, '\r') < 0 {
		return 0 // quickly, for a document on one line
	}
	for i := len(text) - 1; i > 0; i-- {
		if isOpener(text[i]) && beginsRecord(text[i-1]) {
			return i
		}
	}
	return 0
}

// lastGap returns the last place, at least margin bytes from the end, where gap
// stands between two items of a list that is still open when the text ends.
func lastGap(text, gap string, margin int) int {
	const tries = 32
	end := len(text) - margin
	for range tries {
		end = strings.LastIndex(text[:end], gap)
		if end <= 0 {
			break
		}
		if !isSpace(text[end-1]) && staysOpen(text[end:]) {
			return end
		}
	}
	return 0
}

// staysOpen reports whether text closes no bracket that it did not open.
func staysOpen(text string) bool {
	depth := 0
	quoted := false
	for i := 0; i < len(text) && depth >= 0; i++ {
		switch c := text[i]; {
		case c == '"':
			quoted = !quoted
		case c == '\\':
			i++
		case quoted:
		case isOpener(c):
			depth++
		case isCloser(c):
			depth--
		}
	}
	return depth >= 0
}
