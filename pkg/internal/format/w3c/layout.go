package w3c

import (
	"slices"
	"strings"

	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/linewise"
)

// layout is how the rows under some directives are read.
type layout struct {
	directives
	header string

	names   []string
	columns *linewise.Columns
	wanted  []int

	delimiter string // or "" for blanks
	hasQuotes bool
	escapes   *linewise.Escapes // or nil
	null      string

	// These are Zeek's.
	nothing       string
	itemDelimiter string
	isList        []bool // by column
}

func newLayout(d directives, demand format.Demand) *layout {
	l := &layout{directives: d, header: d.String(), null: "-"}
	_, text := cutDirective(d.fields)
	if names, isW3C := strings.CutPrefix(text, ":"); isW3C {
		l.readW3C(strings.TrimSpace(names))
	} else {
		l.readZeek(text)
	}
	format.NumberRepeats(l.names)
	l.columns = linewise.NewFlatColumns(demand, l.names...)
	for column := range l.names {
		if l.columns.Wants(column) {
			l.wanted = append(l.wanted, column)
		}
	}
	return l
}

func (l *layout) readW3C(names string) {
	l.hasQuotes = true
	switch {
	case strings.Contains(names, "\t"):
		l.names = strings.FieldsFunc(names, func(r rune) bool { return r == '\t' })
	case strings.Contains(names, ",") && !strings.Contains(names, " "): // as Exchange has it
		l.names = strings.Split(names, ",")
		l.delimiter = ","
	default:
		l.names = strings.Fields(names)
	}
	if slices.Contains(l.names, "x-edge-location") { // CloudFront
		l.delimiter = "\t"
		l.hasQuotes = false
		l.escapes = &linewise.Escapes{Mark: '%', Hex: "%"}
	}
}

func (l *layout) readZeek(names string) {
	l.delimiter = setting(l.separator, " ", "\t")
	l.itemDelimiter = setting(l.setSeparator, l.delimiter, ",")
	l.nothing = setting(l.empty, l.delimiter, "(empty)")
	l.null = setting(l.unset, l.delimiter, "-")
	l.escapes = new(zeekEscapes())
	if names, hasAny := strings.CutPrefix(names, l.delimiter); hasAny {
		l.names = strings.Split(names, l.delimiter)
	}
	l.isList = make([]bool, len(l.names))
	types := strings.Split(l.types, l.delimiter)[1:]
	for column := range min(len(types), len(l.names)) {
		l.isList[column] = strings.HasSuffix(types[column], "]") // as set[addr] does
	}
}

func zeekEscapes() linewise.Escapes {
	return linewise.Escapes{Mark: '\\', Codes: `\`, Meanings: `\`, Hex: `\x`}
}
