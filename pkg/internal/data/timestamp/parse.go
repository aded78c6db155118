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
	d, err := s.date()
	if err != nil {
		return time.Time{}, err
	}
	var c clock
	s.skip("Tt:, ")
	if s.rest != "" && isDigit(s.rest[0]) {
		c = s.clock()
	}
	s.skip(" ")
	offset, rest, hasOffset := cutOffset(s.rest)
	if !s.ok || rest != "" && !strings.HasPrefix(rest, " (") { // mail and JavaScript add the zone's name in brackets
		return time.Time{}, errNotATime
	}
	wall, err := wallTime(d, c)
	if err != nil {
		return time.Time{}, err
	}
	if hasOffset {
		return inRange(wall.Add(-time.Duration(offset) * time.Second))
	}
	return inZone(wall, zone)
}

// wallTime returns what a calendar and a clock show, as a time in UTC.
func wallTime(d date, c clock) (time.Time, error) {
	endOfDay := c == clock{hour: 24}
	if endOfDay {
		c.hour = 0
	}
	wall := time.Date(d.year, time.Month(d.month), d.day, c.hour, c.minute, c.second, c.nanos, time.UTC)
	if dateOf(wall) != d || c.minute > 59 || c.second > 59 {
		return time.Time{}, errNoSuchDay
	}
	if endOfDay {
		wall = wall.AddDate(0, 0, 1)
	}
	return wall, nil
}

type clock struct{ hour, minute, second, nanos int }

func (s *scanner) clock() (c clock) {
	c.hour = s.number(1, 2)
	if s.hasField() {
		c.minute = s.number(2, 2)
		if s.hasField() {
			c.second = s.number(2, 2)
			if s.take('.') || s.take(',') {
				c.nanos = s.fraction(9)
				s.skip("0")
			}
		}
	}
	s.skip(" ")
	c.hour = s.halfOfDay(c.hour)
	return c
}

// halfOfDay reads am or pm, if that comes, and returns hour as one of 24.
func (s *scanner) halfOfDay(hour int) int {
	const lowerCase = 0x20
	if len(s.rest) < 2 || s.rest[1]|lowerCase != 'm' {
		return hour
	}
	half := s.rest[0] | lowerCase
	if half != 'a' && half != 'p' {
		return hour
	}
	s.rest = s.rest[2:]
	s.require(hour >= 1 && hour <= 12)
	if half == 'p' {
		return hour%12 + 12
	}
	return hour % 12
}
