package xlsx

import (
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format/logical"
)

// A date is stored as a serial: the days since an epoch, with the time of day as their fraction.
// Excel shows no more than milliseconds, and what is finer is the noise of floating point.
const millisPerDay = 24 * 60 * 60 * 1000

// epoch is the day of serial 0, in days since 1970.
type epoch int64

const (
	epoch1900 epoch = -25569 // 1899-12-30, which is right from March 1900 on
	epoch1904 epoch = -24107

	// leapDay is the serial of 1900-02-29, which Excel takes for a day.
	leapDay = 60
)

const (
	dateLayout  = "2006-01-02"
	clockLayout = "15:04:05.999"
	localLayout = dateLayout + "T" + clockLayout
)

// dateValue returns a serial as text. A part that its format hides is kept, unless it is zero.
// It reports false for a number that is no date.
func (e epoch) dateValue(a *value.Arena, serial float64, m meaning) (value.Value, bool) {
	const lastDay = 2958465 // 9999-12-31
	if math.Abs(serial) > lastDay+1 {
		return value.Value{}, false
	}
	millis := int64(math.Round(serial * millisPerDay))
	text := a.Keep(e.appendSerial(a.Buffer(), millis, m))
	return value.New(value.String, text, value.Dated|value.JSONSafe|value.CSVSafe), text != ""
}

func (e epoch) appendSerial(dst []byte, millis int64, m meaning) []byte {
	hasNoDay := millis >= 0 && millis < millisPerDay && (m == timeOfDay || e == epoch1900)
	switch {
	case hasNoDay && m == date && millis == 0: // as a formula gives for an empty cell
		return dst
	case m == duration, hasNoDay, m == timeOfDay && millis < 0:
		return appendDuration(dst, millis)
	}
	dst = e.appendDate(dst, millis)
	if len(dst) == 0 || m == date && millis%millisPerDay == 0 {
		return dst
	}
	dst = append(dst, 'T')
	dst = appendDuration(dst, (millis%millisPerDay+millisPerDay)%millisPerDay)
	if m == instant {
		dst = append(dst, 'Z')
	}
	return dst
}

// appendDate appends nothing for a year that has no four digits.
func (e epoch) appendDate(dst []byte, millis int64) []byte {
	if e == epoch1900 && millis > 0 {
		switch day := millis / millisPerDay; {
		case day == leapDay:
			return append(dst, "1900-02-29"...)
		case day < leapDay:
			millis += millisPerDay
		}
	}
	const day = 24 * time.Hour
	midnight := time.UnixMilli(int64(e)*millisPerDay + millis).UTC().Truncate(day)
	if year := midnight.Year(); year < 1 || year > 9999 {
		return dst
	}
	return logical.AppendDate(dst, midnight)
}

// appendDuration appends hours, of which there may be any number, minutes and seconds.
func appendDuration(dst []byte, millis int64) []byte {
	return logical.AppendTimeOfDay(dst, millis, time.Millisecond)
}

// isoValue returns a date that a strict file spells out, in the form that a serial gets.
func isoValue(a *value.Arena, text string, m meaning) value.Value {
	layout := localLayout
	switch {
	case !strings.Contains(text, "-"):
		layout = clockLayout
	case !strings.Contains(text, "T"):
		layout = dateLayout
	case strings.HasSuffix(text, "Z") && m != date:
		layout += "Z"
	}
	t, err := time.Parse(strings.TrimSuffix(layout, "Z"), strings.TrimSuffix(text, "Z"))
	if err != nil {
		return value.NewString(text)
	}
	t = t.Round(time.Millisecond)
	switch {
	case m == timeOfDay && t.Year() < 1900: // the day is only that of serial 0
		layout = clockLayout
	case m == date && layout == localLayout && t.UnixMilli()%millisPerDay == 0:
		layout = dateLayout
	}
	return value.NewString(a.Keep(t.AppendFormat(a.Buffer(), layout))).With(value.Dated)
}

// serialOf returns the milliseconds since serial 0 of a date, a time or a duration, and which it is.
// It reports false unless a cell that has them is read back as the same.
func serialOf(text string) (millis int64, m meaning, ok bool) {
	day, clock, hasBoth := strings.Cut(strings.Replace(text, " ", "T", 1), "T")
	if !hasBoth && strings.Contains(text, ":") {
		millis, ok = parseDuration(text)
		if millis < millisPerDay {
			return millis, timeOfDay, ok
		}
		return millis, duration, ok
	}
	t, err := time.Parse(dateLayout, day)
	start := t.UnixMilli() - int64(epoch1900)*millisPerDay
	if err != nil || start <= leapDay*millisPerDay { // programs differ on the days before that
		return 0, 0, false
	}
	if !hasBoth {
		return start, date, true
	}
	m = localTime
	if strings.HasSuffix(clock, "Z") {
		m = instant
	}
	millis, ok = parseDuration(strings.TrimSuffix(clock, "Z"))
	return start + millis, m, ok && millis < millisPerDay
}

// parseDuration reads what appendDuration writes for one that is not negative, also with more zeros at its end.
func parseDuration(text string) (millis int64, ok bool) {
	hours, rest, _ := strings.Cut(text, ":")
	h, err := strconv.ParseUint(hours, 10, 24)
	if err != nil || len(hours) < 2 {
		return 0, false
	}
	t, err := time.Parse("04:05", rest) // which takes a fraction too
	const longest = len("00:00.000000000")
	isExact := t.Nanosecond()%int(time.Millisecond) == 0 && len(rest) <= longest
	seconds := int64(h)*3600 + int64(t.Minute()*60+t.Second())
	return seconds*1000 + int64(t.Nanosecond())/int64(time.Millisecond), err == nil && isExact
}
