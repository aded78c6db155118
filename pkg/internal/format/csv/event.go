package csv

import (
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
)

// fill makes an event of the cells that the splitter has, if there are as many as there should be.
func (s *scanner) fill(event *format.Event, start, end int) error {
	cells, width := s.fit(s.splitter.cells)
	if !s.takesWidth(len(cells)+s.splitter.dropped, width) {
		return s.wrongWidth(start, end, width)
	}
	s.fillRest(event, cells, width, s.pickPlain(event.Slots, cells))
	return nil
}

// fillEmpty makes an event of an empty row, of whatever width.
func (s *scanner) fillEmpty(event *format.Event) {
	width := len(s.names)
	if s.unnamed {
		width--
	}
	for len(s.splitter.cells) < width {
		s.splitter.cells = append(s.splitter.cells, cell{})
	}
	s.fillRest(event, s.splitter.cells[:width], width, 0)
}

// fit leaves out an empty last cell that does not count, and returns how many cells the row should have.
func (s *scanner) fit(cells []cell) (_ []cell, width int) {
	width = len(s.names)
	oneTooMany := len(cells) == width+1 && cells[width].isEmpty()
	if s.ending == unknownEnding {
		s.ending = endsInCell
		if oneTooMany {
			s.ending = endsInDelimiter
		}
		s.useHeader()
	}
	if oneTooMany && s.ending == endsInDelimiter {
		cells = cells[:width]
	}
	if s.unnamed && lacksLast(cells, width) {
		width--
		cells = cells[:min(len(cells), width)]
	}
	return cells, width
}

// lacksLast reports whether a row has nothing in the last of width columns, nor beyond.
func lacksLast(cells []cell, width int) bool {
	if len(cells) != width {
		return len(cells) < width
	}
	return cells[width-1].start == cells[width-1].end
}

func (r *reader) takesWidth(cells, width int) bool {
	return cells == width || cells < width && r.ragged || cells > width && r.ignoreExtra
}

// fillRest fills an event of which so many slots have been picked.
func (s *scanner) fillRest(event *format.Event, cells []cell, width, picked int) {
	counted := s.arena.Changes[value.FormulaGuard]
	for _, p := range s.picks[picked:] {
		v := value.NewNull()
		if p.column < len(cells) {
			v = s.cellValue(cells[p.column])
		}
		event.Slots[p.slot] = v
	}
	if !s.Whole {
		return
	}
	s.arena.Changes[value.FormulaGuard] = counted // the picked cells come again
	mark := s.arena.Mark()
	for i, name := range s.names[:width] {
		v := value.NewNull()
		if i < len(cells) {
			v = s.cellValue(cells[i])
		}
		s.arena.Push(name.Key, v.With(name.Value.Flags()))
	}
	event.Value = s.arena.Object(mark).With(value.Flat)
}

// pickPlain fills slots without a call as long as their cells are just text, and returns how many it filled.
func (s *scanner) pickPlain(slots []value.Value, cells []cell) int {
	if s.hasNull || s.infer != 0 {
		return 0
	}
	block := s.text
	for n, p := range s.picks {
		if uint(p.column) >= uint(len(cells)) {
			return n
		}
		c := &cells[p.column]
		text := block[c.start:c.end]
		if c.quoting&coded != 0 || text != "" && text[0] == '\'' {
			return n
		}
		slots[p.slot] = value.New(value.String, text, c.flags)
	}
	return len(s.picks)
}

func (s *scanner) cellValue(c cell) value.Value {
	text := s.text[c.start:c.end]
	if c.quoting&quoted == 0 && s.hasNull && text == s.null {
		return value.NewNull()
	}
	if c.quoting&coded != 0 {
		if c.quoting == coded && text == escapedNull {
			return value.NewNull()
		}
		text = s.splitter.cellText(c, s.arena)
	}
	if text != "" && text[0] == '\'' && s.guarded && isFormula(text) {
		s.arena.Changes[value.FormulaGuard]++
		text = text[1:]
	}
	if c.quoting == plain && s.infer != 0 {
		return value.Infer(text, s.infer)
	}
	return value.New(value.String, text, c.flags)
}
