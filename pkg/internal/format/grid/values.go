package grid

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// HasValues reports whether some of the cells are values, and not names. Years,
// and numbers or dates that come in a series, name the columns of many a table.
func HasValues(cells []string) bool {
	p := patterns()
	dates := 0
	for i, cell := range cells {
		cell = strings.TrimSpace(cell)
		switch {
		case p.date.MatchString(cell) && i > 0:
			dates++
		case p.number.MatchString(cell):
			if !IsYear(cell) && !isInSeries(cells, i) {
				return true
			}
		case p.date.MatchString(cell), p.value.MatchString(cell):
			return true
		}
	}
	return dates == 1
}

// IsYear reports whether a cell is a number that may well be a year.
func IsYear(cell string) bool {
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

type looks struct{ number, date, value *regexp.Regexp }

// patterns are compiled when they are first needed, since most runs need none.
var patterns = sync.OnceValue(func() looks {
	const clock, address, mail, nested = `\d:\d\d:\d\d`, `://|\b\d+\.\d+\.\d+\.\d+\b`, `^\S+@\S+\.\w+$`, `\{"`
	return looks{
		number: regexp.MustCompile(`^[-+]?[$€£]?\d[\d.,]*([eE][-+]?\d+|%)?$`),
		date:   regexp.MustCompile(`^\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}$`),
		value:  regexp.MustCompile(strings.Join([]string{clock, address, mail, nested}, "|")),
	}
})
