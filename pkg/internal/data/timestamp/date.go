package timestamp

import (
	"strings"
	"time"
)

type date struct{ year, month, day int }

// yearFollows stands for a year that comes after the clock, as in Dec 04 04:47:44 2005.
const yearFollows = -1

func dateOf(t time.Time) date {
	year, month, day := t.Date()
	return date{year, int(month), day}
}

// anyDate tells the spelling of a date by how it begins, and reads it.
func (s *scanner) anyDate() (d date, err error) {
	word := s.word()
	if isWeekday(word) {
		s.skip(", ")
		word = s.word()
	}
	switch digits := s.digitsAhead(); {
	case word != "":
		d, err = s.afterMonth(word)
	case digits == 8 && (len(s.rest) == 8 || s.rest[8] == 'T'): // 20240131
		d = date{year: s.number(4, 4), month: s.number(2, 2), day: s.number(2, 2)}
	case digits > 0 && isCount(s.rest, digits):
		return d, errEpoch
	case digits == 4:
		d = s.yearFirst()
	default:
		d, err = s.dayFirst()
	}
	s.require(d.year == yearFollows || s.digitsAhead() == 0)
	if err == nil && !s.ok {
		err = errNotATime
	}
	return d, err
}

// isCount reports whether text, which begins with that many digits, is just a number.
func isCount(text string, digits int) bool {
	fraction := strings.TrimPrefix(text[digits:], ".")
	return countDigits(fraction) == len(fraction)
}

// afterMonth reads the rest of Jan 31, 2024, or stops at a clock.
func (s *scanner) afterMonth(name string) (d date, err error) {
	d.month = monthNamed(name)
	s.require(d.month > 0)
	s.skip(". ")
	d.day = s.number(1, 2)
	s.skip(", ")
	if s.atClock() {
		d.year = yearFollows
		return d, nil
	}
	d.year, err = s.finalYear()
	return d, err
}

// atClock reports whether an hour and its colon come next.
func (s *scanner) atClock() bool {
	digits := s.digitsAhead()
	return digits <= 2 && strings.HasPrefix(s.rest[digits:], ":")
}

// finalYear reads the year that ends a date.
func (s *scanner) finalYear() (int, error) {
	if s.ok && s.digitsAhead() == 2 && !s.atClock() {
		return 0, errShortYear
	}
	return s.number(4, 4), nil
}

// yearFirst reads 2024-01-31 or 2024 Jan 31, or ISO 8601's 2024-W05-3 or 2024-031.
func (s *scanner) yearFirst() (d date) {
	d.year = s.number(4, 4)
	marked := s.take('-')
	switch {
	case marked && s.take('W'):
		week := s.number(2, 2)
		s.take('-')
		return s.dayOfWeek(d.year, week, s.number(1, 1))
	case marked && s.digitsAhead() == 3:
		return s.dayOfYear(d.year, s.number(3, 3))
	}
	marked = s.skip("-/.") || marked
	if s.digitsAhead() > 0 {
		d.month = s.number(1, 2)
		s.require(marked && s.skip("-/."))
	} else {
		s.skip(" ")
		d.month = monthNamed(s.word())
		s.require(d.month > 0 && s.skip("-/. "))
	}
	d.day = s.number(1, 2)
	return d
}

// dayFirst reads 31 Jan 2024 or 31.01.2024, and refuses 01/02/2024.
func (s *scanner) dayFirst() (d date, err error) {
	d.day = s.number(1, 2)
	dotted := s.take('.')
	s.skip("-/ ")
	if s.digitsAhead() == 0 {
		d.month = monthNamed(s.word())
		s.skip("-/., ")
	} else {
		d.month = s.number(1, 2)
		if !dotted && s.ok {
			return d, errAmbiguous
		}
		s.skip(". ")
	}
	s.require(d.month > 0)
	d.year, err = s.finalYear()
	return d, err
}

// dayOfWeek returns a day of an ISO week, which must exist.
func (s *scanner) dayOfWeek(year, week, weekday int) date {
	s.require(weekday >= 1 && weekday <= 7)

	fourth := time.Date(year, time.January, 4, 0, 0, 0, 0, time.UTC) // is always in week 1
	sinceMonday := (int(fourth.Weekday()) + 6) % 7
	day := fourth.AddDate(0, 0, 7*(week-1)+(weekday-1)-sinceMonday)
	actualYear, actualWeek := day.ISOWeek()
	s.require(actualYear == year && actualWeek == week)
	return dateOf(day)
}

// dayOfYear returns the nth day of a year, which must exist.
func (s *scanner) dayOfYear(year, n int) date {
	day := time.Date(year, time.January, n, 0, 0, 0, 0, time.UTC)
	s.require(day.Year() == year)
	return dateOf(day)
}

func isWeekday(word string) bool {
	if word == "" {
		return false
	}
	for weekday := time.Sunday; weekday <= time.Saturday; weekday++ {
		if abbreviates(word, weekday.String()) {
			return true
		}
	}
	return false
}

// monthNamed returns the number of the month that word names or begins, or 0.
func monthNamed(word string) int {
	for month := time.January; month <= time.December; month++ {
		if abbreviates(word, month.String()) {
			return int(month)
		}
	}
	return 0
}

func abbreviates(word, name string) bool {
	return len(word) >= 3 && len(word) <= len(name) && strings.EqualFold(word, name[:len(word)])
}
