package csv

import (
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// fill makes an event of the cells that the splitter has.
func (s *scanner) fill(event *format.Event, start, end int) error {
	h := s.state
	cells := s.splitter.cells
	width := len(h.names)
	if h.unnamed && lacksLast(cells, width) {
		width--
		cells = cells[:min(len(cells), width)]
	}
	if len(cells) > width && !s.ignoreExtra || len(cells) < width && !s.ragged {
		return s.wrongWidth(start, end, len(cells), width)
	}
	event.Source = s.text[start:end]
	picked := s.pickPlain(event.Slots, cells)
	for _, p := range h.picks[picked:] {
		v := value.NewNull()
		if p.column < len(cells) {
			v = s.cellValue(cells[p.column])
		}
		event.Slots[p.slot] = v
	}
	if s.Whole {
		mark := s.arena.Mark()
		for i := range width {
			v := value.NewNull()
			if i < len(cells) {
				v = s.cellValue(cells[i])
			}
			s.arena.Push(h.names[i].Key, v)
		}
		event.Value = s.arena.Object(mark).With(value.Flat)
	}
	return nil
}

// lacksLast reports whether a row has nothing in the last of width columns, nor beyond.
func lacksLast(cells []cell, width int) bool {
	if len(cells) != width {
		return len(cells) < width
	}
	return cells[width-1].start == cells[width-1].end
}

func (s *scanner) wrongWidth(start, end, cells, width int) error {
	hint := "if a title was taken for the header, pass over it with -I skip=N"
	if cells < width {
		hint = "-I ragged=true pads short rows"
	}
	return format.Reject(s.text, start, end, "the row has %s, not %d; %s", message.Counted(cells, "cell"), width, hint)
}

// pickPlain fills slots without a call as long as their cells are just text, and returns how many it filled.
func (s *scanner) pickPlain(slots []value.Value, cells []cell) int {
	if s.hasNull || s.infer != 0 {
		return 0
	}
	for n, p := range s.state.picks {
		if uint(p.column) >= uint(len(cells)) {
			return n
		}
		c := &cells[p.column]
		text := s.text[c.start:c.end]
		if c.quoting == doubled || text != "" && text[0] == '\'' {
			return n
		}
		slots[p.slot] = value.New(value.String, text, c.flags)
	}
	return len(s.state.picks)
}

func (s *scanner) cellValue(c cell) value.Value {
	text := s.unquoted(c)
	switch {
	case c.quoting != plain:
	case s.hasNull && text == s.null:
		return value.NewNull()
	case s.infer != 0:
		return value.Infer(text, s.infer)
	}
	return value.New(value.String, text, c.flags)
}

// unquoted returns a cell's text without quotes or the guard of a formula.
func (s *scanner) unquoted(c cell) string {
	text := s.splitter.cellText(c, s.arena)
	if s.guarded {
		return unguard(text)
	}
	return text
}
