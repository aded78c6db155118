package linewise

import (
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/text/bytescan"
)

// nextRun returns a line together with those after it that begin no event, but for blank ones at the end.
func (s *Splitter) nextRun() (start, end int, err error) {
	if err := s.skipRun(); err != nil {
		return 0, 0, err
	}
	start, end, err = s.nextLine()
	if err != nil {
		return 0, 0, err
	}
	for at := end; ; {
		next, continues, err := s.lineAfter(at)
		switch {
		case err != nil:
			s.Pos = start
			return 0, 0, err
		case !continues:
			s.Pos = at
			return start, end, nil
		case next-start > s.limit:
			s.Pos = next
			s.Excess.skipping = true
			return 0, 0, format.TooLarge(s.text, start, s.limit)
		case !format.IsBlank(s.text[at:next]):
			end = next
		}
		at = next
	}
}

// skipRun passes over the rest of an event that was too large. Pos stays in a line of that event, or at its end.
func (s *Splitter) skipRun() error {
	for s.Excess.skipping {
		s.Pos = s.ends.Next(s.Pos)
		next, continues, err := s.lineAfter(s.Pos)
		if err != nil {
			return err
		}
		s.Excess.skipping = continues
		if continues {
			s.Pos = next
		}
	}
	return nil
}

// lineAfter returns the end of the line after the one that ends at an offset, and whether it is a part of the same
// event. Of a line that is longer than any event may be, only the start is matched, so that nothing waits for its end.
func (s *Splitter) lineAfter(at int) (end int, continues bool, err error) {
	start := at + 1
	if bytescan.At(s.text, at) == '\r' && bytescan.At(s.text, start) == '\n' {
		start++
	}
	if start >= len(s.text) && s.last {
		return 0, false, nil
	}
	start = min(start, len(s.text))
	end = s.ends.Next(start)
	if end == len(s.text) && !s.last && end-start <= s.limit {
		return 0, false, format.ErrEndOfBlock
	}
	var begins bool
	s.bounds, begins, err = s.start.Find(s.bounds, s.text[start:min(end, start+s.limit)])
	if err != nil {
		return 0, false, format.Fail(start, "start: %v", err)
	}
	return end, !begins, nil
}
