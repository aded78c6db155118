package yaml

import (
	"cmp"
	"strings"

	"github.com/evmap/evmap/pkg/internal/format"
)

// piece is a part of a block that can be parsed alone: a document, or one item of a top-level block list.
type piece struct {
	start, end int
	isItem     bool
	closes     bool // its document ends with it
}

// splitter finds the pieces of a block. pos is at the start of a line that is
// in no piece or begins one, unless the state says that it is skipping.
type splitter struct {
	state
	limit     int
	text      string
	following string // what is known to come after text
	last      bool
	pos       int
}

// nextPiece returns ErrEndOfBlock, a *Problem, or the next piece.
func (s *splitter) nextPiece() (piece, error) {
	if s.skipping && !s.skip() {
		return piece{}, format.ErrEndOfBlock
	}
	for s.pos < len(s.text) {
		first := lineAt(s.text, s.pos, s.last)
		switch {
		case len(first.text) > s.limit:
			s.margin = cmp.Or(marginOf(first.text[:s.limit]), s.margin)
			return piece{}, s.refuse()
		case !first.ended:
			return piece{}, format.ErrEndOfBlock
		case !s.passOver(first):
			return s.takePiece(first)
		}
		s.pos = first.next
	}
	return piece{}, format.ErrEndOfBlock
}

// passOver takes note of a line that is in no piece, and reports whether it is one.
func (s *splitter) passOver(l line) bool {
	const longestTags = 4 << 10
	text := strings.TrimPrefix(l.text, byteOrderMark)
	switch role := l.role(0); {
	case role == documentStart:
		return saysNothing(text[len("---"):])
	case role == documentEnd:
		s.state = state{}
		return saysNothing(text[len("..."):])
	case beginsWithWord(text, "%TAG"):
		if len(s.tags) > longestTags {
			return false
		}
		s.tags += strings.Clone(text) + "\n"
		return true
	}
	// The library refuses %YAML 1.2, and the directives that YAML says to ignore.
	isDirective := strings.HasPrefix(text, "%") && !strings.Contains(text, ":")
	return isDirective || beginsWithWord(text, "%YAML") || saysNothing(text)
}

// takePiece returns the piece that begins with a line, if its end has come.
func (s *splitter) takePiece(first line) (piece, error) {
	text := strings.TrimPrefix(first.text, byteOrderMark)
	s.margin = marginOf(text)
	end, by := s.findEnd(first.next)
	known := end
	if by == content && lineAt(s.text, end, false).hasRole(s.margin) {
		known = len(s.text)
	}
	switch {
	case known-s.pos > s.limit:
		return piece{}, s.refuse()
	case by == content:
		return piece{}, format.ErrEndOfBlock
	}
	start := s.pos + len(first.text) - len(text)
	s.pos = end
	return piece{start: start, end: end, isItem: s.margin > 0, closes: by != nextItem}, nil
}

// findEnd returns the start and the role of the first line from at on that ends a piece.
// If that is still to come, it returns the start of the block's unfinished line, and content.
func (s *splitter) findEnd(at int) (int, role) {
	for at < len(s.text) {
		l := lineAt(s.text, at, s.last)
		if role := l.role(s.margin); role != content && l.hasRole(s.margin) {
			return at, role
		}
		if !l.ended {
			return at, content
		}
		at = l.next
	}
	if s.last {
		return at, documentEnd
	}
	if l := lineAt(s.following, 0, false); l.hasRole(s.margin) {
		return at, l.role(s.margin)
	}
	return at, content
}

// refuse begins to skip the piece at pos.
func (s *splitter) refuse() error {
	s.skipping = true
	s.midLine = true
	return format.TooLarge(s.text, s.pos, s.limit)
}

// skip moves towards the end of a piece that is too large, and reports whether it has come there.
func (s *splitter) skip() bool {
	if s.midLine {
		l := lineAt(s.text, s.pos, s.last)
		s.pos = l.next
		s.midLine = !l.ended
		if s.midLine {
			return false
		}
	}
	end, by := s.findEnd(s.pos)
	s.pos = end
	switch {
	case by == nextItem:
		s.skipping = false
	case by != content:
		s.state = state{}
	case lineAt(s.text, end, false).hasRole(s.margin):
		s.pos = len(s.text)
		s.midLine = true
	}
	return !s.skipping
}

// Cut ends the text before the last line that ends a piece.
func (r *reader) Cut(text string, from format.State) int {
	at, _ := from.(state)
	cut := lastBoundary(text, at.margin)
	if cut == 0 && from == nil {
		return lastBoundary(text, 1) // a list is more likely than one large document
	}
	return cut
}

func lastBoundary(text string, margin int) int {
	for end := len(text); end > 0; {
		start := format.AfterLastLine(text[:end])
		l := lineAt(text, start, false)
		if l.role(margin) != content && l.hasRole(margin) {
			return start
		}
		end = start - 1
	}
	return 0
}
