package w3c

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/linewise"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

var errNoFields = errors.New("no #Fields line above the row names its fields")

type reader struct {
	linewise.Framing
	demand format.Demand
}

// newReader takes each line for a row, also between separators.
func newReader(demand format.Demand, _ format.Options) (format.Reader, error) {
	return &reader{Framing: linewise.ByLine(demand, format.Options{}), demand: demand}, nil
}

// state is where a block begins.
type state struct {
	directives directives
	excess     linewise.Excess
}

func (s state) Equal(other format.State) bool { return other == s }

func (r *reader) NewScanner(arena *value.Arena) format.Scanner {
	return &scanner{demand: r.demand, arena: arena, lines: linewise.Splitter{Framing: r.Framing}}
}

type scanner struct {
	demand     format.Demand
	arena      *value.Arena
	lines      linewise.Splitter
	text       string
	directives directives
	layout     *layout // that of the last row
	isStale    bool    // the directives may have changed since

	cells []cell
	row   []value.Value
}

func (s *scanner) Reset(text string, from format.State, last bool) {
	at, _ := from.(state)
	s.text = text
	s.directives = at.directives
	s.isStale = true
	s.lines.Reset(text, at.excess, last)
}

func (s *scanner) Rest() (int, format.State) {
	return s.lines.Pos, state{s.directives, s.lines.Excess}
}

// Header makes the scanner a [format.HeaderScanner].
func (s *scanner) Header() string { return s.currentLayout().header }

func (s *scanner) currentLayout() *layout {
	if s.isStale && (s.layout == nil || s.layout.directives != s.directives) {
		s.layout = newLayout(s.directives, s.demand)
		s.row = slices.Grow(s.row[:0], len(s.layout.names))[:len(s.layout.names)]
	}
	s.isStale = false
	return s.layout
}

func (s *scanner) Next(event *format.Event) error {
	for {
		start, end, err := s.lines.Next()
		if err != nil {
			return err
		}
		event.Source = s.text[start:end]
		line := strings.TrimPrefix(event.Source, linewise.ByteOrderMark)
		if !strings.HasPrefix(line, "#") {
			if err := s.parse(line, event); err != nil {
				return format.Reject(s.text, start, end, "%v", err)
			}
			return nil
		}
		after := s.directives.with(line)
		if after != s.directives && !utf8.ValidString(line) {
			return format.Fail(start, format.InvalidText)
		}
		s.directives = after
		s.isStale = true
	}
}

func (s *scanner) parse(line string, event *format.Event) error {
	l := s.currentLayout()
	if len(l.names) == 0 {
		return errNoFields
	}
	s.cells = l.split(s.cells[:0], line)
	if len(s.cells) > len(l.names) {
		return fmt.Errorf("the row has more than the %s that #Fields names", message.Counted(len(l.names), "field"))
	}
	if len(s.cells) < len(l.names) {
		return fmt.Errorf("the row has %s, but #Fields names %d", message.Counted(len(s.cells), "field"), len(l.names))
	}
	return linewise.Build(s.arena, func() error {
		for _, column := range l.wanted {
			s.row[column] = l.value(s.arena, column, s.cells[column])
		}
		l.columns.Fill(s.arena, s.row, event)
		return nil
	})
}
