// Package timestamp reads and writes points in time. Nothing in it depends on
// the machine's time zone.
package timestamp

import (
	"errors"
	"time"
)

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
