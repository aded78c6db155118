package timestamp

import (
	"fmt"
	"strings"
	"time"
	_ "time/tzdata" // so that zone names work where the system has none

	"github.com/evmap/evmap/pkg/internal/text/message"
)

// Zone returns the zone with an IANA name, or with a fixed offset such as +02:00.
func Zone(name string) (*time.Location, error) {
	s := scanner{rest: name, ok: true}
	if offset := s.signedOffset(); s.ok && s.rest == "" {
		return time.FixedZone(name, offset), nil
	}
	if zone, err := time.LoadLocation(name); err == nil && name != "Local" {
		return zone, nil
	}
	const advice = "use a name such as Europe/Berlin, or an offset such as +02:00"
	return nil, fmt.Errorf("%s is not a time zone; %s", message.Quote(name), advice)
}

// inZone returns the time at which clocks in zone show wall, which is given in
// UTC. Of two such times it is the earlier.
func inZone(wall time.Time, zone *time.Location) (time.Time, error) {
	if zone == time.UTC {
		return wall, nil
	}
	// Clocks are set back when the offset falls, so the offset before the change gives the earlier time.
	for _, near := range []time.Duration{-24 * time.Hour, 0, 24 * time.Hour} {
		_, offset := wall.Add(near).In(zone).Zone()
		t := wall.Add(-time.Duration(offset) * time.Second)
		if _, actual := t.In(zone).Zone(); actual == offset {
			return t, nil
		}
	}
	return wall, fmt.Errorf("does not exist in %s, where the clocks skipped it", zone)
}

// zoneMark is what a text says of its zone. An offset goes before an abbreviation.
type zoneMark struct {
	abbreviation string
	offset       int // in seconds
	hasOffset    bool
}

// anyZone reads an abbreviation, an offset, both or neither.
func (s *scanner) anyZone() (z zoneMark) {
	s.skip(" ")
	z.abbreviation = s.word()
	if s.atSign() {
		s.require(z.abbreviation == "" || isUTC(z.abbreviation))
		z.offset = s.signedOffset()
		z.hasOffset = true
	} else if z.abbreviation != "" {
		s.require(isUTC(z.abbreviation) || isAbbreviation(z.abbreviation))
	}
	return z
}

// signedOffset reads an offset such as +02:00, and returns it in seconds.
func (s *scanner) signedOffset() int {
	negative := s.take('-')
	s.require(negative || s.take('+'))
	hours := s.number(1, 2)
	var minutes, seconds int
	if s.hasField() {
		minutes = s.number(2, 2)
		if len(s.rest) > 1 && isDigit(s.rest[1]) && s.take(':') {
			seconds = s.number(2, 2)
		}
	}
	s.require(hours <= 23 && minutes <= 59 && seconds <= 59)
	offset := hours*3600 + minutes*60 + seconds
	if negative {
		return -offset
	}
	return offset
}

// isExplainedBy reports whether rest only names the zone again: in brackets as in mail, or after the offset as in Go.
func (z zoneMark) isExplainedBy(rest string) bool {
	name, spaced := strings.CutPrefix(rest, " ")
	inBrackets := strings.HasPrefix(name, "(") && strings.HasSuffix(name, ")")
	return spaced && (inBrackets || z.hasOffset && isAbbreviation(name))
}

// place returns the time at which clocks show wall, which is given in UTC.
func (z zoneMark) place(wall time.Time, zone *time.Location) (time.Time, error) {
	if !z.hasOffset && z.abbreviation == "" {
		return inZone(wall, zone)
	}
	offset, known := z.offset, z.hasOffset || isUTC(z.abbreviation)
	if !known {
		offset, known = offsetIn(zone, z.abbreviation, wall)
	}
	if !known {
		offset, known = americanOffset(z.abbreviation)
	}
	if !known {
		const reason = "has the zone %s, which could be several; give time the name of a zone that uses it"
		return wall, fmt.Errorf(reason, message.Quote(z.abbreviation))
	}
	return wall.Add(-time.Duration(offset) * time.Second), nil
}

// offsetIn returns what an abbreviation means in zone: when its clocks show wall, or else in another season.
func offsetIn(zone *time.Location, abbreviation string, wall time.Time) (int, bool) {
	if t, err := inZone(wall, zone); err == nil {
		wall = t
	}
	for _, months := range []int{0, -2, 2, -4, 4, -6, 6} {
		name, offset := wall.AddDate(0, months, 0).In(zone).Zone()
		if strings.EqualFold(name, abbreviation) {
			return offset, true
		}
	}
	return 0, false
}

// americanOffset returns the offset of the abbreviations that RFC 1123 allows besides those of UTC.
func americanOffset(abbreviation string) (int, bool) {
	switch name := strings.ToUpper(abbreviation); name {
	case "EST", "EDT", "CST", "CDT", "MST", "MDT", "PST", "PDT":
		hours := -5 - strings.IndexByte("ECMP", name[0])
		if name[1] == 'D' {
			hours++
		}
		return hours * 3600, true
	}
	return 0, false
}

func isUTC(abbreviation string) bool {
	switch strings.ToUpper(abbreviation) {
	case "Z", "UT", "UTC", "GMT":
		return true
	}
	return false
}

// isAbbreviation reports whether text could be the abbreviation of a zone.
func isAbbreviation(text string) bool {
	s := scanner{rest: text}
	return s.word() == text && len(text) >= 3 && len(text) <= 5
}
