package timestamp

import (
	"strconv"
	"strings"
)

// part is a directive of a layout, or the text between two.
type part struct {
	text   string // as the layout has it
	letter byte   // of a directive, and otherwise 0
	packed bool   // it touches another number, so that only its full width shows where it ends
}

// splitLayout returns the parts of a layout, if each % in it begins a directive.
func splitLayout(layout string) ([]part, bool) {
	const flags, letters = "-_^#:0123456789", "YyCgGmBbhAawuVUWedjkHlIPpMSsfZzc+FDxvTXrRtn%"
	var parts []part
	for layout != "" {
		literal, _, _ := strings.Cut(layout, "%")
		next := part{text: literal}
		if literal == "" {
			rest := strings.TrimLeft(layout[1:], flags)
			if rest == "" || !strings.Contains(letters, rest[:1]) {
				return nil, false
			}
			next = part{text: layout[:len(layout)-len(rest)+1], letter: rest[0]}
		}
		parts = append(parts, next)
		layout = layout[len(next.text):]
	}
	return parts, true
}

// forWriting joins the parts that stand between those of the form %nf.
func forWriting(parts []part) []part {
	var joined []part
	var run part
	for _, p := range parts {
		if p.places() > 0 {
			joined = append(joined, run, p)
			run = part{}
		} else {
			run.text += p.text
		}
	}
	return append(joined, run)
}

// forReading returns parts in which each directive is one field.
func forReading(parts []part) []part {
	var fields []part
	for _, p := range parts {
		if layout := shorthand(p.letter); layout != "" {
			expanded, _ := splitLayout(layout)
			fields = append(fields, expanded...)
		} else {
			fields = append(fields, p)
		}
	}
	for i := 1; i < len(fields); i++ {
		if fields[i-1].isNumber() && fields[i].isNumber() {
			fields[i-1].packed = true
			fields[i].packed = true
		}
	}
	return fields
}

// shorthand returns the layout that a directive stands for, or "".
func shorthand(letter byte) string {
	switch letter {
	case 'c':
		return "%a %b %e %H:%M:%S %Y"
	case '+':
		return "%a %b %e %H:%M:%S %Z %Y"
	case 'v':
		return "%e-%b-%Y"
	case 'r':
		return "%I:%M:%S %p"
	case 'F':
		return "%Y-%m-%d"
	case 'D', 'x':
		return "%m/%d/%y"
	case 'T', 'X':
		return "%H:%M:%S"
	case 'R':
		return "%H:%M"
	}
	return ""
}

func (p part) isNumber() bool { return strings.IndexByte("YyCgGmwuVUWedjkHlIMSf", p.letter) >= 0 }

// places returns the n of %nf, or 0 if p is not that.
func (p part) places() int {
	if p.letter != 'f' {
		return 0
	}
	places, _ := strconv.Atoi(strings.Trim(p.text, "%-_^#:f"))
	return min(places, nanoPlaces)
}
