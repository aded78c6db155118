package database

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/evmap/evmap/pkg/internal/data/timestamp"
	"github.com/evmap/evmap/pkg/internal/data/value"
	"github.com/evmap/evmap/pkg/internal/format/sql"
	"github.com/evmap/evmap/pkg/internal/text/message"
)

// fitTime writes a time in UTC, which is the session's zone, and without an
// offset: MySQL takes none, and PostgreSQL would drop it from a plain timestamp.
func (f fitter) fitTime(s *storage, text string) (value.Value, error) {
	if f.dialect == sql.Postgres && sql.IsEndOfTime(text) {
		return value.NewString(text), nil
	}
	t, err := timestamp.Parse(text, time.UTC)
	if err != nil {
		return value.Value{}, err
	}
	if err := checkResolution(s, t); err != nil {
		return value.Value{}, err
	}
	dst := timestamp.Append(f.arena.Buffer(), t)
	dst[len(time.DateOnly)] = ' '
	end := len(dst) - len("Z")
	if s.class == date {
		end = len(time.DateOnly)
	}
	return value.NewString(f.arena.Keep(dst[:end])), nil
}

// checkResolution refuses a time that is finer than its column.
func checkResolution(s *storage, t time.Time) error {
	if s.class == date && !t.Truncate(24*time.Hour).Equal(t) {
		return errors.New("has a time of day, which the column would drop")
	}
	step := time.Second
	for range s.places {
		step /= 10
	}
	if t.Nanosecond()%int(step) != 0 {
		return errTooFine(s)
	}
	return nil
}

// checkTimeOfDay refuses what is more than hours, minutes and seconds, since a date or an offset would be dropped.
func checkTimeOfDay(s *storage, text string) error {
	clock, fraction, _ := strings.Cut(strings.TrimPrefix(text, "-"), ".")
	if !isClock(clock, fraction) {
		return errors.New("is not a time of day such as 14:30:00")
	}
	if len(strings.TrimRight(fraction, "0")) > s.places {
		return errTooFine(s)
	}
	return nil
}

// isClock reports whether text is hours and minutes, or those and seconds, which alone can have a fraction.
// PostgreSQL would read 10:00.5 as ten minutes, and 10:00:60 as 10:01.
func isClock(text, fraction string) bool {
	hours, rest, _ := strings.Cut(text, ":")
	minutes, seconds, hasSeconds := strings.Cut(rest, ":")
	if !hasSeconds {
		return areDigits(hours) && isBelowSixty(minutes) && fraction == ""
	}
	return areDigits(hours) && isBelowSixty(minutes) && isBelowSixty(seconds) && areDigits(cmp.Or(fraction, "0"))
}

func areDigits(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

func isBelowSixty(digits string) bool {
	return areDigits(digits) && (len(digits) == 1 || len(digits) == 2 && digits < "60")
}

var offsetPattern = lazyPattern(`(Z| ?[+-]\d\d?(:?\d\d){0,2})$`)

// zonedTimeSyntax is for PostgreSQL's time of day with an offset.
func zonedTimeSyntax(places int) syntax {
	clock := &storage{places: places}
	return func(_ fitter, text string) (value.Value, error) {
		if text == "" { // as CSV says null
			return value.NewNull(), nil
		}
		return value.NewString(text), checkTimeOfDay(clock, offsetPattern().ReplaceAllString(text, ""))
	}
}

func errTooFine(s *storage) error {
	return fmt.Errorf("is finer than the column, whose seconds have %s", message.Counted(s.places, "decimal place"))
}
