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
	if offset, rest, ok := cutOffset(name); ok && rest == "" && (name[0] == '+' || name[0] == '-') {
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
		return inRange(wall)
	}
	// Clocks are set back when the offset falls, so the offset before the change gives the earlier time.
	for _, near := range []time.Duration{-24 * time.Hour, 0, 24 * time.Hour} {
		_, offset := wall.Add(near).In(zone).Zone()
		t := wall.Add(-time.Duration(offset) * time.Second)
		if _, actual := t.In(zone).Zone(); actual == offset {
			return inRange(t)
		}
	}
	return wall, fmt.Errorf("does not exist in %s, where the clocks skipped it", zone)
}

// namedOffset returns the offset, in seconds, of the zone names that RFC 1123 allows.
func namedOffset(name string) (int, bool) {
	name = strings.ToUpper(name)
	switch name {
	case "Z", "UT", "UTC", "GMT":
		return 0, true
	case "EST", "EDT", "CST", "CDT", "MST", "MDT", "PST", "PDT":
		hours := -5 - strings.IndexByte("ECMP", name[0])
		if name[1] == 'D' {
			hours++
		}
		return hours * 3600, true
	}
	return 0, false
}

// cutOffset reads a zone's name, an offset, or both, and returns the offset in seconds.
func cutOffset(text string) (offset int, rest string, found bool) {
	s := scanner{rest: text, ok: true}
	if name := s.word(); name != "" {
		offset, found = namedOffset(name)
		if !found {
			return 0, text, false
		}
	}
	sign := 1
	if s.take('-') {
		sign = -1
	} else if !s.take('+') {
		return offset, s.rest, found
	}
	hours := s.number(1, 2)
	minutes := 0
	if s.hasField() {
		minutes = s.number(2, 2)
	}
	if !s.ok || hours > 23 || minutes > 59 || offset != 0 {
		return 0, text, false
	}
	if s.rest == " UTC" { // as Go prints times
		s.rest = ""
	}
	return sign * (hours*3600 + minutes*60), s.rest, true
}
