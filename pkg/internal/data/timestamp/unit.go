package timestamp

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/evmap/evmap/pkg/internal/data/number"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// Unit is a length of time: some months, some days, or else a fixed duration.
type Unit struct {
	name     string
	months   int
	days     int
	duration time.Duration
}

func calendarUnits() []Unit {
	return []Unit{
		{name: "year", months: 12},
		{name: "quarter", months: 3},
		{name: "month", months: 1},
		{name: "week", days: 7},
		{name: "day", days: 1},
		{name: "hour", duration: time.Hour},
		{name: "minute", duration: time.Minute},
		{name: "second", duration: time.Second},
		{name: "ms", duration: time.Millisecond},
		{name: "us", duration: time.Microsecond},
		{name: "ns", duration: time.Nanosecond},
	}
}

// UnitNamed returns the unit with a name, which may be in the plural. With an error it returns seconds.
func UnitNamed(name string) (Unit, error) {
	wanted := strings.ToLower(name)
	if wanted == "s" {
		wanted = "second"
	}
	var names []string
	for _, u := range calendarUnits() {
		if wanted == u.name || wanted == u.name+"s" {
			return u, nil
		}
		names = append(names, u.name)
	}
	err := fmt.Errorf("there is no unit of time %s%s", message.Quote(name), message.HintOrList(name, names))
	return Unit{duration: time.Second}, err
}

var errOutOfYears = errors.New("the time is not between the years 0 and 9999")

// Add returns the time n units after t. Days and months move the calendar of t's zone.
func (u Unit) Add(t time.Time, n number.Decimal) (time.Time, error) {
	var err error
	if u.duration > 0 {
		t, err = addDuration(t, n, u.duration)
	} else {
		t, err = u.addToDate(t, n)
	}
	if year := t.UTC().Year(); err == nil && (year < 0 || year > 9999) {
		return t, errOutOfYears
	}
	return t, err
}

// farthest is more seconds than lie between any two times, and far from overflowing.
const farthest = 1 << 40

func addDuration(t time.Time, n number.Decimal, unit time.Duration) (time.Time, error) {
	second := number.FromInt(int64(time.Second))
	nanoseconds, err := number.Mul(n, number.FromInt(int64(unit)))
	if err != nil {
		return t, err
	}
	// A time.Duration holds only 292 years, so whole seconds go apart.
	rest, _ := number.Mod(nanoseconds, second)
	whole, _ := number.Sub(nanoseconds, rest)
	whole, _ = number.Div(whole, second)
	seconds, fits := whole.Int64()
	fraction, isExact := rest.Int64()
	switch {
	case !fits || seconds > farthest || seconds < -farthest:
		return t, errOutOfYears
	case !isExact:
		return t, errors.New("a time has nothing finer than nanoseconds; round what is added")
	}
	return time.Unix(t.Unix()+seconds, int64(t.Nanosecond())+fraction), nil
}

func (u Unit) addToDate(t time.Time, n number.Decimal) (time.Time, error) {
	count, isWhole := n.Int64()
	const mostDays = 4_000_000
	switch {
	case !isWhole:
		return t, fmt.Errorf("%s is not a whole number of %ss", n.Append(nil, 0), u.name)
	case count > mostDays || count < -mostDays:
		return t, errOutOfYears
	case count == 0:
		return t, nil // also in the hour that a clock shows twice
	}
	return shifted(t, int(count)*u.months, int(count)*u.days), nil
}

// shifted returns the same time of day on another date. A month that is too short gives its last day.
func shifted(t time.Time, months, days int) time.Time {
	year, month, day := t.Date()
	month += time.Month(months)
	lastDay := time.Date(year, month+1, 0, 0, 0, 0, 0, time.UTC).Day()
	wall := time.Date(year, month, min(day, lastDay)+days, t.Hour(), t.Minute(), t.Second(), t.Nanosecond(), time.UTC)
	return onTheClock(wall, t.Location())
}

// onTheClock returns the first time at which the clocks of a zone show wall. If they skip it, it is as much later.
func onTheClock(wall time.Time, zone *time.Location) time.Time {
	t, err := inZone(wall, zone)
	if err != nil {
		_, before := wall.Add(-24 * time.Hour).In(zone).Zone()
		t = wall.Add(-time.Duration(before) * time.Second)
	}
	return t.In(zone)
}

// Between returns how many units a is after b. Of months it counts only whole ones.
func (u Unit) Between(a, b time.Time) number.Decimal {
	if u.months > 0 {
		return number.FromInt(wholeMonths(a.UTC(), b.UTC()) / u.months)
	}
	// None of these can have too many digits, or divide by zero.
	nanoseconds, _ := number.Mul(number.FromInt(a.Unix()-b.Unix()), number.FromInt(int64(time.Second)))
	nanoseconds, _ = number.Add(nanoseconds, number.FromInt(a.Nanosecond()-b.Nanosecond()))
	length := u.duration + time.Duration(u.days)*24*time.Hour
	count, _ := number.Div(nanoseconds, number.FromInt(int64(length)))
	return count
}

func wholeMonths(a, b time.Time) int {
	if a.Before(b) {
		return -wholeMonths(b, a)
	}
	months := (a.Year()-b.Year())*12 + int(a.Month()-b.Month())
	if shifted(b, months, 0).After(a) {
		months--
	}
	return months
}

// Start returns when the unit begins that t is in, by the clocks of t's zone.
func (u Unit) Start(t time.Time) time.Time {
	year, month, day := t.Date()
	switch {
	case u.duration > 0:
		_, offset := t.Zone()
		shift := time.Duration(offset) * time.Second
		start := t.Add(shift).Truncate(u.duration).Add(-shift)
		if changed, _ := t.ZoneBounds(); !changed.IsZero() && start.Before(changed) {
			return changed // the clocks moved by a part of the unit
		}
		return start
	case u.months > 0:
		month -= (month - time.January) % time.Month(u.months)
		day = 1
	case u.days > 1:
		day -= int(t.Weekday()+7-time.Monday) % 7
	}
	return onTheClock(time.Date(year, month, day, 0, 0, 0, 0, time.UTC), t.Location())
}
