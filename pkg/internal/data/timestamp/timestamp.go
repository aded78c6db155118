// Package timestamp reads and writes points in time. Nothing in it depends on
// the machine's time zone.
package timestamp

import (
	"errors"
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
	return nil, fmt.Errorf("%s is not a time zone; use a name such as Europe/Berlin, or an offset such as +02:00", message.Quote(name))
}

// Append appends t as RFC 3339 in UTC, without trailing zeros.
func Append(dst []byte, t time.Time) []byte { return t.UTC().AppendFormat(dst, time.RFC3339Nano) }

var errOutOfRange = errors.New("is not a time between the years 0 and 9999")

func inRange(t time.Time) (time.Time, error) {
	const first, last = -62167219200, 253402300799
	if t.Unix() < first || t.Unix() > last {
		return t, errOutOfRange
	}
	return t, nil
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
	switch name = strings.ToUpper(name); name {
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
