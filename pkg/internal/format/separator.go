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

type separatedScanner struct {
	*separatedReader
	inner Scanner
	state separatedState
	text  string
	last  bool

	pos        int // of the next piece
	start, end int // of the piece that inner is scanning
	scanning   bool
}

func (s *separatedScanner) Reset(text string, state State, last bool) {
	s.state, _ = state.(separatedState)
	s.text, s.last, s.pos, s.scanning = text, last, 0, false
}

func (s *separatedScanner) Rest() (int, State) { return s.pos, s.state }

func (s *separatedScanner) Next(event *Event) error {
	for {
		if !s.scanning {
			if err := s.nextPiece(); err != nil {
				return err
			}
		}
		err := s.inner.Next(event)
		if problem, ok := errors.AsType[*Problem](err); ok {
			problem.Offset += s.start
			if problem.Severity == Fatal && !problem.Lasting {
				s.scanning = false
				problem.Severity, problem.Source = Rejected, strings.TrimSpace(s.text[s.start:s.end])
			}
		}
		if !errors.Is(err, ErrEndOfBlock) {
			return err
		}
		s.scanning = false
		_, s.state.inner = s.inner.Rest()
	}
}

func (s *separatedScanner) nextPiece() error {
	for s.pos < len(s.text) {
		start := s.pos
		end, next, found := s.findSeparator(start)
		if !s.state.skipping && end-start > s.limit {
			s.state.skipping = true
			return TooLarge(s.text, start, s.limit)
		}
		switch {
		case s.state.skipping && !found:
			s.pos, s.state.midLine = end, end > start && !strings.ContainsAny(s.text[end-1:end], "\r\n") || end == start && s.state.midLine
			return ErrEndOfBlock
		case !found:
			return ErrEndOfBlock
		case s.state.skipping:
			s.pos, s.state.skipping, s.state.midLine = next, false, false
		default:
			s.start, s.end, s.pos, s.scanning = start, end, next, true
			s.inner.Reset(s.text[start:end], s.state.inner, true)
			return nil
		}
	}
	return ErrEndOfBlock
}

// findSeparator returns where the piece at start ends and the next begins. If
// the block has no end for it, end is as far as the piece is known to reach.
func (s *separatedScanner) findSeparator(start int) (end, next int, found bool) {
	const longestPadding = 256
	for at := start; at < len(s.text); at = next {
		length := strings.IndexAny(s.text[at:], "\r\n")
		if length < 0 {
			if length = len(s.text) - at; !s.last && length <= len(s.separator)+longestPadding {
				return at, 0, false
			}
		}
		next = min(at+length+1, len(s.text))
		if strings.HasPrefix(s.text[at+length:], "\r\n") {
			next++
		}
		if length <= len(s.separator)+longestPadding && (at > start || !s.state.midLine) &&
			strings.TrimSpace(s.text[at:at+length]) == s.separator {
			return at, next, true
		}
	}
	return len(s.text), len(s.text), s.last
}
