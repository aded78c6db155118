package typed

import (
	"math"
	"strings"
	"time"

	"github.com/evmap/evmap/pkg/internal/format"
)

// Clock is how a date or a time is kept as a whole number: of days, or else of units since midnight or 1970.
type Clock struct {
	Calendar format.Calendar
	Unit     time.Duration // at most a second
}

// Parse reads text that is spelt as the calendar's columns give it. An instant is in UTC.
func (c Clock) Parse(text string) (time.Time, bool) {
	const longestFraction = len(".999999999")
	layout := [...]string{
		format.Date:      time.DateOnly,
		format.TimeOfDay: time.TimeOnly,
		format.LocalTime: "2006-01-02T15:04:05",
		format.Instant:   time.RFC3339,
	}[c.Calendar]
	digits, isUTC := strings.CutSuffix(text, "Z")
	// The library drops digits past nanoseconds, and takes a short hour and a decimal comma.
	seconds, _, _ := strings.Cut(digits, ".")
	isStrict := len(seconds) == len(strings.TrimSuffix(layout, "Z07:00")) && len(digits) <= len(seconds)+longestFraction
	if !isStrict || isUTC != (c.Calendar == format.Instant) {
		return time.Time{}, false
	}
	t, err := time.Parse(layout, text)
	return t, err == nil
}

// Count returns the number that stands for t, if there is one of 64 bits that is exact.
func (c Clock) Count(t time.Time) (int64, bool) {
	const day = 24 * 60 * 60
	seconds := t.Unix()
	switch c.Calendar {
	case format.Date:
		return seconds / day, seconds%day == 0 && t.Nanosecond() == 0
	case format.TimeOfDay:
		seconds = (seconds%day + day) % day
	}
	perSecond := int64(time.Second / c.Unit)
	fraction := time.Duration(t.Nanosecond())
	if fraction%c.Unit != 0 {
		return 0, false
	}
	units := int64(fraction / c.Unit)
	if seconds < 0 && units > 0 { // so that the earliest second does not overflow before its fraction is added
		seconds++
		units -= perSecond
	}
	if seconds > math.MaxInt64/perSecond || seconds < math.MinInt64/perSecond {
		return 0, false
	}
	count := seconds*perSecond + units
	return count, seconds == 0 || (count < 0) == (seconds < 0)
}

// Read is Parse and then Count.
func (c Clock) Read(text string) (int64, bool) {
	t, ok := c.Parse(text)
	if !ok {
		return 0, false
	}
	return c.Count(t)
}
