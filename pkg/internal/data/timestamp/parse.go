package timestamp

import (
	"errors"
	"strings"
	"time"
)

var (
	errNotATime  = errors.New("is not a time in a known spelling; give a layout, as in time('%d %b %Y')")
	errAmbiguous = errors.New("could have the day or the month first; give a layout, " +
		"as in time('%d/%m/%Y') or time('%m/%d/%Y')")
	errEpoch = errors.New("is a number; give its unit as the layout if it counts from 1970, " +
		"as in time('s') or time('ms'), or else a layout such as time('%Y%m%d%H%M%S')")
	errShortYear = errors.New("has a year of two digits; in a layout, %y reads those as 1969 to 2068")
	errNoSuchDay = errors.New("is not a time that exists")
)

// Parse reads a time in any of the spellings that can only mean one thing. A
// time without an offset is in zone.
func Parse(text string, zone *time.Location) (time.Time, error) {
	s := scanner{rest: strings.TrimSpace(text), ok: true}
	var r reading
	var err error
	r.date, err = s.anyDate()
	if err != nil {
		return time.Time{}, err
	}
	s.skip("Tt:, ")
	if s.digitsAhead() > 0 {
		r.clock = s.anyClock()
	} else if s.atSign() {
		s.require(strings.Contains(s.rest, ":")) // in 2024-01-31-09, the last part is more likely the hour
	}
	r.zoneMark = s.anyZone()
	if r.year == yearFollows {
		s.skip(" ")
		r.year = s.number(4, 4)
		if r.zoneMark == (zoneMark{}) {
			r.zoneMark = s.anyZone()
		}
	}
	if !s.ok || s.rest != "" && !r.isExplainedBy(s.rest) {
		return time.Time{}, errNotATime
	}
	return r.instant(zone)
}

// reading is what a calendar and a clock show, and what the text says of their zone.
type reading struct {
	date
	clock
	zoneMark
}

// instant returns the time of the reading. It is in zone, unless it says otherwise.
func (r *reading) instant(zone *time.Location) (time.Time, error) {
	c, ok := r.on24Hours()
	if !ok {
		return time.Time{}, errNoSuchDay
	}
	isLeap := c.second == leapSecond
	if isLeap {
		c.second--
	}
	wall, err := wallTime(r.date, c)
	if err != nil {
		return wall, err
	}
	t, err := r.place(wall, zone)
	if err != nil {
		return t, err
	}
	if isLeap {
		return afterLeap(t)
	}
	return inRange(t)
}

// afterLeap returns the time of the leap second that follows t. As in POSIX, it is the first second of the next day.
func afterLeap(t time.Time) (time.Time, error) {
	t = t.Add(time.Second)
	if t.Unix()%(24*3600) != 0 {
		return t, errNoSuchDay
	}
	return inRange(t)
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
