package timestamp

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/itchyny/timefmt-go"

	"github.com/evmap/evmap/pkg/internal/data/number"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// Layout is a strftime layout, or a unit of time since 1970.
type Layout struct {
	text      string
	written   []part // as it is written: each %nf, and the text around those
	fields    []part // as it is read
	letters   string // of the fields
	perSecond int    // how many of the unit make a second; 0 for strftime
}

// NewLayout checks a layout.
func NewLayout(text string) (Layout, error) {
	l := Layout{text: text, perSecond: unitsPerSecond(text)}
	if l.IsNumeric() {
		return l, nil
	}
	parts, ok := splitLayout(text)
	if !ok {
		return l, fmt.Errorf("the layout %s has a %% that begins no strftime directive", message.Quote(text))
	}
	l.written = forWriting(parts)
	l.fields = forReading(parts)
	for _, field := range l.fields {
		if field.letter != 0 {
			l.letters += string(field.letter)
		}
	}
	if l.letters == "" {
		const advice = "it is strftime, as in '%Y-%m-%d', or one of s, ms, us and ns"
		return l, fmt.Errorf("the layout %s has no directive; %s", message.Quote(text), advice)
	}
	return l, nil
}

// unitsPerSecond returns how many of a unit make a second, or 0 if it is none.
func unitsPerSecond(unit string) int {
	switch unit {
	case "s":
		return 1
	case "ms":
		return 1e3
	case "us":
		return 1e6
	case "ns":
		return 1e9
	}
	return 0
}

// has reports whether the layout reads any of these directives.
func (l Layout) has(letters string) bool { return strings.ContainsAny(l.letters, letters) }

// IsNumeric reports whether the layout is a unit, so that times are numbers.
func (l Layout) IsNumeric() bool { return l.perSecond > 0 }

// CheckReadable returns an error if the layout would leave a part of the time to a guess.
func (l Layout) CheckReadable() error {
	if gap := l.gap(); gap != "" && !l.has("s") {
		return fmt.Errorf("the layout %s %s", message.Quote(l.text), gap)
	}
	return nil
}

// gap says what the layout leaves open, or returns "".
func (l Layout) gap() string {
	const monthOrMinute = "; %m is the month, and %M the minute"
	const weekYear = "mixes ISO weeks with the calendar; %G goes with %V, and %Y with the rest"
	switch {
	case l.has("mBbhdejUWV") && !l.has("YyGg"):
		return "has no year; put the right one before the text, as in concat(year, ' ', x) | time('%Y …')"
	case l.has("de") && !l.has("mBbh"):
		return "has a day but no month" + monthOrMinute
	case strings.Count(l.letters, "m") > 1 || strings.Count(l.letters, "M") > 1:
		return "has a directive twice" + monthOrMinute
	case l.has("Il") && !l.has("Pp"):
		return "has an hour from 1 to 12 but no %p for AM or PM; %H is the hour from 0 to 23"
	case l.mixesYears():
		return weekYear
	}
	return ""
}

// mixesYears reports whether the day would be counted in another kind of year than the layout has.
func (l Layout) mixesYears() bool {
	if l.has("Gg") {
		return l.has("mBbhjUW")
	}
	return l.has("V") && !l.has("dej")
}

// Parse reads a time. One without an offset is in zone.
func (l Layout) Parse(text string, zone *time.Location) (time.Time, error) {
	text = strings.TrimSpace(text)
	if l.IsNumeric() {
		return l.parseCount(text)
	}
	f := fields{scanner: scanner{rest: text, ok: true}, week: 1}
	f.date = date{year: 1900, month: 1, day: 1}
	for _, field := range l.fields {
		f.read(field)
	}
	switch {
	case f.shortYear:
		return time.Time{}, errShortYear
	case !f.ok || f.rest != "":
		return time.Time{}, errors.New("does not fit the layout " + message.Quote(l.text))
	case l.has("s"):
		return inRange(f.unix.Add(time.Duration(f.nanos)))
	case !f.settleDate(l):
		return time.Time{}, errNoSuchDay
	}
	return f.instant(zone)
}

func (l Layout) parseCount(text string) (time.Time, error) {
	if !value.IsNumber(text) {
		return time.Time{}, errors.New("is not a number of " + l.text + " since 1970")
	}
	count, err := number.Parse(text)
	if err != nil {
		return time.Time{}, errOutOfRange
	}
	if whole, ok := count.Int64(); ok {
		perSecond := int64(l.perSecond)
		nanos := whole % perSecond * (1e9 / perSecond)
		return inRange(time.Unix(whole/perSecond, nanos))
	}
	seconds, _ := number.Div(count, number.FromInt(l.perSecond))
	floor := seconds.Round(0, number.Floor)
	fraction, _ := number.Sub(seconds, floor)
	fraction, _ = number.Mul(fraction, number.FromInt(int(1e9)))
	whole, ok := floor.Int64()
	nanos, _ := fraction.Round(0, number.HalfAway).Int64()
	if !ok {
		return time.Time{}, errOutOfRange
	}
	return inRange(time.Unix(whole, nanos))
}

// Append appends t as it is in zone. A unit gives a whole number, rounded down.
func (l Layout) Append(dst []byte, t time.Time, zone *time.Location) []byte {
	if !l.IsNumeric() {
		return l.appendParts(dst, t.In(zone))
	}
	// Neither step can fail: the years end at 9999.
	count, _ := number.Mul(number.FromInt(t.Unix()), number.FromInt(l.perSecond))
	count, _ = number.Add(count, number.FromInt(t.Nanosecond()/(1e9/l.perSecond)))
	return count.Append(dst, 0)
}

func (l Layout) appendParts(dst []byte, t time.Time) []byte {
	for _, p := range l.written {
		if places := p.places(); places > 0 { // to timefmt, the number is only a width for microseconds
			dst = fmt.Appendf(dst, "%09d", t.Nanosecond())
			dst = dst[:len(dst)-nanoPlaces+places]
		} else {
			dst = timefmt.AppendFormat(dst, t, p.text)
		}
	}
	return dst
}
