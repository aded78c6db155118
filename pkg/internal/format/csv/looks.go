package csv

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/evmap/evmap/pkg/internal/format"
)

// looksLikeHeader reports whether line is one name, or names with a delimiter between them.
func looksLikeHeader(line string, options format.Options) bool {
	line = strings.TrimSpace(line)
	cells := roughCells(line, options)
	inQuotes := strings.HasPrefix(line, `"`) && strings.HasSuffix(line, `"`)
	switch {
	case len(cells) == 1 && !inQuotes && strings.ContainsAny(line, " :="), isSentence(line):
		return false
	case len(cells) == 1 && isYear(cells[0]):
		return false
	}
	return !hasValues(cells)
}

// roughCells splits a line at whatever may be its delimiter, and takes the blanks and quotes off the cells.
func roughCells(line string, options format.Options) []string {
	delimiters := strings.Split(usualDelimiters, "")
	if given := options.Character("delimiter"); given != "" {
		delimiters = []string{given}
	}
	var cells []string
	add := func(cell string) { cells = append(cells, strings.Trim(cell, " \t\"'")) }
	start := 0
	inQuotes := false
	for i := 0; i < len(line); i++ {
		inQuotes = inQuotes != (line[i] == '"')
		at := slices.IndexFunc(delimiters, func(delimiter string) bool { return hasAt(line, i, delimiter) })
		if at >= 0 && !inQuotes {
			add(line[start:i])
			start = i + len(delimiters[at])
			i = start - 1
		}
	}
	add(line[start:])
	return cells
}

// isSentence reports whether line is words with a comma and a small letter after it, as in "Starting up, please wait".
func isSentence(line string) bool { return patterns().sentence.MatchString(line) }

// hasValues reports whether some of the cells are values, and not names. Years,
// and numbers or dates that come in a series, name the columns of many a table.
func hasValues(cells []string) bool {
	p := patterns()
	dates := 0
	for i, cell := range cells {
		cell = strings.TrimSpace(cell)
		switch {
		case p.date.MatchString(cell) && i > 0:
			dates++
		case p.number.MatchString(cell):
			if !isYear(cell) && !isInSeries(cells, i) {
				return true
			}
		case p.date.MatchString(cell), p.value.MatchString(cell):
			return true
		}
	}
	return dates == 1
}

func isYear(cell string) bool {
	year, err := strconv.Atoi(cell)
	return err == nil && year >= 1800 && year < 2200
}

// isInSeries reports whether a cell other than the first is a number next to the one before or after it.
func isInSeries(cells []string, i int) bool {
	n, err := strconv.Atoi(cells[i])
	if err != nil || i == 0 {
		return false
	}
	return cells[i-1] == strconv.Itoa(n-1) || i+1 < len(cells) && cells[i+1] == strconv.Itoa(n+1)
}

type looks struct{ sentence, number, date, value *regexp.Regexp }

// patterns are compiled when they are first needed, since most runs need none.
var patterns = sync.OnceValue(func() looks {
	const clock, address, mail, nested = `\d:\d\d:\d\d`, `://|\b\d+\.\d+\.\d+\.\d+\b`, `^\S+@\S+\.\w+$`, `\{"`
	return looks{
		sentence: regexp.MustCompile(`^\p{Lu}[^,;|\t"]* [^,;|\t"]*(, \p{Ll}[^,;|\t]*)*, \p{Ll}[^,;|\t]* [^,;|\t]*$`),
		number:   regexp.MustCompile(`^[-+]?[$€£]?\d[\d.,]*([eE][-+]?\d+|%)?$`),
		date:     regexp.MustCompile(`^\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}$`),
		value:    regexp.MustCompile(strings.Join([]string{clock, address, mail, nested}, "|")),
	}
})
