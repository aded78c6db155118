package timestamp

import (
	"errors"
	"strings"
	"time"
)

var (
	errNotATime  = errors.New("is not a time in a known spelling; give a layout, as in time('%d %b %Y')")
	errAmbiguous = errors.New("could have the day or the month first; give a layout, as in time('%d/%m/%Y')")
	errEpoch     = errors.New("is a number; give its unit as the layout, as in time('s') or time('ms')")
	errNoSuchDay = errors.New("is not a time that exists")
)

// Parse reads a time in any of the spellings that can only mean one thing. A
// time without an offset is in zone.
func Parse(text string, zone *time.Location) (time.Time, error) {
	s := scanner{rest: strings.TrimSpace(text), ok: true}
	year, month, day, err := s.date()
	if err != nil {
		return time.Time{}, err
	}
	var hour, minute, second, nanos int
	if s.skip("Tt:, "); s.rest != "" && s.rest[0]-'0' <= 9 {
		hour, minute, second, nanos = s.clock()
	}
	s.skip(" ")
	offset, rest, hasOffset := cutOffset(s.rest)
	if !s.ok || rest != "" && !strings.HasPrefix(rest, " (") { // mail and JavaScript add the zone's name in brackets
		return time.Time{}, errNotATime
	}
	endOfDay := hour == 24 && minute+second+nanos == 0
	if endOfDay {
		hour = 0
	}
	wall := time.Date(year, time.Month(month), day, hour, minute, second, nanos, time.UTC)
	if _, m, d := wall.Date(); int(m) != month || d != day || minute > 59 || second > 59 {
		return time.Time{}, errNoSuchDay
	}
	if endOfDay {
		wall = wall.AddDate(0, 0, 1)
	}
	if hasOffset {
		return inRange(wall.Add(-time.Duration(offset) * time.Second))
	}
	return inZone(wall, zone)
}

// scanner reads the fields of a time. After a failure it goes on with zeros.
type scanner struct {
	rest string
	ok   bool
}

func (s *scanner) skip(chars string) bool {
	length := len(s.rest)
	for s.rest != "" && strings.IndexByte(chars, s.rest[0]) >= 0 {
		s.rest = s.rest[1:]
	}
	return len(s.rest) < length
}

func (s *scanner) take(c byte) bool {
	found := s.rest != "" && s.rest[0] == c
	if found {
		s.rest = s.rest[1:]
	}
	return found
}

// digitsAhead returns how many digits come next.
func (s *scanner) digitsAhead() int {
	n := 0
	for n < len(s.rest) && s.rest[n]-'0' <= 9 {
		n++
	}
	return n
}

// number reads at least fewest digits, and up to most.
func (s *scanner) number(fewest, most int) int {
	length, n := min(s.digitsAhead(), most), 0
	for i := range length {
		n = n*10 + int(s.rest[i]-'0')
	}
	s.rest, s.ok = s.rest[length:], s.ok && length >= fewest
	return n
}

func (s *scanner) word() string {
	n := 0
	for n < len(s.rest) && s.rest[n]|0x20-'a' < 26 {
		n++
	}
	word := s.rest[:n]
	s.rest = s.rest[n:]
	return word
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

func (s *scanner) date() (year, month, day int, err error) {
	word := s.word()
	for weekday := time.Sunday; weekday <= time.Saturday && word != ""; weekday++ {
		if abbreviates(word, weekday.String()) {
			s.skip(", ")
			word = s.word()
			break
		}
	}
	switch digits := s.digitsAhead(); {
	case word != "": // Jan 31, 2024
		month = monthNamed(word)
		s.skip(". ")
		day = s.number(1, 2)
		s.skip(", ")
		year, s.ok = s.number(4, 4), s.ok && month > 0
	case digits == 8 && (len(s.rest) == 8 || s.rest[8] == 'T'): // 20240131
		year, month, day = s.number(4, 4), s.number(2, 2), s.number(2, 2)
	case digits > 0 && !strings.HasPrefix(s.rest[digits:], "-") && strings.Trim(s.rest, "0123456789.") == "" && strings.Count(s.rest, ".") < 2:
		return 0, 0, 0, errEpoch
	case digits == 4 && strings.HasPrefix(s.rest[4:], "-W"), digits == 4 && (&scanner{rest: s.rest[min(5, len(s.rest)):]}).digitsAhead() == 3:
		year, month, day = s.countedDate()
	case digits == 4: // 2024-01-31
		year = s.number(4, 4)
		s.ok = s.skip("-/.")
		month = s.number(1, 2)
		s.ok = s.skip("-/.") && s.ok
		day = s.number(1, 2)
	default:
		day = s.number(1, 2)
		dotted := s.take('.')
		s.skip("-/ ")
		if s.digitsAhead() == 0 { // 31 Jan 2024
			month = monthNamed(s.word())
			s.skip("-/., ")
		} else if month = s.number(1, 2); !dotted && s.ok { // 01/02/2024
			return 0, 0, 0, errAmbiguous
		} else { // 31.01.2024
			s.skip(". ")
		}
		year, s.ok = s.number(4, 4), s.ok && month > 0
	}
	if !s.ok || s.digitsAhead() > 0 {
		return 0, 0, 0, errNotATime
	}
	return year, month, day, nil
}

// countedDate reads ISO 8601's 2024-031 or 2024-W05-3.
func (s *scanner) countedDate() (year, month, day int) {
	year = s.number(4, 4)
	s.ok = s.take('-')
	var date time.Time
	if s.take('W') {
		week := s.number(2, 2)
		s.take('-')
		weekday := s.number(1, 1)
		fourth := time.Date(year, time.January, 4, 0, 0, 0, 0, time.UTC) // is always in week 1
		date = fourth.AddDate(0, 0, 7*(week-1)+weekday-1-(int(fourth.Weekday())+6)%7)
		y, w := date.ISOWeek()
		s.ok = s.ok && y == year && w == week && weekday >= 1 && weekday <= 7
	} else {
		date = time.Date(year, time.January, s.number(3, 3), 0, 0, 0, 0, time.UTC)
		s.ok = s.ok && date.Year() == year
	}
	return date.Year(), int(date.Month()), date.Day()
}

func (s *scanner) clock() (hour, minute, second, nanos int) {
	hour = s.number(1, 2)
	if s.take(':') || s.digitsAhead() > 0 {
		minute = s.number(2, 2)
		if s.take(':') || s.digitsAhead() > 0 {
			second = s.number(2, 2)
			if s.take('.') || s.take(',') {
				places := min(s.digitsAhead(), 9)
				for nanos = s.number(1, 9); places < 9; places++ {
					nanos *= 10
				}
				s.skip("0")
			}
		}
	}
	s.skip(" ")
	if len(s.rest) >= 2 && s.rest[1]|0x20 == 'm' && (s.rest[0]|0x20 == 'a' || s.rest[0]|0x20 == 'p') {
		s.ok = s.ok && hour >= 1 && hour <= 12
		if hour %= 12; s.rest[0]|0x20 == 'p' {
			hour += 12
		}
		s.rest = s.rest[2:]
	}
	return hour, minute, second, nanos
}

// cutOffset reads a zone's name, an offset, or both, and returns the offset in seconds.
func cutOffset(text string) (offset int, rest string, found bool) {
	s := scanner{rest: text, ok: true}
	if name := s.word(); name != "" {
		if offset, found = namedOffset(name); !found {
			return 0, text, false
		}
	}
	if negative := s.take('-'); negative || s.take('+') {
		hours, minutes := s.number(1, 2), 0
		if s.take(':') || s.digitsAhead() > 0 {
			minutes = s.number(2, 2)
		}
		if !s.ok || hours > 23 || minutes > 59 || offset != 0 {
			return 0, text, false
		}
		if offset, found = hours*3600+minutes*60, true; negative {
			offset = -offset
		}
		if s.rest == " UTC" { // as Go prints times
			s.rest = ""
		}
	}
	return offset, s.rest, found
}
