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
	text       string
	directives string // the letter of each
	perSecond  int    // how many of the unit make a second; 0 for strftime
}

// NewLayout checks a layout.
func NewLayout(text string) (Layout, error) {
	l := Layout{text: text, perSecond: unitsPerSecond(text)}
	if l.IsNumeric() {
		return l, nil
	}
	const flags, letters = "-_^#:0123456789", "YyCgGmBbhAawuVUWedjkHlIPpMSsfZzc+FDxvTXrRtn%"
	for rest := text; strings.Contains(rest, "%"); rest = rest[1:] {
		_, rest, _ = strings.Cut(rest, "%")
		rest = strings.TrimLeft(rest, flags)
		if rest == "" || !strings.Contains(letters, rest[:1]) {
			return l, fmt.Errorf("the layout %s has a %% that begins no strftime directive", message.Quote(text))
		}
		l.directives += rest[:1]
	}
	if l.directives == "" {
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

func (l Layout) has(directives string) bool { return strings.ContainsAny(l.directives, directives) }

// IsNumeric reports whether the layout is a unit, so that times are numbers.
func (l Layout) IsNumeric() bool { return l.perSecond > 0 }

// CheckReadable returns an error if the layout would leave the year to a guess.
func (l Layout) CheckReadable() error {
	if l.has("mBbhdej") && !l.has("YyGgcFDxvs+") {
		const advice = "add one to the text, as in concat('2024 ', x) | time('%Y …')"
		return fmt.Errorf("the layout %s has no year; %s", message.Quote(l.text), advice)
	}
	return nil
}

// Parse reads a time. One without an offset is in zone.
func (l Layout) Parse(text string, zone *time.Location) (time.Time, error) {
	text = strings.TrimSpace(text)
	if l.IsNumeric() {
		return l.parseCount(text)
	}
	text, nanos := l.cutNanos(text)
	base := time.UTC
	if l.has("Z+") {
		base = zone // which may know the abbreviation
	}
	// timefmt reads numbers with or without padding, but does not take the flags that say so.
	t, err := timefmt.ParseInLocation(text, strings.ReplaceAll(l.text, "%-", "%"), base)
	if err != nil {
		return t, errors.New("does not fit the layout " + message.Quote(l.text))
	}
	// It also turns 31 February into a day early in March.
	if t.Day() <= 3 && significantDigits(timefmt.Format(t, l.text)) != significantDigits(text) {
		return t, errNoSuchDay
	}
	t = t.Add(nanos)
	switch name, offset := t.Zone(); {
	case l.has("zs") || offset != 0:
		return inRange(t)
	case !l.has("Z+"):
		return inZone(t, zone)
	default:
		// It gives an abbreviation that it does not know the offset zero.
		named, known := namedOffset(name)
		if own, _ := t.In(zone).Zone(); !known && own != name {
			const reason = "has the zone %s, which could be several; give the zone's name as well"
			return t, fmt.Errorf(reason, message.Quote(name))
		}
		return inRange(t.Add(-time.Duration(named) * time.Second))
	}
}

// cutNanos removes the digits of a fraction past the six that timefmt reads, and returns their value.
func (l Layout) cutNanos(text string) (string, time.Duration) {
	const micro, nano = 6, 9 // decimal places
	if !l.has("f") {
		return text, 0
	}
	for i := range len(text) {
		if text[i] != '.' && text[i] != ',' {
			continue
		}
		if places := countDigits(text[i+1:]); places > micro && places <= nano {
			end := i + 1 + micro
			s := scanner{rest: text[end:]}
			nanos := s.fraction(nano - micro)
			return text[:end] + s.rest, time.Duration(nanos)
		}
	}
	return text, 0
}

// significantDigits returns the digits of text other than zeros, which padding may add.
func significantDigits(text string) string {
	return strings.Map(func(r rune) rune {
		if r < '1' || r > '9' {
			return -1
		}
		return r
	}, text)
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
		return timefmt.AppendFormat(dst, t.In(zone), l.text)
	}
	// Neither step can fail: the years end at 9999.
	count, _ := number.Mul(number.FromInt(t.Unix()), number.FromInt(l.perSecond))
	count, _ = number.Add(count, number.FromInt(t.Nanosecond()/(1e9/l.perSecond)))
	return count.Append(dst, 0)
}
