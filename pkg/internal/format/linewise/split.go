package linewise

import (
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/text/bytescan"
)

// Excess is what is left of an event that was too large. It is all that a Splitter
// takes from one block to the next, and zero between events.
type Excess struct {
	skipping bool // up to the end of its last line
	owed     int  // so many bytes of its frame
}

// Equal makes an Excess a [format.State].
func (e Excess) Equal(other format.State) bool { return other == e }

// Splitter finds the events of one block after another. Blank lines are none.
type Splitter struct {
	Framing
	// Pos is where the next event is looked for.
	Pos int
	// Excess is that at Pos.
	Excess Excess

	text   string
	last   bool
	ends   bytescan.Bitmap
	bounds []int // memory for matching start
}

// Reset begins a block.
func (s *Splitter) Reset(text string, excess Excess, last bool) {
	set := bytescan.NewSet("\n\r", 0)
	s.text = text
	s.last = last
	s.Excess = excess
	s.Pos = 0
	s.ends = s.ends.Mark(text, &set)
	s.passOwed()
}

// Next returns the bounds of the next event, without its line end. The error is
// [format.ErrEndOfBlock] or a *[format.Problem].
func (s *Splitter) Next() (start, end int, err error) {
	if s.isPlain() && !s.Excess.skipping && bytescan.At(s.text, s.Pos) > ' ' { // the usual line
		start, end = s.Pos, s.ends.Next(s.Pos)
		if end < len(s.text) && end-start <= s.limit {
			s.Pos = end + 1
			return start, end, nil
		}
	}
	if s.start != nil {
		return s.nextRun()
	}
	return s.nextLine()
}

func (s *Splitter) nextLine() (start, end int, err error) {
	for s.Pos < len(s.text) {
		if s.counted && s.isAtFrame() {
			return s.nextFrame()
		}
		start, end = s.Pos, s.ends.Next(s.Pos)
		ended := end < len(s.text) || s.last
		switch {
		case s.Excess.skipping:
			s.Pos = min(end+1, len(s.text))
			s.Excess.skipping = !ended
		case end-start > s.limit:
			s.Excess.skipping = true
			return 0, 0, format.TooLarge(s.text, start, s.limit)
		case !ended:
			return 0, 0, format.ErrEndOfBlock
		case format.IsBlank(s.text[start:end]):
			s.Pos = min(end+1, len(s.text))
		case s.separated:
			s.Pos = len(s.text)
			return start, len(strings.TrimRight(s.text, "\r\n")), nil
		default:
			s.Pos = min(end+1, len(s.text))
			return start, end, nil
		}
	}
	return 0, 0, format.ErrEndOfBlock
}

// Content returns an event's text as a parser wants it: without the length of a frame, and with LF between lines.
func (f Framing) Content(arena *value.Arena, source string) string {
	if f.counted {
		return unframed(source)
	}
	return withLineFeeds(arena, source)
}

func withLineFeeds(arena *value.Arena, text string) string {
	if strings.IndexByte(text, '\r') < 0 {
		return text
	}
	out := arena.Buffer()
	for {
		line, rest, found := strings.Cut(text, "\r")
		out = append(out, line...)
		if !found {
			return arena.Keep(out)
		}
		out = append(out, '\n')
		text = strings.TrimPrefix(rest, "\n")
	}
}
