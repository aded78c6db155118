package csv

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/evmap/evmap/pkg/internal/format"
	"github.com/evmap/evmap/pkg/internal/format/grid"
)

// looksLikeHeader reports whether line is one name, or names with a delimiter between them.
func looksLikeHeader(line string, options format.Options) bool {
	line = strings.TrimSpace(line)
	cells := roughCells(line, options)
	inQuotes := strings.HasPrefix(line, `"`) && strings.HasSuffix(line, `"`)
	switch {
	case len(cells) == 1 && !inQuotes && strings.ContainsAny(line, " :="), isSentence(line):
		return false
	case len(cells) == 1 && grid.IsYear(cells[0]):
		return false
	}
	return !grid.HasValues(cells)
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
func isSentence(line string) bool { return sentence().MatchString(line) }

// sentence is compiled when it is first needed, since most runs do not.
var sentence = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\p{Lu}[^,;|\t"]* [^,;|\t"]*(, \p{Ll}[^,;|\t]*)*, \p{Ll}[^,;|\t]* [^,;|\t]*$`)
})
