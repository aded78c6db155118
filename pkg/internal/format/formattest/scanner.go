package formattest

import (
	"testing"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
)

// Scanner drives a format's scanner through valid blocks as the engine does.
type Scanner struct {
	Arena value.Arena

	t       testing.TB
	scanner format.Scanner
	cursor  *format.Cursor
}

// NewScanner returns a Scanner that fails the test at any problem.
func NewScanner(t testing.TB, f format.Format, demand format.Demand, options ...string) *Scanner {
	t.Helper()
	reader, err := f.NewReader(demand, Options(options...))
	if err != nil {
		t.Fatal(err)
	}
	s := &Scanner{t: t}
	s.scanner = reader.NewScanner(&s.Arena)
	s.cursor = format.NewCursor(&s.Arena, demand)
	return s
}

// Block scans a block that is not the last, and shows each event to visit unless
// that is nil. It returns the text that is left, and the state there.
func (s *Scanner) Block(text string, from format.State, visit func(*format.Event)) (string, format.State) {
	s.scan(text, from, visit)
	offset, state := s.scanner.Rest()
	return text[offset:], state
}

func (s *Scanner) scan(text string, from format.State, visit func(*format.Event)) {
	s.cursor.Scan(s.scanner, text, from, false)
	for {
		switch found := s.cursor.Next(); {
		case found == format.FoundEnd:
			return
		case found == format.FoundProblem:
			s.t.Fatal(s.cursor.Problem)
		case found == format.FoundEvent && visit != nil:
			visit(&s.cursor.Event)
		}
	}
}
