package format

import (
	"errors"
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
)

// Separated returns a reader that gives inner the text between separator lines,
// one piece at a time. Nothing in one piece can spoil the next.
func Separated(inner Reader, separator string, limit int) Reader {
	return &separatedReader{inner, strings.TrimSpace(separator), limit}
}

type separatedReader struct {
	inner     Reader
	separator string
	limit     int
}

func (r *separatedReader) NewScanner(a *value.Arena) Scanner {
	return &separatedScanner{separatedReader: r, inner: r.inner.NewScanner(a)}
}

func (r *separatedReader) Cut(text string, _ State) int {
	for end := AfterLastLine(text); end > 0; {
		line := strings.TrimRight(text[:end], "\r\n")
		start := strings.LastIndexAny(line, "\r\n") + 1
		if start > 0 && strings.TrimSpace(line[start:]) == r.separator {
			return end
		}
		end = start
	}
	return 0
}

type separatedState struct {
	inner    State
	skipping bool // within a piece that was too large
	midLine  bool // and within one of its lines
}

func (s separatedState) Equal(other State) bool {
	o, ok := other.(separatedState)
	return ok && s.skipping == o.skipping && s.midLine == o.midLine && SameState(s.inner, o.inner)
}

// SameState is [State.Equal] for states that may be nil.
func SameState(a, b State) bool {
	if a == nil || b == nil {
		return a == nil && b == nil
	}
	return a.Equal(b)
}

// separatedScanner is either between pieces, at pos, or has given one to inner.
type separatedScanner struct {
	*separatedReader
	inner Scanner
	state separatedState
	text  string
	last  bool

	pos        int // of the next piece
	scanning   bool
	start, end int // of the piece that inner is scanning
}

func (s *separatedScanner) Reset(text string, state State, last bool) {
	s.state, _ = state.(separatedState)
	s.text = text
	s.last = last
	s.pos = 0
	s.scanning = false
}

func (s *separatedScanner) Rest() (int, State) { return s.pos, s.state }

// Header has none for a piece that is too large, since inner has not been given the state there.
func (s *separatedScanner) Header() string {
	if inner, ok := s.inner.(HeaderScanner); ok && !s.state.skipping {
		return inner.Header()
	}
	return ""
}

func (s *separatedScanner) Next(event *Event) error {
	for {
		if !s.scanning {
			if err := s.nextPiece(); err != nil {
				return err
			}
		}
		err := s.inner.Next(event)
		if problem, ok := errors.AsType[*Problem](err); ok {
			s.confine(problem)
		}
		if !errors.Is(err, ErrEndOfBlock) {
			return err
		}
		s.scanning = false
		_, s.state.inner = s.inner.Rest()
	}
}

// confine places a problem of the piece in the block, and lets it spoil no more than that piece.
func (s *separatedScanner) confine(problem *Problem) {
	problem.Offset += s.start
	if problem.Severity == Fatal && !problem.Lasting {
		s.scanning = false
		problem.Severity = Rejected
		problem.Source = strings.TrimSpace(s.text[s.start:s.end])
	}
}

func (s *separatedScanner) nextPiece() error {
	for s.pos < len(s.text) {
		start := s.pos
		end, next, found := s.findSeparator(start)
		switch skipping := s.state.skipping; {
		case !skipping && end-start > s.limit:
			s.state.skipping = true
			return TooLarge(s.text, start, s.limit)
		case skipping && !found:
			s.skipTo(end)
			return ErrEndOfBlock
		case !found:
			return ErrEndOfBlock
		case skipping:
			s.pos = next
			s.state = separatedState{inner: s.state.inner}
		default:
			s.pos = next
			s.scanning = true
			s.start, s.end = start, end
			s.inner.Reset(s.text[start:end], s.state.inner, true)
			return nil
		}
	}
	return ErrEndOfBlock
}

// skipTo passes over more of a piece that is too large.
func (s *separatedScanner) skipTo(end int) {
	if end > s.pos {
		last := s.text[end-1]
		s.state.midLine = last != '\r' && last != '\n'
	}
	s.pos = end
}

// findSeparator returns where the piece at start ends and the next begins. If
// the block has no end for it, end is as far as the piece is known to reach.
func (s *separatedScanner) findSeparator(start int) (end, next int, found bool) {
	const longestPadding = 256
	for at := start; at < len(s.text); at = next {
		line, ending := cutLine(s.text[at:])
		next = at + len(line) + len(ending)
		if len(line) > len(s.separator)+longestPadding {
			continue
		}
		if ending == "" && !s.last {
			return at, 0, false // it may still become a separator
		}
		beginsLine := at > start || !s.state.midLine
		if beginsLine && strings.TrimSpace(line) == s.separator {
			return at, next, true
		}
	}
	return len(s.text), len(s.text), s.last
}

// cutLine returns the first line of text, and its line end if it has one.
func cutLine(text string) (line, ending string) {
	end := strings.IndexAny(text, "\r\n")
	switch {
	case end < 0:
		return text, ""
	case strings.HasPrefix(text[end:], "\r\n"):
		return text[:end], "\r\n"
	}
	return text[:end], text[end : end+1]
}
