package javatime

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/evmap/evmap/pkg/internal/data/timestamp"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// reader gathers the fields of a time. Once it has failed, what it reads does not matter.
type reader struct {
	rest   string
	failed bool

	year, month, day, yearDay         int
	hour, minute, second, nanoseconds int
	isHalfDay                         bool // the hour is on a clock of twelve
	isAfternoon                       bool
	zone                              *time.Location
}

// Parse reads a time. One without an offset is in zone. As in Java, what the pattern lacks is that of
// 1970-01-01 00:00, and text after the pattern's end is ignored. Unlike Java, it takes no 30 February.
func (p Pattern) Parse(text string, zone *time.Location) (time.Time, error) {
	r := reader{rest: text, year: 1970, month: 1, day: 1, zone: zone}
	for i, field := range p.parts {
		abuts := i+1 < len(p.parts) && p.parts[i+1].isNumber()
		if field.isNumber() {
			r.number(field, abuts)
		} else {
			r.word(field)
		}
	}
	if r.failed {
		return time.Time{}, fmt.Errorf("does not fit the date pattern %s", message.Quote(p.text))
	}
	wall, exists := r.wallClock()
	if !exists {
		return time.Time{}, fmt.Errorf("is no time that exists, by the date pattern %s", message.Quote(p.text))
	}
	if r.zone == time.UTC {
		return wall, nil
	}
	return timestamp.Parse(wall.Format("2006-01-02T15:04:05.999999999"), r.zone)
}

// number reads a field in digits. Only where another abuts does the pattern say how many there are.
func (r *reader) number(field part, abuts bool) {
	length := len(r.rest) - len(strings.TrimLeft(r.rest, "0123456789"))
	if abuts {
		r.failed = r.failed || length < field.count
		length = min(length, field.count)
	}
	digits := r.rest[:length]
	r.rest = r.rest[length:]
	n, err := strconv.Atoi(digits)
	if err != nil || length > 9 {
		r.failed = true
		return
	}
	switch field.letter {
	case 'y', 'Y':
		r.year = n
		if field.count <= 2 && length == 2 {
			r.year = fullYear(n)
		}
	case 'M', 'L':
		r.month = n
	case 'd':
		r.day = n
	case 'D':
		r.yearDay = cmp.Or(n, -1) // since 0 stands for none
	default:
		r.clockField(field.letter, n, length)
	}
}

// fullYear puts two digits between 1969 and 2068, as %y does. Java's century moves with the clock.
func fullYear(n int) int {
	if n < 69 {
		return 2000 + n
	}
	return 1900 + n
}

func (r *reader) clockField(letter byte, n, digits int) {
	switch letter {
	case 'H', 'k', 'K', 'h':
		r.hour = n
		r.isHalfDay = letter == 'K' || letter == 'h'
		if letter == 'k' && n == 24 || letter == 'h' && n == 12 {
			r.hour = 0
		}
	case 'm':
		r.minute = n
	case 's':
		r.second = n
	case 'S':
		r.nanoseconds = min(n, 1000) * int(time.Millisecond)
	case fraction:
		r.nanoseconds = n
		for range 9 - digits {
			r.nanoseconds *= 10
		}
	}
}

func (r *reader) word(field part) {
	found := true
	switch field.letter {
	case 0:
		r.rest, found = strings.CutPrefix(r.rest, field.literal)
	case 'G':
		found = r.accept("AD")
	case 'M', 'L':
		r.month = 1 + r.name(12, func(i int) string { return time.Month(i + 1).String() })
	case 'E':
		r.name(7, func(i int) string { return time.Weekday(i).String() })
	case 'a':
		r.isAfternoon = r.accept("PM")
		found = r.isAfternoon || r.accept("AM")
	default:
		r.zone, r.rest, found = cutZone(r.rest)
	}
	r.failed = r.failed || !found
}

// accept passes a word in any case, if it comes next.
func (r *reader) accept(word string) bool {
	found := len(r.rest) >= len(word) && strings.EqualFold(r.rest[:len(word)], word)
	if found {
		r.rest = r.rest[len(word):]
	}
	return found
}

// name reads one of count names, in full or as its first three letters, and returns its index.
func (r *reader) name(count int, nameOf func(int) string) int {
	for i := range count {
		if r.accept(nameOf(i)) || r.accept(nameOf(i)[:3]) {
			return i
		}
	}
	r.failed = true
	return 0
}

// wallClock returns the fields as a time in UTC, and whether each of them is within its range.
func (r *reader) wallClock() (time.Time, bool) {
	hour := r.hour
	if r.isHalfDay && r.isAfternoon {
		hour += 12
	}
	t := time.Date(r.year, time.Month(r.month), r.day, hour, r.minute, r.second, r.nanoseconds, time.UTC)
	dateExists := r.year >= 1 && r.year <= 9999 && int(t.Month()) == r.month && t.Day() == r.day
	clockExists := hour < 24 && r.minute < 60 && r.second < 60 && r.nanoseconds < int(time.Second)
	if r.yearDay != 0 {
		t = t.AddDate(0, 0, r.yearDay-t.YearDay())
	}
	return t, dateExists && clockExists && t.Year() == r.year
}
