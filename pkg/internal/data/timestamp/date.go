package timestamp

import (
	"strings"
	"time"
)

type date struct{ year, month, day int }

func dateOf(t time.Time) date {
	year, month, day := t.Date()
	return date{year, int(month), day}
}

// date tells the spelling of a date by how it begins, and reads it.
func (s *scanner) date() (d date, err error) {
	word := s.word()
	if isWeekday(word) {
		s.skip(", ")
		word = s.word()
	}
	switch digits := s.digitsAhead(); {
	case word != "":
		d = s.afterMonth(word)
	case digits == 8 && (len(s.rest) == 8 || s.rest[8] == 'T'): // 20240131
		d = date{year: s.number(4, 4), month: s.number(2, 2), day: s.number(2, 2)}
	case digits > 0 && isCount(s.rest, digits):
		return d, errEpoch
	case digits == 4:
		d = s.yearFirst()
	default:
		d, err = s.dayFirst()
	}
	if err == nil && (!s.ok || s.digitsAhead() > 0) {
		err = errNotATime
	}
	return d, err
}

// isCount reports whether text, which begins with that many digits, is just a number.
func isCount(text string, digits int) bool {
	fraction := strings.TrimPrefix(text[digits:], ".")
	return countDigits(fraction) == len(fraction)
}

// afterMonth reads the rest of Jan 31, 2024.
func (s *scanner) afterMonth(name string) (d date) {
	d.month = monthNamed(name)
	s.require(d.month > 0)
	s.skip(". ")
	d.day = s.number(1, 2)
	s.skip(", ")
	d.year = s.number(4, 4)
	return d
}

// yearFirst reads 2024-01-31, or ISO 8601's 2024-W05-3 or 2024-031.
func (s *scanner) yearFirst() (d date) {
	d.year = s.number(4, 4)
	if s.take('-') {
		if s.take('W') {
			return s.weekDate(d.year)
		}
		if s.digitsAhead() == 3 {
			return s.ordinalDate(d.year)
		}
		s.skip("-/.")
	} else {
		s.require(s.skip("-/."))
	}
	d.month = s.number(1, 2)
	s.require(s.skip("-/."))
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
	d.year = s.number(4, 4)
	return d, nil
}

// weekDate reads the week and its day.
func (s *scanner) weekDate(year int) date {
	week := s.number(2, 2)
	s.take('-')
	weekday := s.number(1, 1)
	s.require(weekday >= 1 && weekday <= 7)

	fourth := time.Date(year, time.January, 4, 0, 0, 0, 0, time.UTC) // is always in week 1
	sinceMonday := (int(fourth.Weekday()) + 6) % 7
	day := fourth.AddDate(0, 0, 7*(week-1)+(weekday-1)-sinceMonday)
	actualYear, actualWeek := day.ISOWeek()
	s.require(actualYear == year && actualWeek == week)
	return dateOf(day)
}

// ordinalDate reads the day of the year.
func (s *scanner) ordinalDate(year int) date {
	day := time.Date(year, time.January, s.number(3, 3), 0, 0, 0, 0, time.UTC)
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
