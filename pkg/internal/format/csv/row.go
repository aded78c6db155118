package csv

import (
	"math/bits"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/text/bytescan"
)

// dialect is how an input writes its rows.
type dialect struct {
	syntax
	padding int  // how many blanks after a delimiter are not part of the cell
	trim    bool // no outer blank is

	terminator terminator
}

// cell is the bounds of a cell's text, inside its quotes if it has any.
type cell struct {
	start, end int
	quoting    quoting
	flags      value.Flags // what is known of the text
}

// quoting is a set of facts about how a cell is written.
type quoting uint8

const (
	stray  quoting = 1 << iota // it has a quote that is mere text
	quoted                     // it is in quotes
	coded                      // it has doubled quotes or escapes

	plain quoting = 0
)

// outcome is how the reading of a row ended.
type outcome uint8

const (
	complete  outcome = iota
	cutOff            // the block ends in the row
	openQuote         // the block ends inside quotes
	junk              // text follows a closing quote
)

// splitter finds the cells of rows.
type splitter struct {
	dialect
	simple     bool // simpleCells can read the dialect
	loose      bool // it has quotes, and they are loose
	mostQuotes int  // that simpleCells takes in a cell
	longest    int  // how far from the start of its row a loose quote may be closed
	widest     int  // how many cells of a row are sure to be kept

	safe value.Flags // what holds of a cell that has no marked byte

	text   string
	last   bool
	marks  bytescan.Bitmap
	marked string // the bytes that marks has been made for, or ""

	// The latest row:
	cells       []cell
	dropped     int  // how many more cells it has
	droppedText bool // one of those is not blank
	mayBeRows   bool // its quotes are loose, and may hold line ends
	hasBareLF   bool // as text, outside quotes and not escaped
}

// reset begins a block.
func (s *splitter) reset(text string, last bool) {
	s.text = text
	s.last = last
	s.marked = ""
}

// use sets the dialect. marked has its [syntax.marks], or those of several.
func (s *splitter) use(d dialect, marked string) {
	s.dialect = d
	s.mostQuotes = 2 * len(d.quote)
	s.loose = d.quote != "" && d.hasLooseQuotes()
	usualQuote := d.quote == `"` || d.quote == ""
	s.simple = len(d.delimiter) == 1 && usualQuote && !d.backslash && d.padding == 0 && !d.trim
	s.safe = value.JSONSafe
	if d.delimiter == "," {
		s.safe |= value.CSVSafe
	}
	if marked != s.marked {
		set := bytescan.NewSet(marked, ' ')
		s.marks = s.marks.Mark(s.text, &set)
		s.marked = marked
	}
}

// marks returns the bytes that a splitter stops at, with all that make a cell not JSONSafe or not CSVSafe.
func (s *syntax) marks() string { return `"\|(` + firstByte(s.delimiter) + firstByte(s.quote) }

func firstByte(text string) string { return text[:min(1, len(text))] }

func isLineEnd(c byte) bool { return c == '\n' || c == '\r' }

// width returns how many cells the row has.
func (s *splitter) width() int { return len(s.cells) + s.dropped }

// row splits the row at start into s.cells, and returns where it ends, before its line end.
func (s *splitter) row(start int) (end int, result outcome) {
	s.cells = s.cells[:0]
	s.dropped = 0
	s.mayBeRows = false
	s.hasBareLF = false
	for i := start; ; {
		if s.simple {
			next, ended := s.simpleCells(i)
			if ended {
				return next, result
			}
			i = next
		}
		c, next, how := s.cell(start, i)
		s.add(c)
		if how != complete {
			result = how
		}
		if next == len(s.text) && !s.last && how != openQuote {
			return next, cutOff
		}
		if next == len(s.text) || isLineEnd(s.text[next]) {
			return next, result
		}
		i = next + len(s.delimiter)
	}
}

// add appends a cell. Those far past the widest row are only counted, so that they take no memory.
func (s *splitter) add(c cell) {
	const spare = 1024
	if len(s.cells) > s.widest+spare {
		surplus := s.cells[s.widest:]
		s.droppedText = s.dropped > 0 && s.droppedText || !s.areBlank(surplus)
		s.dropped += len(surplus)
		s.cells = s.cells[:s.widest]
	}
	s.cells = append(s.cells, c)
}

// simpleCells is the hot loop, and makes no call. It reads the cells that have
// no quote, or none but those around them. It returns the start of the first
// that it leaves or, with ended, the end of the row.
//
// Each turn takes one marked byte. Between turns, i is the start of the open
// cell, quotes is how many that has had, flags is what still holds of its text,
// and word has the marks of the bytes within reach of base that are not yet taken.
func (s *splitter) simpleCells(i int) (next int, ended bool) {
	text, marks, delimiter := s.text, s.marks, s.delimiter[0]
	n := len(s.cells)
	cells := s.cells[:cap(s.cells)]
	base := i
	word := marks.From(base) & bytescan.InReach
	quotes := 0
	flags := s.safe
	for uint(n) < uint(len(cells)) {
		for word == 0 {
			base += bytescan.Reach
			word = marks.From(base) & bytescan.InReach
		}
		at := base + bits.TrailingZeros64(word)
		word &= word - 1
		if uint(at) >= uint(len(text)) {
			break
		}
		c := text[at]
		if c == '"' {
			quotes++
			if quotes > s.mostQuotes || quotes == 1 && at != i {
				break
			}
			continue
		}
		if quotes == 1 || c != delimiter && c != '\n' && c != '\r' { // a part of the text
			flags &^= value.CSVSafe
			if c < ' ' || c == '\\' {
				flags = 0
				s.mayBeRows = s.loose
			}
			continue
		}
		if quotes == 0 {
			cells[n] = cell{i, at, plain, flags}
		} else if text[at-1] == '"' {
			cells[n] = cell{i + 1, at - 1, quoted, flags}
		} else {
			break
		}
		n++
		quotes = 0
		flags = s.safe
		if c != delimiter {
			i = at
			ended = true
			break
		}
		i = at + 1
	}
	s.cells = cells[:n]
	return i, ended
}
