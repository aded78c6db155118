package csv

import (
	"slices"
	"strings"
)

// namingRow is a header as it is written, by which it is known when it comes again in files that were joined.
type namingRow struct {
	text   string
	cells  []string // inside their quotes
	length int      // of all cells
	quoted int      // how many are in quotes
}

// suspects tells at little cost which cells may begin a row that is not data. It
// has a set of lengths, modulo 64, for each first byte.
type suspects [256]uint64

const anyLength = ^uint64(0)

func (s *suspects) add(cell string) {
	if cell != "" {
		s[cell[0]] |= 1 << (uint(len(cell)) % 64)
	}
}

// has is true of every empty cell.
func (s *suspects) has(text string, c cell) bool {
	return c.start == c.end || s[text[c.start]]>>(uint(c.end-c.start)%64)&1 != 0
}

// blankSuspects returns the cells that an empty row can begin with.
func blankSuspects() suspects { return suspects{' ': anyLength, '\t': anyLength} }

// remember keeps the header's own row, which the splitter has.
func (h *header) remember(split *splitter, start, end int) {
	h.row.text = strings.Clone(split.text[start:end])
	if h.underComment {
		h.suspects[commentStart[0]] = anyLength
	}
	if len(split.cells) < 2 {
		return // a single name is too likely as a value
	}
	h.suspects[byteOrderMark[0]] = anyLength
	if h.sepLine != "" {
		h.suspects.add("sep=")
	}
	for _, c := range split.cells {
		cell := h.row.text[c.start-start : c.end-start]
		h.row.cells = append(h.row.cells, cell)
		h.suspects.add(cell)
	}
	h.row.length, h.row.quoted = measure(split.cells)
}

// measure returns the length of all cells, and how many of them are in quotes.
func measure(cells []cell) (length, inQuotes int) {
	for _, c := range cells {
		length += c.end - c.start
		if c.quoting&quoted != 0 {
			inQuotes++
		}
	}
	return length, inQuotes
}

// isFileMark reports whether a row only marks the start of a file that was joined on, or the end of one from DOS.
func (h *header) isFileMark(row string) bool {
	const controlZ = "\x1a"
	isSepLine := h.sepLine != "" && strings.TrimPrefix(row, byteOrderMark) == h.sepLine
	return isSepLine || row == controlZ && len(h.names) > 1
}

// likeness is how a row compares with the header.
type likeness uint8

const (
	otherCells likeness = iota
	sameNames
	otherOrder
)

// compareWithHeader compares the row at start, which the splitter has, and keeps it there.
func (s *scanner) compareWithHeader(start int) likeness {
	if !strings.HasPrefix(s.text[start:], byteOrderMark) {
		return s.row.compare(&s.splitter)
	}
	s.splitter.row(start + len(byteOrderMark))
	found := s.row.compare(&s.splitter)
	s.splitter.row(start)
	return found
}

func (r *namingRow) compare(split *splitter) likeness {
	if split.width() != len(r.cells) {
		return otherCells
	}
	length, inQuotes := measure(split.cells)
	markedAsData := inQuotes == r.quoted+1 // see table.keepRow
	if length != r.length || markedAsData {
		return otherCells
	}
	if slices.EqualFunc(split.cells, r.cells, func(c cell, name string) bool { return split.rawText(c) == name }) {
		return sameNames
	}
	if !slices.Contains(r.cells, split.rawText(split.cells[len(r.cells)-1])) {
		return otherCells
	}
	cells := make([]string, len(r.cells))
	for i, c := range split.cells {
		cells[i] = split.rawText(c)
	}
	slices.Sort(cells)
	if slices.Equal(cells, slices.Sorted(slices.Values(r.cells))) {
		return otherOrder
	}
	return otherCells
}
