package csv

import (
	"math/bits"
	"slices"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/text/bytescan"
)

// plainRows is the short cut for the usual row, which has no marked byte but its delimiters and its line end.
// All its cells are text as it stands, so nothing has to be known of them but where they begin.
type plainRows struct {
	starts []int // of each cell, and of one after the last; empty if the input can have no such rows
	picks  []plainPick
	misses int // how many rows have not been plain since the last that was
}

// plainPick is a cell that goes into a slot.
type plainPick struct {
	starts *[2]int // its own and the next, among those of the row
	slot   int
}

// allowPlainRows makes room for their starts, if the header and the options let the input have any.
func (s *scanner) allowPlainRows() {
	count := 0
	if s.usualWidth > 0 && s.splitter.simple && !s.hasNull && s.infer == 0 {
		count = s.usualWidth + 1
	}
	s.plain.starts = slices.Grow(s.plain.starts[:0], count)[:count]
	s.plain.picks = s.plain.picks[:0]
	for _, p := range s.picks {
		if count > 0 {
			s.plain.picks = append(s.plain.picks, plainPick{(*[2]int)(s.plain.starts[p.column:]), p.slot})
		}
	}
}

// isWorthTrying reports whether the next row may be plain, and counts it as a miss until it turns out to be.
func (p *plainRows) isWorthTrying() bool {
	const tolerated, retryEach = 4, 64
	p.misses++
	return len(p.starts) > 0 && (p.misses <= tolerated || p.misses%retryEach == 0)
}

// takePlainRow makes an event of the row at s.pos, and reports whether it could.
func (s *scanner) takePlainRow(event *format.Event) bool {
	text, starts, start := s.text, s.plain.starts, s.pos
	end := findStarts(starts, text, s.splitter.marks, start, s.delimiter[0])
	if !isLineEnd(bytescan.At(text, end)) || end-start > s.MaxEventSize {
		return false
	}
	if s.suspects.has(text, cell{start: start, end: starts[1] - 1}) {
		return false
	}
	if !pickCells(event.Slots, s.plain.picks, text, s.splitter.safe) || s.Whole && !s.fillPlainObject(event) {
		return false
	}
	s.plain.misses = 0
	s.passLineEnd(end)
	event.Source = text[start:end]
	return true
}

// pickCells is not inlined, since its loop would then lack registers.
//
//go:noinline
func pickCells(slots []value.Value, picks []plainPick, text string, safe value.Flags) bool {
	for _, p := range picks {
		rest := text[p.starts[0]:]
		if rest[0] == '\'' { // which may guard a formula
			return false
		}
		slots[p.slot] = value.New(value.String, rest[:p.starts[1]-p.starts[0]-1], safe)
	}
	return true
}

func (s *scanner) fillPlainObject(event *format.Event) bool {
	text, starts := s.text, s.plain.starts
	fields := s.arena.CopyMembers(s.names)
	for i := range fields {
		if text[starts[i]] == '\'' {
			return false
		}
		v := &fields[i].Value
		*v = value.New(value.String, text[starts[i]:starts[i+1]-1], s.splitter.safe|v.Flags())
	}
	event.Value = s.arena.ObjectOf(fields).With(value.Flat)
	return true
}

// findStarts fills starts for the row at i. It returns the offset of the mark
// after the last cell, or -1 if the marks before that are not all delimiters.
//
//go:noinline
func findStarts(starts []int, text string, marks bytescan.Bitmap, i int, delimiter byte) int {
	starts[0] = i
	word := marks.From(i) & bytescan.InReach // those from i on that are not yet taken
	for n := 1; n < len(starts); n++ {
		for word == 0 {
			i += bytescan.Reach
			word = marks.From(i) & bytescan.InReach
		}
		at := i + bits.TrailingZeros64(word)
		word &= word - 1
		starts[n] = at + 1
		if uint(at) >= uint(len(text)) || text[at] != delimiter {
			if n < len(starts)-1 {
				break
			}
			return at
		}
	}
	return -1
}
