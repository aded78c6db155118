package text

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/segmentio/asm/ascii"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/linewise"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// widths makes fields of the characters at fixed places.
type widths struct {
	stretches []stretch
	total     int
	infer     value.Flags
	columns   *linewise.Columns
}

// stretch is so many characters of a line.
type stretch struct {
	width    int
	column   int
	isWanted bool
}

func byWidths(demand format.Demand, options format.Options) (func(*value.Arena) linewise.Parser, error) {
	w := &widths{infer: options.Infer()}
	var names []string
	for _, item := range options.Names("widths") {
		name, width := cutWidth(item)
		if width == 0 {
			const fault = "widths: %s is not a name, a colon and a number of characters, as id:4 is"
			return nil, options.Errorf("widths", fault, message.Quote(item))
		}
		if slices.Contains(names, name) {
			return nil, options.Errorf("widths", "widths has %s twice", message.Quote(name))
		}
		w.stretches = append(w.stretches, stretch{width: width, column: len(names), isWanted: name != ""})
		w.total += width
		if name != "" {
			names = append(names, name)
		}
	}
	if names == nil {
		return nil, options.Errorf("widths", "widths names no field")
	}
	w.columns = newColumns(demand, names)
	for i, s := range w.stretches {
		w.stretches[i].isWanted = s.isWanted && w.columns.Wants(s.column)
	}
	return func(arena *value.Arena) linewise.Parser {
		return &cutter{widths: w, arena: arena, row: make([]value.Value, len(names))}
	}, nil
}

// cutWidth returns the parts of name:width. The width is 0 if item is not that.
func cutWidth(item string) (name string, width int) {
	colon := strings.LastIndexByte(item, ':')
	number, err := strconv.ParseUint(strings.TrimSpace(item[colon+1:]), 10, 30)
	if colon < 0 || err != nil {
		return "", 0
	}
	return strings.TrimSpace(item[:colon]), int(number)
}

// cutter is widths with the memory of one scanner.
type cutter struct {
	*widths
	arena *value.Arena
	row   []value.Value
}

// Parse takes a short line for one whose last blanks have been trimmed.
func (c *cutter) Parse(text string, event *format.Event) error {
	isASCII := ascii.ValidString(text)
	for _, s := range c.stretches {
		end := min(s.width, len(text))
		if !isASCII {
			end = lengthOf(text, s.width)
		}
		if s.isWanted {
			c.row[s.column] = value.Infer(strings.Trim(text[:end], " \t"), c.infer)
		}
		text = text[end:]
	}
	if rest := strings.TrimRight(text, " \t"); rest != "" {
		const reason = "the line has text past the %d characters of widths; a last width of :%d would pass over it"
		return fmt.Errorf(reason, c.total, utf8.RuneCountInString(rest))
	}
	c.columns.Fill(c.arena, c.row, event)
	return nil
}

// lengthOf returns how many bytes the first characters of text have.
func lengthOf(text string, characters int) int {
	for offset := range text {
		if characters == 0 {
			return offset
		}
		characters--
	}
	return len(text)
}
