package csv

import (
	"cmp"
	"slices"
	"strings"
)

func isUsual(delimiter string) bool {
	return len(delimiter) == 1 && strings.Contains(usualDelimiters, delimiter)
}

func (s *scanner) delimitersToTry(i int, known string) []string {
	if known != "" {
		return []string{known}
	}
	if found := s.delimitersIn(s.text[i:]); found != nil {
		return found
	}
	if s.decimalComma || s.given.quote == "," {
		return []string{";"}
	}
	return []string{","}
}

// delimitersIn returns the usual delimiters that the first row of text has outside quotes.
func (r *reader) delimitersIn(text string) []string {
	var found [256]bool
	inQuotes := false
	mayOpen := true // a quote here begins a cell, or is the second of two
	for i := 0; i < len(text) && (inQuotes || !isLineEnd(text[i])); i++ {
		c := text[i]
		switch {
		case r.given.backslash && c == '\\':
			i++
		case r.given.quoteAt(text[i:]):
			inQuotes = !inQuotes && mayOpen
			mayOpen = true
			i += len(r.given.quote) - 1
			continue
		case !inQuotes && !r.isDecimalComma(text, i):
			found[c] = true
		}
		mayOpen = strings.IndexByte(usualDelimiters+" ", c) >= 0
	}
	var delimiters []string
	for _, delimiter := range usualDelimiters {
		if found[delimiter] {
			delimiters = append(delimiters, string(delimiter))
		}
	}
	return delimiters
}

func (r *reader) isDecimalComma(text string, i int) bool {
	return r.decimalComma && text[i] == ',' && i > 0 && text[i-1]-'0' <= 9
}

// reading is a row as one delimiter splits it, with what speaks for that delimiter.
type reading struct {
	*candidate
	asNamed bool // it is as wide as the columns option says
	fits    bool // the next row is as wide, or there is none
}

// bestReading reads the row at i with each of the delimiters, and returns what the most speaks for.
func (s *scanner) bestReading(i int, delimiters []string) (*candidate, error) {
	var readings []reading
	for _, delimiter := range delimiters {
		row, err := s.readCandidate(i, delimiter)
		if err != nil || row.names == nil || len(delimiters) == 1 {
			return row, err
		}
		next, err := s.candidateAt(row.end, delimiter)
		if err != nil && !s.last {
			return nil, err
		}
		fits := err == nil && !row.broken && (next == nil || next.goesUnder(row))
		readings = append(readings, reading{row, len(row.names) == len(s.columns), fits})
	}
	slices.SortStableFunc(readings, compareReadings)
	best := readings[0]
	for _, other := range readings[1:] {
		// A comma or a semicolon is often a part of text, and a tab hardly ever. Of a bar nobody can tell.
		isRanked := best.fits && other.delimiter != "|"
		if compareReadings(best, other) == 0 && !isRanked {
			best.rival = other.delimiter
		}
	}
	return best.candidate, nil
}

// goesUnder reports whether c has the width of a header, but for an empty last cell in either.
func (c *candidate) goesUnder(header *candidate) bool {
	short, long := c.names, header.names
	if len(short) > len(long) {
		short, long = long, short
	}
	oneMore := len(short) > 1 && len(long) == len(short)+1 && long[len(short)].Key == ""
	return !c.broken && (len(long) == len(short) || oneMore)
}

// compareReadings puts the better first: the one that finds most wanted columns,
// then one that fits. Among those that do not, it is the one that makes most columns.
func compareReadings(a, b reading) int {
	order := cmp.Or(b.matches-a.matches, trueFirst(a.asNamed, b.asNamed), trueFirst(a.fits, b.fits))
	if order != 0 || a.fits {
		return order
	}
	return len(b.names) - len(a.names)
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}
