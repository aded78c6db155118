package w3c

import (
	"strings"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format/linewise"
)

// cell is a field of a row, as it is written but for the quotes around it.
type cell struct {
	text     string
	isQuoted bool
}

// split appends the cells of a line, up to one more than there are names.
func (l *layout) split(cells []cell, line string) []cell {
	delimiter := l.delimiter
	if delimiter == "" && len(l.names) > 1 && strings.Count(line, "\t") == len(l.names)-1 {
		delimiter = "\t" // and then a blank is text
	}
	if delimiter == "" {
		return l.splitAtBlanks(cells, line)
	}
	for goesOn := true; goesOn && len(cells) <= len(l.names); {
		var c cell
		if end := l.quotedLength(line, delimiter); end > 0 {
			c = cell{line[1 : end-1], true}
			line, goesOn = strings.CutPrefix(line[end:], delimiter)
		} else {
			c.text, line, goesOn = strings.Cut(line, delimiter)
		}
		cells = append(cells, c)
	}
	return cells
}

func (l *layout) splitAtBlanks(cells []cell, line string) []cell {
	const blanks = " \t"
	hasTabs := strings.IndexByte(line, '\t') >= 0
	for len(cells) <= len(l.names) {
		for line != "" && (line[0] == ' ' || line[0] == '\t') {
			line = line[1:]
		}
		if line == "" {
			break
		}
		end := l.quotedLength(line, blanks)
		if end > 0 {
			cells = append(cells, cell{line[1 : end-1], true})
			line = line[end:]
			continue
		}
		end = strings.IndexByte(line, ' ')
		if hasTabs {
			end = strings.IndexAny(line, blanks)
		}
		if end < 0 {
			end = len(line)
		}
		cells = append(cells, cell{text: line[:end]})
		line = line[end:]
	}
	return cells
}

// quotedLength returns the length of the cell in quotes that text begins with, which one of some characters or
// nothing has to follow, or 0. In it a quote is doubled.
func (l *layout) quotedLength(text, followers string) int {
	if !l.hasQuotes || text == "" || text[0] != '"' {
		return 0
	}
	return closingQuote(text, followers) + 1
}

func closingQuote(text, followers string) int {
	for i := 1; ; i += len(`""`) {
		ahead := strings.IndexByte(text[i:], '"')
		if ahead < 0 {
			return -1
		}
		i += ahead
		switch rest := text[i+1:]; {
		case rest == "" || strings.IndexByte(followers, rest[0]) >= 0:
			return i
		case rest[0] != '"':
			return -1
		}
	}
}

func (l *layout) value(arena *value.Arena, column int, c cell) value.Value {
	switch {
	case c.isQuoted:
		doubled := linewise.Escapes{Mark: '"', Codes: `"`, Meanings: `"`}
		return value.NewString(doubled.Undo(arena, c.text))
	case column >= len(l.isList) || !l.isList[column] || c.text == l.null:
		return l.scalar(arena, c.text)
	}
	mark := arena.Mark()
	if c.text != l.nothing {
		for item := range strings.SplitSeq(c.text, l.itemDelimiter) {
			arena.Push("", l.scalar(arena, item))
		}
	}
	return arena.List(mark)
}

func (l *layout) scalar(arena *value.Arena, text string) value.Value {
	switch {
	case text == l.null || text == "":
		return value.NewNull()
	case text == l.nothing:
		return value.NewString("")
	case l.escapes != nil:
		text = l.escapes.Undo(arena, text)
	}
	return value.NewString(text)
}
