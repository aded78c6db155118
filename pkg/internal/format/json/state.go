package json

import (
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
)

// state is where in the input's structure a block begins.
type state struct {
	levels    []level
	root      value.Value // the wanted fields of the open document
	found     bool        // the open document has the path of Each
	resyncing bool        // after a bad value, until a line begins with { or [

	// What Cut goes by inside a list. These are no part of the position.
	between  string // the text from the end of one item to the first key of the next
	itemSize int
}

func (s *state) Equal(other format.State) bool {
	o, ok := other.(*state)
	return ok && s.root == o.root && s.found == o.found && s.resyncing == o.resyncing && slices.Equal(s.levels, o.levels)
}

func (s *scanner) Rest() (int, format.State) {
	if s.last || len(s.levels) == 0 && !s.resyncing {
		return s.pos, nil
	}
	rest := s.state
	rest.root = s.detach(s.root)
	rest.levels = slices.Clone(s.levels)
	for i := range rest.levels {
		rest.levels[i].parent = s.detach(rest.levels[i].parent)
	}
	if from, start, end := s.gap[0], s.gap[1], s.gap[2]; strings.Contains(s.text[from:start], ",") {
		const longestKey = 64
		keyEnd := start + 1 + max(0, strings.IndexByte(s.text[start:min(end, start+longestKey)], ':'))
		rest.between, rest.itemSize = strings.Clone(s.text[from:keyEnd]), end-start
	}
	return s.pos, &rest
}

// detach copies a scope out of the block, unless it came from an earlier state.
// That keeps it identical, so that the states compare equal.
func (s *scanner) detach(scope value.Value) value.Value {
	if from := s.from; from != nil && (scope == from.root || slices.ContainsFunc(from.levels, func(l level) bool { return l.parent == scope })) {
		return scope
	}
	return scope.Clone()
}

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
		if (text[i] == '{' || text[i] == '[') && (text[i-1] == '\n' || text[i-1] == '\r') {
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
		if end = strings.LastIndex(text[:end], gap); end <= 0 {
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
	depth, quoted := 0, false
	for i := 0; i < len(text) && depth >= 0; i++ {
		switch c := text[i]; {
		case c == '"':
			quoted = !quoted
		case c == '\\':
			i++
		case quoted:
		case c == '{' || c == '[':
			depth++
		case c == '}' || c == ']':
			depth--
		}
	}
	return depth >= 0
}
