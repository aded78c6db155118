package timestamp

import (
	"strings"
	"time"
)

// fields is what the directives of a layout have read. timefmt cannot do the reading: it takes a year of any length,
// carries a day that does not exist into the next month, and loses the offset of a zone's abbreviation.
type fields struct {
	scanner
	reading
	century, yearDay int
	week             int
	weekday          int // from 1 for Monday to 7, or 0 if none was read
	unix             time.Time
	shortYear        bool // two digits stand where four are needed
}

func (f *fields) read(p part) {
	switch p.letter {
	case 'Y', 'G', 'y', 'g', 'C':
		f.readYear(p)
	case 'm', 'B', 'b', 'h', 'd', 'e', 'j':
		f.readDay(p)
	case 'A', 'a', 'w', 'u', 'V', 'U', 'W':
		f.readWeek(p)
	case 'H', 'k', 'I', 'l', 'P', 'p', 'M', 'S', 'f':
		f.readClock(p)
	case 'Z', 'z':
		f.readZone(p)
	case 's':
		f.readUnix()
	case 't', 'n':
		f.require(f.skip(" \t\n\v\f\r"))
	case '%':
		f.require(f.take('%'))
	default:
		rest, found := strings.CutPrefix(f.rest, p.text)
		f.rest = rest
		f.require(found)
	}
}

// padded reads a number from least to most that has up to width digits.
func (f *fields) padded(p part, width, least, most int) int {
	if f.take(' ') {
		width--
	}
	fewest := 1
	if p.packed && p.text[1] != '-' {
		fewest = width
	}
	n := f.number(fewest, width)
	f.require(n >= least && n <= most)
	return n
}

func (f *fields) readYear(p part) {
	switch p.letter {
	case 'Y', 'G':
		f.shortYear = f.ok && f.digitsAhead() == 2
		f.year = f.number(4, 4)
	case 'y', 'g':
		const firstYear = 1969 // as in POSIX
		f.year = 1900 + f.number(2, 2)
		if f.year < firstYear {
			f.year += 100
		}
	default:
		f.century = f.number(2, 2)
	}
}

func (f *fields) readDay(p part) {
	switch p.letter {
	case 'm':
		f.month = f.padded(p, 2, 1, 12)
	case 'd', 'e':
		f.day = f.padded(p, 2, 1, 31)
	case 'j':
		f.yearDay = f.padded(p, 3, 1, 366)
	default:
		f.month = f.name(12, func(month int) string { return time.Month(month).String() })
	}
}

func (f *fields) readWeek(p part) {
	switch p.letter {
	case 'A', 'a':
		f.weekday = f.name(7, func(day int) string { return time.Weekday(day % 7).String() })
	case 'u':
		f.weekday = f.padded(p, 1, 1, 7)
	case 'w':
		f.weekday = (f.padded(p, 1, 0, 6)+6)%7 + 1
	default:
		f.week = f.padded(p, 2, 0, 53)
	}
}

// name reads one of count names, whole or by its first three letters, and returns its number, from 1.
func (f *fields) name(count int, nameOf func(int) string) int {
	for n := 1; n <= count; n++ {
		name := nameOf(n)
		if f.takeFolded(name) || f.takeFolded(name[:3]) {
			return n
		}
	}
	f.ok = false
	return 0
}

func (f *fields) readClock(p part) {
	switch p.letter {
	case 'H', 'k':
		f.hour = f.padded(p, 2, 0, 23)
	case 'I', 'l':
		f.hour = f.padded(p, 2, 1, 12)
	case 'M':
		f.minute = f.padded(p, 2, 0, 59)
	case 'S':
		f.second = f.padded(p, 2, 0, leapSecond)
	case 'f':
		f.readFraction(p.places())
	default:
		f.half = f.halfOfDay()
		f.require(f.half != wholeDay)
	}
}

// readFraction reads that many decimal places, or any number of them for 0.
func (f *fields) readFraction(places int) {
	if places == 0 {
		f.nanos = f.fraction(nanoPlaces)
		return
	}
	f.nanos = f.number(places, places)
	for range nanoPlaces - places {
		f.nanos *= 10
	}
}

func (f *fields) readZone(p part) {
	switch {
	case f.atSign():
		f.offset = f.signedOffset()
		f.hasOffset = true
	case p.letter == 'z':
		f.require(f.take('Z'))
		f.hasOffset = true
	default:
		f.abbreviation = f.word()
		f.require(f.abbreviation != "")
	}
}

func (f *fields) readUnix() {
	const mostDigits = 12 // enough for the year 9999
	negative := f.take('-')
	seconds := int64(0)
	f.require(f.digitsAhead() > 0 && f.digitsAhead() <= mostDigits)
	for range f.digitsAhead() {
		seconds = seconds*10 + int64(f.number(1, 1))
	}
	if negative {
		seconds = -seconds
	}
	f.unix = time.Unix(seconds, 0)
}

// settleDate works out the date from whichever way the layout gives it, and reports whether it exists.
func (f *fields) settleDate(l Layout) bool {
	if l.has("C") {
		f.year = f.century*100 + f.year%100
	}
	switch {
	case l.has("de"):
	case l.has("j"):
		f.date = f.dayOfYear(f.year, f.yearDay)
	case l.has("Gg"):
		f.date = f.dayOfWeek(f.year, f.week, max(f.weekday, 1))
	case l.has("U"):
		f.date = f.dayOfCountedWeek(time.Sunday)
	case l.has("W"):
		f.date = f.dayOfCountedWeek(time.Monday)
	}
	return f.ok
}

// dayOfCountedWeek returns the date where week 1 begins on the year's first day of that name.
func (f *fields) dayOfCountedWeek(first time.Weekday) date {
	newYear := time.Date(f.year, time.January, 1, 0, 0, 0, 0, time.UTC)
	weekOne := 1 + int(first+7-newYear.Weekday())%7
	weekStart := weekOne + 7*(f.week-1)
	if f.weekday == 0 {
		return dateOf(newYear.AddDate(0, 0, weekStart-1))
	}
	return f.dayOfYear(f.year, weekStart+(f.weekday-int(first))%7)
}
